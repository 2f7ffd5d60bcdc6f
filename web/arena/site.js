// The arena's pages work without this. It adds the button that copies a token, and ties the viewer to its page.

const [token, copy] = [document.getElementById("token"), document.getElementById("copy")];
// Reloading would send the form again, and end the token that was just shown.
if (token) history.replaceState(null, "", "/bots");
// Browsers keep the clipboard from plain HTTP pages.
if (token && copy && navigator.clipboard) {
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(token.textContent ?? "");
    copy.textContent = "Copied";
  });
}

const viewer = /** @type {import("../viewer/index.js").ShiaiViewer | null} */ (
  document.querySelector("shiai-viewer")
);
let resting = 0;
viewer?.addEventListener("change", () => {
  document.documentElement.style.colorScheme = viewer.view.theme;
  // Browsers limit how often the address may change.
  clearTimeout(resting);
  resting = setTimeout(() => history.replaceState(null, "", viewer.permalink), 300);
});
