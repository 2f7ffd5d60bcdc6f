// The chart of scores through the game. Each round's column is a link to it.

import { h, markCurrent, paint, svg } from "./dom.js";
import { grouped } from "./words.js";

/** @import { Scene } from "./scene.js" */
/** @import { Round } from "./types.js" */

export class Chart {
  node = h("section.card.chart");

  /** @param {Scene} scene */
  draw(scene) {
    paint(this.node, [scene.replay, scene.words], () => [h("h2", {}, scene.words.scores), plotOf(scene)]);
    markCurrent(this.node, scene.round.frames[0].step);
  }
}

/** @param {Scene} scene */
function plotOf(scene) {
  const { rounds, names } = scene.replay;
  const last = rounds[rounds.length - 1].frames;
  const columns = [...rounds.map((round) => round.scores), last[last.length - 1].scores];
  const all = columns.flat();
  const [low, high] = [
    all.reduce((a, b) => Math.min(a, b)) - 2500,
    all.reduce((a, b) => Math.max(a, b)) + 2500,
  ];
  /** @param {number} score */
  const y = (score) => (100 * (high - score)) / (high - low);

  const gap = 10_000 * Math.ceil((high - low) / 50_000);
  const levels = [];
  for (let level = Math.ceil(low / gap) * gap; level < high; level += gap) levels.push(level);
  const grid = levels.map((level) => svg("path", { class: "level", d: `M0 ${y(level)}H${rounds.length}` }));
  const lines = names.map((_, seat) =>
    svg("polyline", {
      "data-seat": seat,
      points: columns.map((scores, x) => `${x},${y(scores[seat])}`).join(" "),
    }),
  );
  const box = { viewBox: `0 0 ${rounds.length} 100`, preserveAspectRatio: "none", "aria-hidden": "true" };
  const labels = levels.map((level) => h("span", { "--y": `${y(level)}%` }, `${grouped(level / 1000)}k`));
  const links = h(
    "nav",
    { "--rounds": rounds.length },
    svg("svg", box, grid, lines),
    rounds.map((round) => roundLink(scene, round)),
  );
  return h("div.plot", {}, h("div.axis", { "aria-hidden": "true" }, labels), h("div.scroll", {}, links));
}

/** @param {Scene} scene @param {Round} round */
function roundLink(scene, round) {
  const { step } = round.frames[0];
  const wins = round.frames.flatMap(({ outcome }) => (outcome?.kind === "win" ? [outcome] : []));
  const { rounds } = scene.replay;
  // A long game has no room to name a round again each time that it is repeated.
  const repeat = rounds.length > 12 && rounds[rounds.indexOf(round) - 1]?.dealer === round.dealer;
  const name = !repeat && scene.words.wind(round.wind) + (round.dealer + 1);
  const winners = wins.map((win) => `${scene.name(win.seat)} ${grouped(win.points)}`);
  return h(
    "button",
    {
      "data-step": step,
      "aria-label": scene.title(round),
      title: [scene.title(round), ...winners].join("\n"),
      onclick: () => scene.show({ step }),
    },
    h("span", {}, name, round.honba > 0 && h("sup", {}, round.honba)),
    h(
      "span.winners",
      {},
      wins.map((win) => h("i", { "data-seat": win.seat })),
    ),
  );
}
