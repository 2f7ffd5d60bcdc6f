// The keyboard and the wheel.

/** @import { Player } from "./player.js" */

/** The keys as the help lists them, in the order of `Words.keys`. */
export const KEY_NAMES = [
  ["←", "→"],
  ["↑", "↓"],
  ["[", "]"],
  [",", "."],
  ["Home", "End"],
  ["Space"],
  ["S"],
  ["H", "O"],
];

/** @type {Record<string, (player: Player) => void>} */
const KEYS = {
  arrowleft: (player) => player.move("event", -1),
  arrowright: (player) => player.move("event", 1),
  arrowup: (player) => player.move("turn", -1),
  arrowdown: (player) => player.move("turn", 1),
  "[": (player) => player.move("round", -1),
  "]": (player) => player.move("round", 1),
  pageup: (player) => player.move("round", -1),
  pagedown: (player) => player.move("round", 1),
  ",": (player) => player.move("key", -1),
  ".": (player) => player.move("key", 1),
  home: (player) => player.move("edge", -1),
  end: (player) => player.move("edge", 1),
  " ": (player) => player.toggle(),
  s: (player) => player.nextSeat(),
  h: (player) => player.flip("hands"),
  o: (player) => player.flip("odds"),
};

/** @param {KeyboardEvent} event @param {Player} player */
export function pressKey(event, player) {
  const action = KEYS[event.key.toLowerCase()];
  const [target] = event.composedPath();
  const own = event.key === " " ? "select, button, summary, input[type=text]" : "select, input[type=text]";
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof Element && target.matches(own)) return;
  event.preventDefault();
  event.stopPropagation();
  action(player);
}

/** How far a touchpad scrolls for one step, in pixels. A wheel's notch is more, and is one step too. */
const NOTCH = 40;
let scrolled = 0;

/** @param {WheelEvent} event @param {Player} player */
export function turnWheel(event, player) {
  if (event.ctrlKey) return;
  event.preventDefault();
  scrolled += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : NOTCH * Math.sign(event.deltaY);
  if (Math.abs(scrolled) < NOTCH) return;
  player.move("event", Math.sign(scrolled));
  scrolled = 0;
}
