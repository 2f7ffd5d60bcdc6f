// Hand evaluation and log reading, by the same Rust as the `shiai` command.

import packed from "../generated/shiai.wasm.gz";
import init, { hand, mjai, replays, score } from "../generated/shiai_wasm.js";

/** @typedef {import("../viewer/types.js").Replay} Replay */

/**
 * How a hand is won. Each but `skipOdds` is the option of `shiai hand` with the same name.
 * @typedef {object} HandOptions
 * @property {string} [mode] `4p-red-half` unless given.
 * @property {"tenhou" | "mjsoul"} [rule]
 * @property {boolean} [tsumo]
 * @property {boolean} [riichi]
 * @property {boolean} [doubleRiichi]
 * @property {boolean} [ippatsu]
 * @property {boolean} [lastTile]
 * @property {boolean} [rinshan]
 * @property {boolean} [chankan]
 * @property {Wind} [seatWind] South unless given; east is the dealer.
 * @property {Wind} [roundWind] East unless given.
 * @property {string} [dora] The indicators, written as tiles are.
 * @property {string} [ura]
 * @property {number} [kita]
 * @property {number} [turn] Which of your turns it is, for the odds; 6 unless given.
 * @property {boolean} [skipOdds] Leaves `odds` empty, which makes a hand of 14 tiles far quicker.
 * @property {string} [against] The discards of an opponent who declared riichi with the last of them.
 */

/** @typedef {"east" | "south" | "west" | "north"} Wind */

/**
 * @typedef {object} HandWin
 * @property {string} tile
 * @property {{ name: string, han: number }[]} yaku Empty if the hand cannot win on the tile.
 * @property {number} han
 * @property {number} fu
 * @property {string | null} limit
 * @property {number} points
 */

/**
 * @typedef {object} HandReport
 * @property {string} hand
 * @property {number} shanten -1 if the hand is complete, and 0 if it is tenpai.
 * @property {string[]} waits
 * @property {string[]} useful The draws that lower the shanten of 13 tiles.
 * @property {number} live How many of those are left.
 * @property {{ tile: string, shanten: number, useful: string[], live: number }[]} discards Of 14 tiles, best first.
 * @property {{ tile: string, win: number, value: number, deal_in: number, loss: number }[]} odds Of each discard.
 * @property {HandWin[]} wins The score of each wait.
 * @property {HandWin | null} score That of a complete hand, as a win on its last tile.
 */

const binary = new Response(packed).body?.pipeThrough(new DecompressionStream("gzip"));
await init({ module_or_path: await new Response(binary).arrayBuffer() });

/** @param {string | Uint8Array | ArrayBuffer} log */
function bytes(log) {
  if (typeof log === "string") return new TextEncoder().encode(log);
  if (log instanceof Uint8Array || log instanceof ArrayBuffer) return new Uint8Array(log);
  throw new TypeError("a log is a string, a Uint8Array or an ArrayBuffer");
}

/**
 * A hand's shanten, waits, useful tiles and score.
 * @param {string} tiles Such as `234m55p678s(555z)[1111p]`.
 * @param {HandOptions} options
 * @returns {HandReport}
 */
export function evaluateHand(tiles, options = {}) {
  return JSON.parse(hand(String(tiles), JSON.stringify(options)));
}

/**
 * The `score` of `evaluateHand` alone: that of a complete hand as a win on its last tile, or else null.
 * @param {string} tiles
 * @param {HandOptions} options
 * @returns {HandWin | null}
 */
export function scoreHand(tiles, options = {}) {
  return JSON.parse(score(String(tiles), JSON.stringify(options)));
}

/**
 * The MJAI events of a log in any format, plain or gzip. A damaged log throws.
 * @param {string | Uint8Array | ArrayBuffer} log The file's content.
 * @returns {({ type: string } & Record<string, unknown>)[]}
 */
export function readLog(log) {
  return mjai(bytes(log))
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/**
 * Each game of a log, for the `replay` property of `<shiai-viewer>`. One that is damaged part-way
 * has its `error` set.
 * @param {string | Uint8Array | ArrayBuffer} log The file's content.
 * @returns {Replay[]}
 */
export function readReplays(log) {
  return replays(bytes(log)).map((json) => JSON.parse(json));
}
