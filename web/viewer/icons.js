// Line icons on a grid of 24.

import { svg } from "./dom.js";

const ICONS = {
  previousRound: "M6 5v14M19 5l-9 7 9 7z",
  previousTurn: "M12 6l-6 6 6 6M19 6l-6 6 6 6",
  previousEvent: "M15 6l-6 6 6 6",
  nextEvent: "M9 6l6 6-6 6",
  nextTurn: "M12 6l6 6-6 6M5 6l6 6-6 6",
  nextRound: "M18 5v14M5 5l9 7-9 7z",
  play: "M8 5l11 7-11 7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  hands: "M2 12q10-14 20 0-10 14-20 0M9 12a3 3 0 106 0 3 3 0 10-6 0",
  odds: "M18 5L6 19M5 7a2 2 0 104 0 2 2 0 10-4 0M15 17a2 2 0 104 0 2 2 0 10-4 0",
  dark: "M20 14a8 8 0 11-10-10 7 7 0 0010 10",
  link: "M10 14l4-4M11 7l1-1a4.2 4.2 0 016 6l-1 1M13 17l-1 1a4.2 4.2 0 01-6-6l1-1",
  done: "M5 13l4 4L19 7",
  help: "M8.5 9a3.5 3.5 0 115.5 2.9c-1.2.8-2 1.4-2 2.6M12 19v.01",
  fold: "M6 15l6-6 6 6",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}
