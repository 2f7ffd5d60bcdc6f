// The panels that end a round and the game.

import { breakable, h } from "./dom.js";
import { icon } from "./icons.js";
import { doraMark, meldRow, tile, tileRow } from "./tiles.js";
import { grouped, signed } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Draw, End, Win } from "./types.js" */

/** The panel for the scene's outcome, if it has one. It folds up to show the table. @param {Scene} scene */
export function outcomePanel(scene) {
  const { outcome } = scene.frame;
  if (!outcome) return null;
  const [heading, ...body] =
    outcome.kind === "win"
      ? winOf(scene, outcome)
      : outcome.kind === "draw"
        ? drawOf(scene, outcome)
        : endOf(scene, outcome);
  const summary = h("summary", { title: scene.words.hideResult }, heading, icon("fold"));
  return h("details", { open: true, "aria-label": scene.words.result }, summary, body);
}

/** @param {Scene} scene @param {Win} win @returns {Child[]} */
function winOf(scene, win) {
  const { frame, words, view } = scene;
  const state = scene.state(win.seat);
  const concealed = [state.hand, frame.act.tiles].map((faces) =>
    h(
      "span.tiles",
      {},
      faces.map((face) => tile(face, words, doraMark(face, frame.dora))),
    ),
  );
  const limit = win.limit && (win.yakuman > 1 ? words.times(win.yakuman) : "") + words.limits[win.limit];
  const yaku = win.yaku.map((line) =>
    h("li", {}, h("span", {}, line[view.lang]), !win.yakuman && h("b", {}, words.han(line.han))),
  );
  return [
    h(
      "span.heading",
      {},
      h("b.call", {}, words.acts[frame.act.kind]),
      scene.who(win.seat),
      win.from !== win.seat && h("span.from.name", {}, breakable(words.from(scene.name(win.from)))),
    ),
    h("div.shown", {}, concealed, meldRow(state, frame.dora, words)),
    h(
      "div.indicators",
      {},
      h("span", {}, words.indicators, tileRow(frame.indicators, words)),
      win.ura.length > 0 && h("span", {}, words.ura, tileRow(win.ura, words)),
    ),
    h("ul.yaku", {}, yaku),
    win.points > 0 &&
      h(
        "div.worth",
        {},
        !win.yakuman && h("span", {}, words.hanFu(win.han, win.fu)),
        win.liable !== null && h("span", {}, words.liable(scene.name(win.liable))),
        limit && h("b.limit", {}, limit),
        h("b.points", {}, grouped(win.points)),
      ),
    payments(scene, win.deltas, () => null),
  ];
}

/** @param {Scene} scene @param {Draw} draw @returns {Child[]} */
function drawOf(scene, draw) {
  const { words } = scene;
  /** @param {number} seat */
  const note = (seat) => {
    if (!draw.tenpai.includes(seat)) return draw.reason === "exhaustive" && words.noten;
    const waits = scene.state(seat).waits ?? [];
    return h(
      "b.ready",
      {},
      words.acts.tenpai,
      tileRow(
        waits.map((wait) => wait.tile),
        words,
      ),
    );
  };
  return [
    h("span.heading", {}, h("b.call", {}, words.draws[draw.reason])),
    payments(scene, draw.deltas, note),
  ];
}

/** @param {Scene} scene @param {number[]} deltas @param {(seat: number) => Child} note */
function payments(scene, deltas, note) {
  const rows = deltas.map((delta, seat) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, scene.who(seat)),
      h("td.note", {}, note(seat)),
      h(delta < 0 ? "td.loss" : "td.gain", {}, delta !== 0 && signed(delta)),
      h("td", {}, grouped(scene.frame.scores[seat])),
    ),
  );
  return h("table.payments", {}, rows);
}

/** @param {Scene} scene @param {End} end @returns {Child[]} */
function endOf(scene, { ranks, points }) {
  const rows = scene.seats
    .toSorted((a, b) => ranks[a] - ranks[b])
    .map((seat) =>
      h(
        "tr",
        {},
        h("td.place", {}, scene.words.places[ranks[seat] - 1]),
        h("th", { scope: "row" }, scene.who(seat)),
        h("td", {}, grouped(scene.frame.scores[seat])),
        h(
          points[seat] < 0 ? "td.loss" : "td.gain",
          {},
          (points[seat] < 0 ? "−" : "+") + Math.abs(points[seat] / 1000).toFixed(1),
        ),
      ),
    );
  return [h("span.heading", {}, h("b.call", {}, scene.words.acts.end)), h("table.payments.final", {}, rows)];
}
