// What agents thought of the decision at hand.

import { h, paint } from "./dom.js";
import { icon } from "./icons.js";
import { tileRow } from "./tiles.js";
import { grouped, percent } from "./words.js";

/** @import { Scene } from "./scene.js" */
/** @import { Act, Frame, Round, Thought } from "./types.js" */
/** @import { Words } from "./words.js" */

export class Thoughts {
  node = h("section.card.thoughts");

  /** The latest decision stays in sight while it is carried out. @param {Scene} scene */
  draw(scene) {
    const { round, words, view } = scene;
    const odds = view.odds === "shown";
    this.node.hidden = !odds && !round.frames.some((frame) => frame.thoughts);
    /** @param {Frame} frame */
    const seen = (frame) =>
      (frame.thoughts ?? byOdds(round, frame, odds ? 5 : 0)).filter((thought) => scene.sees(thought.seat));
    const frame = round.frames.findLast((frame) => frame.step <= scene.frame.step && seen(frame).length > 0);
    this.node.classList.toggle("past", frame !== scene.frame);
    paint(this.node, [round, frame, words, view.hands, view.seat, view.odds], () => [
      h("h2", {}, odds && frame && !frame.thoughts ? words.bestOdds : words.decision),
      frame
        ? scene.seats.map((seat) =>
            decisionOf(
              scene,
              frame,
              seen(frame).filter((thought) => thought.seat === seat),
            ),
          )
        : h("p.reason", {}, words.noDecision),
    ]);
  }
}

/**
 * Where no agent gives an opinion, the likeliest discards to win and the one played stand in for one.
 * @param {Round} round
 * @param {Frame} frame
 * @param {number} best How many of the likeliest.
 * @returns {Thought[]}
 */
function byOdds(round, frame, best) {
  if (!frame.odds) return [];
  const next = round.frames.find(({ step, act }) => step > frame.step && act.kind !== "dora")?.act;
  const choices = frame.odds
    .toSorted((a, b) => b.win - a.win)
    .map(({ tile }) => ({
      act: /** @type {Act} */ ({ kind: "discard", tiles: [tile] }),
      played: next?.kind === "discard" && next.tiles[0] === tile,
    }));
  return [{ seat: frame.turn, choices: choices.filter(({ played }, place) => place < best || played) }];
}

/**
 * One seat's options, with a column of weights for the player and one for the reviewer.
 * @param {Scene} scene
 * @param {Frame} frame
 * @param {Thought[]} thoughts
 */
function decisionOf(scene, frame, thoughts) {
  if (thoughts.length === 0) return null;
  const { words, replay } = scene;
  const { seat } = thoughts[0];
  const odds = scene.view.odds === "shown" && frame.turn === seat ? frame.odds : undefined;
  const columns = frame.thoughts ? thoughts : [];
  /** @param {Thought} thought */
  const author = (thought) =>
    thought.review ? words.reviewBy(replay.review?.agent ?? "") : words.ownThought;

  const options = new Map(
    thoughts.toReversed().flatMap(({ choices }) => choices.map((choice) => [nameOf(choice.act), choice])),
  );
  const rows = [...options.values()]
    .filter(({ played }, place) => place < 5 || played)
    .map(({ act, played }) => {
      const own = odds?.find((odds) => act.kind === "discard" && odds.tile === act.tiles[0]);
      const figures = own
        ? [`${percent(own.win)}%`, grouped(own.value), `${percent(own.deal_in)}%`]
        : ["", "", ""];
      const option = h(
        "span.option",
        {},
        words.acts[act.kind],
        tileRow(act.tiles, words),
        played && h("span.played", {}, words.played),
      );
      return h(
        "tr",
        {},
        h("th", { scope: "row" }, option),
        columns.map((thought) => h("td.weight", {}, weightOf(thought, act, words))),
        odds && figures.map((figure) => h("td", {}, figure)),
      );
    });
  const head = h(
    "tr",
    {},
    h("td.head", {}, scene.who(seat)),
    columns.map((thought) =>
      h("th.weight", { scope: "col", "--columns": columns.length }, replay.review && author(thought)),
    ),
    odds && [words.win, words.value, words.dealIn].map((name) => h("th", { scope: "col" }, name)),
  );
  const reasons = thoughts.filter(({ reason }, i) => reason && reason !== thoughts[i + 1]?.reason);
  return h(
    "div.thought",
    { "data-seat": seat },
    h("table", {}, head, rows),
    reasons.map((thought) =>
      h("p.reason", {}, reasons.length > 1 && h("b", {}, `${author(thought)}: `), thought.reason),
    ),
  );
}

/** @param {Act} act */
function nameOf({ kind, tiles }) {
  return [kind, ...tiles].join();
}

/** An agent's weight on an option, or a tick on its choice if it gave no weights. @param {Thought} thought @param {Act} act @param {Words} words */
function weightOf({ choices, review }, act, words) {
  const choice = choices.find((choice) => nameOf(choice.act) === nameOf(act));
  const share = choice?.probability;
  const name = review ? "span.bar.reviewed" : "span.bar";
  if (share !== undefined) return h(name, { "--share": share }, h("b", {}, `${percent(share)}%`));
  return (
    choice === choices[0] && h("span.tick", { role: "img", "aria-label": words.preferred }, icon("done"))
  );
}
