// The arena's pages work without this. It adds the button that copies a token, and ties the viewer to its page.

for (const button of document.querySelectorAll("button")) {
  const source = document.getElementById(button.dataset.copy ?? "");
  if (!source || !navigator.clipboard) continue;
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(source.textContent ?? "");
    button.textContent = "Copied";
  });
  // Reloading would send the form again, and end the token that was just shown.
  history.replaceState(null, "", "/bots");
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
