// The table: each seat's hand, river and name plate, and the box in the middle.

import { h, paint, update } from "./dom.js";
import { outcomePanel } from "./outcome.js";
import { doraMark, laidTile, meldRow, tile } from "./tiles.js";
import { grouped, percent } from "./words.js";

/** @import { Scene } from "./scene.js" */
/** @import { DiscardOdds, Face, Wait } from "./types.js" */
/** @import { Words } from "./words.js" */

export class Table {
  #sides = [0, 1, 2, 3].map((side) => ({
    hand: h("div.hand", { role: "group" }),
    river: h("div.river", { role: "group" }),
    score: h("div.score"),
    plate: h("div.plate", { "data-side": side }),
    node: h("div.side", { "data-side": side, "--side": side }),
  }));
  #centre = h("div.centre");
  #callout = h("div", { "aria-hidden": "true" });
  #outcome = h("div.outcome");
  node = h("div.table", { role: "group" }, this.#centre);

  constructor() {
    for (const { node, hand, river, score, plate } of this.#sides) {
      node.append(score, river, hand);
      this.node.append(node, plate);
    }
    this.node.append(this.#callout, this.#outcome);
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { frame, view, words } = scene;
    this.node.ariaLabel = words.table;
    this.#sides.forEach((parts, side) => {
      const seat = scene.seats.find((seat) => scene.side(seat) === side);
      parts.node.hidden = parts.plate.hidden = seat === undefined;
      if (seat === undefined) return;
      const state = scene.state(seat);
      const active = frame.turn === seat && !frame.outcome;
      const key = [state, words, view.hands, view.odds, frame.dora.length, active && frame];
      for (const node of [parts.node, parts.plate]) {
        update(node, { "data-seat": String(seat) });
        node.classList.toggle("active", active);
      }
      parts.hand.ariaLabel = `${words.hand}: ${scene.name(seat)}`;
      parts.river.ariaLabel = `${words.river}: ${scene.name(seat)}`;
      paint(parts.hand, [...key, frame.outcome], () => handOf(scene, seat));
      paint(parts.river, [...key, frame.turn === seat && frame], () => riverOf(scene, seat));
      paint(parts.plate, [state, words, view.hands], () => plateOf(scene, seat));
      paint(parts.score, [state, words, frame.scores[seat]], () => [
        state.riichi && h("span.stick", { role: "img", "aria-label": words.acts.riichi }),
        h("span.wind", {}, words.wind(scene.round.winds[seat])),
        h("b", {}, grouped(frame.scores[seat])),
      ]);
    });
    paint(this.#centre, [frame, words], () => centreOf(scene));
    paint(this.#callout, [frame, words, view.seat], () => [calloutOf(scene)]);
    paint(this.#outcome, [frame.outcome, words], () => [outcomePanel(scene)]);
  }
}

/** @param {Scene} scene @param {number} seat */
function handOf(scene, seat) {
  const { frame, view, words } = scene;
  const state = scene.state(seat);
  const open = scene.sees(seat) || state.shown;
  const hints = scene.sees(seat) && view.odds === "shown";
  const odds = (hints && frame.turn === seat && frame.odds) || [];
  const thought = hints ? frame.thoughts?.findLast((thought) => thought.seat === seat) : undefined;
  const { kind, tiles } = thought?.choices[0].act ?? {};
  const faces = state.drawn ? [...state.hand, state.drawn] : state.hand;

  const slots = faces.map((face, i) => {
    const slot = state.drawn && i === state.hand.length ? "span.slot.drawn" : "span.slot";
    if (!open) return h(slot, {}, tile("?", words));
    const marks = {
      ...doraMark(face, frame.dora),
      dealsIn: hints && view.hands === "shown" && !frame.outcome && state.deals_in?.includes(face),
      preferred: kind === "discard" && tiles?.[0] === face && faces.lastIndexOf(face) === i,
    };
    const own = odds.find((odds) => odds.tile === face);
    return h(slot, {}, own && oddsOf(own, words), tile(face, words, marks));
  });
  const legend = odds.length > 0 && seat === view.seat;
  return [
    legend &&
      h(
        "span.odds.legend",
        { "aria-hidden": "true" },
        h("span.win", {}, `${words.win} %`),
        h("span.risk", {}, `${words.dealIn} %`),
      ),
    h("span.concealed", {}, slots),
    meldRow(state, frame.dora, words),
  ];
}

/** @param {DiscardOdds} odds @param {Words} words */
function oddsOf({ win, deal_in, value }, words) {
  const title = `${words.win} ${percent(win)}%, ${words.value} ${grouped(value)}, ${words.dealIn} ${percent(deal_in)}%`;
  return h(
    "span.odds",
    { title, role: "img", "aria-label": title, "--risk": Math.min(1, deal_in / 0.2) },
    h("span.win", {}, percent(win)),
    h("span.risk", {}, percent(deal_in)),
  );
}

/** Rows of six; the fourth takes all the rest. @param {Scene} scene @param {number} seat */
function riverOf(scene, seat) {
  const { frame, words } = scene;
  const { river } = scene.state(seat);
  const onOffer = frame.turn === seat && ["discard", "riichi_accepted"].includes(frame.act.kind);
  const tiles = river.map((laid, i) => laidTile(laid, frame.dora, words, onOffer && i === river.length - 1));
  return [0, 6, 12, 18].map((from) => h("div", {}, tiles.slice(from, from < 18 ? from + 6 : undefined)));
}

/** @param {Scene} scene @param {number} seat */
function plateOf(scene, seat) {
  const { words } = scene;
  const { shanten, waits, furiten, riichi, shown } = scene.state(seat);
  const open = (scene.sees(seat) || shown) && shanten !== undefined;
  const status = riichi ? words.acts.riichi : open && (shanten ? words.shanten(shanten) : words.acts.tenpai);
  const label = words.viewAs(scene.name(seat));
  return [
    h("button", { title: label, "aria-label": label, onclick: () => scene.show({ seat }) }, scene.who(seat)),
    status &&
      h(
        "div.status",
        {},
        h(riichi ? "b.riichi" : waits ? "b" : "span", {}, status),
        open && furiten && h("b.furiten", {}, words.furiten),
      ),
    open &&
      waits &&
      h(
        waits.length > 5 ? "div.waits.many" : "div.waits",
        {},
        waits.map((wait) => waitOf(scene, wait)),
      ),
  ];
}

/** @param {Scene} scene @param {Wait} wait */
function waitOf({ words, view }, { tile: face, live, in_wall, ron }) {
  const wall = view.hands === "shown" && in_wall !== null ? [words.inWall(in_wall)] : [];
  const title = [words.live(live), ...wall, ron === null ? words.noYaku : words.ronFor(grouped(ron))].join(
    ", ",
  );
  return h(live ? "span.wait" : "span.wait.dead", { title }, tile(face, words), h("b", {}, live));
}

/** @param {Scene} scene */
function centreOf({ round, frame, words }) {
  /** @type {Face[]} */
  const indicators = Array.from({ length: 5 }, (_, i) => frame.indicators[i] ?? "?");
  return [
    h("b.round", {}, words.round(round)),
    h(
      "div.counters",
      {},
      h("span", { title: words.honba(round.honba) }, h("i.stick.honba"), round.honba),
      h("span", { title: words.sticks(frame.sticks) }, h("i.stick"), frame.sticks),
    ),
    h(
      "div.tiles",
      { role: "group", title: words.indicators },
      indicators.map((face) => tile(face, words)),
    ),
    h("span.left", {}, words.left(frame.left)),
  ];
}

/** What a seat says aloud. @param {Scene} scene */
function calloutOf(scene) {
  const { actor, act } = scene.frame;
  if (actor === undefined || !["chi", "pon", "kan", "kita", "riichi"].includes(act.kind)) return null;
  return h("b.callout", { "data-seat": actor, "--side": scene.side(actor) }, scene.words.acts[act.kind]);
}
