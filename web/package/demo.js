// The demo page: opens logs that are dropped on it or chosen.

import "../generated/viewer.js";
import { readReplays } from "./index.js";

const input = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const problem = /** @type {HTMLElement} */ (document.querySelector("[role=alert]"));

/** @param {FileList | null | undefined} files */
async function openLogs(files) {
  if (!files?.length) return;
  const games = document.createElement("select");
  const problems = [];
  for (const file of [...files]) {
    try {
      readReplays(await file.arrayBuffer()).forEach((replay, index, all) => {
        const option = new Option(all.length > 1 ? `${file.name}, game ${index + 1}` : file.name);
        option.dataset.src = URL.createObjectURL(new Blob([JSON.stringify(replay)]));
        games.add(option);
      });
    } catch (error) {
      problems.push(`${file.name}: ${error instanceof Error ? error.message : error}`);
    }
  }
  problem.textContent = problems.join("\n");
  if (games.length > 0) showGames(games);
}

/** @param {HTMLSelectElement} games */
function showGames(games) {
  const old = document.querySelector("shiai-viewer");
  if (old) {
    for (const option of old.querySelectorAll("option")) URL.revokeObjectURL(option.dataset.src ?? "");
    // The address holds a view of the old game.
    history.replaceState(null, "", location.href.split("#")[0]);
    old.remove();
  }
  const viewer = document.createElement("shiai-viewer");
  viewer.toggleAttribute("page");
  games.slot = "games";
  viewer.append(games);
  document.body.append(viewer);
}

input.disabled = false;
input.addEventListener("change", () => openLogs(input.files));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openLogs(event.dataTransfer?.files);
});
