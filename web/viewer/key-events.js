// The round's key events by seat, and a reviewer's largest disagreements. Each is a link.

import { breakable, h, markCurrent, paint } from "./dom.js";
import { tileRow } from "./tiles.js";
import { percent, signed } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./scene.js" */
/** @import { KeyEvent, Review } from "./types.js" */

export class KeyEvents {
  node = h("section.card.keys");

  /** @param {Scene} scene */
  draw(scene) {
    const { round, words, view } = scene;
    paint(this.node, [round, words, view.seat], () => [
      h("h2", {}, words.keyEvents, h("span", {}, scene.title())),
      scene.seats.map((seat) => laneOf(scene, seat)),
    ]);
    markCurrent(this.node, scene.frame.step);
  }
}

/** @param {Scene} scene @param {number} seat */
function laneOf(scene, seat) {
  const { words } = scene;
  const side = words.sides[scene.side(seat)];
  const keys = scene.round.key_events.filter((key) => key.seat === seat);
  const links = keys.map((key) => keyLink(scene, key, { step: key.step }, h("b", {}, words.acts[key.kind])));
  const owner = {
    title: words.viewAs(scene.name(seat)),
    "data-id": `seat${seat}`,
    onclick: () => scene.show({ seat }),
  };
  return h(
    "div.lane",
    { role: "group", "aria-label": `${side}: ${scene.name(seat)}` },
    h("button.owner", owner, scene.who(seat), h("small", {}, side)),
    h("div.chips", {}, links),
  );
}

/**
 * @param {Scene} scene
 * @param {KeyEvent} key
 * @param {{ step: number, seat?: number }} target
 * @param {Child} label
 */
function keyLink({ words, show }, key, target, label) {
  return h(
    "button.chip",
    {
      "data-step": key.step,
      "data-kind": key.kind,
      title: words.turn(key.turn),
      onclick: () => show(target),
    },
    h("span.turn", {}, key.turn),
    label,
    key.played && key.played !== "discard" && words.acts[key.played],
    tileRow(key.tiles, words),
    key.points !== undefined && h("b", {}, signed(key.points)),
  );
}

export class ReviewCard {
  node = h("section.card.review");

  /** @param {Scene} scene */
  draw(scene) {
    const { review } = scene.replay;
    this.node.toggleAttribute("hidden", !review);
    paint(this.node, [review, scene.words], () => (review ? reviewOf(scene, review) : []));
    markCurrent(this.node, scene.frame.step);
  }
}

/** @param {Scene} scene @param {Review} review */
function reviewOf(scene, review) {
  const { words } = scene;
  const rates = review.seats.map(
    ({ agreed, decisions }, seat) =>
      decisions > 0 &&
      h(
        "span",
        { "data-seat": seat, title: words.agrees(agreed, decisions) },
        h("i.dot"),
        h("bdi.name", {}, breakable(scene.name(seat))),
        h("b", {}, `${percent(agreed / decisions)}%`),
      ),
  );
  const links = review.disagreements.map((key) => {
    const round = scene.replay.rounds.findLast((round) => round.frames[0].step <= key.step);
    const label = h(
      "b",
      { "data-seat": key.seat },
      h("i.dot", { role: "img", "aria-label": scene.name(key.seat) }),
      round && words.round(round),
    );
    return keyLink(scene, key, { step: key.step, seat: key.seat }, label);
  });
  return [
    h("h2", {}, words.disagreements, h("span", {}, words.reviewBy(review.agent))),
    h("div.chips", {}, links),
    h("div.rates", {}, h("span", {}, words.agreement), rates),
  ];
}
