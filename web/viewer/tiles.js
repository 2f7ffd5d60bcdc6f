// Tiles, alone and in melds.

import { h } from "./dom.js";

/** @import { Face, LaidTile } from "./types.js" */
/** @import { Words } from "./words.js" */
/** @typedef {Partial<Record<"tsumogiri" | "called" | "dora" | "dealsIn" | "preferred" | "last", boolean>>} Marks */

/**
 * @param {Face} face
 * @param {Words} words
 * @param {Marks} marks
 */
export function tile(face, words, marks = {}) {
  const on = /** @type {(keyof Marks)[]} */ (Object.keys(marks)).filter((mark) => marks[mark]);
  const label = [words.tile(face), ...on.filter((mark) => mark !== "last").map((mark) => words[mark])];
  const props = { role: "img", "aria-label": label.join(", "), "data-face": face };
  return h(["span.tile", ...on].join("."), props);
}

/**
 * A small row of tiles, for use in text.
 * @param {Face[]} faces
 * @param {Words} words
 */
export function tileRow(faces, words) {
  return (
    faces.length > 0 &&
    h(
      "span.tiles",
      {},
      faces.map((face) => tile(face, words)),
    )
  );
}

/** The marks of a tile that is among `dora`. @param {Face} face @param {Face[]} dora */
export function doraMark(face, dora) {
  return { dora: dora.includes(face.slice(0, 2)) };
}

/**
 * A tile of a river or a meld, upright or sideways.
 * @param {LaidTile} laid
 * @param {Face[]} dora
 * @param {Words} words
 */
export function laidTile(laid, dora, words, last = false) {
  const { tsumogiri, called } = laid;
  /** @param {Face} face */
  const draw = (face) => tile(face, words, { tsumogiri, called, last, ...doraMark(face, dora) });
  if (!laid.sideways) return draw(laid.tile);
  const faces = laid.added ? [laid.added, laid.tile] : [laid.tile];
  return h(
    "span.stack",
    {},
    faces.map((face) => h("span.sideways", {}, draw(face))),
  );
}

/**
 * A seat's melds and north tiles, the first on the right.
 * @param {{ melds: LaidTile[][], kita?: number }} state
 * @param {Face[]} dora
 * @param {Words} words
 */
export function meldRow({ melds, kita }, dora, words) {
  const north = kita ? h("span.kita", { title: words.acts.kita }, tile("N", words), h("b", {}, kita)) : null;
  const sets = melds.map((meld) =>
    h(
      "span.meld",
      {},
      meld.map((laid) => laidTile(laid, dora, words)),
    ),
  );
  return h("span.melds", {}, north, sets);
}
