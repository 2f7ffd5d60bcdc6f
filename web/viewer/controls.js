// The scrubber and the buttons under the table.

import { h, paint } from "./dom.js";
import { icon } from "./icons.js";
import { tileRow } from "./tiles.js";

/** @import { Player } from "./player.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Stride } from "./timeline.js" */

export class Controls {
  #marks = h("div.marks", { "aria-hidden": "true" });
  #range = /** @type {HTMLInputElement} */ (h("input", { type: "range" }));
  #caption = h("div.caption");
  #buttons = h("div.transport");
  #speed = h("div.speed");
  node = h(
    "div.controls",
    {},
    h("div.scrubber", {}, this.#marks, this.#range),
    h("div.row", {}, this.#caption, this.#buttons, this.#speed),
  );

  /** @param {Scene} scene @param {Player} player */
  draw(scene, player) {
    const { round, frame, words } = scene;
    const last = round.frames.length - 1;
    const index = round.frames.indexOf(frame);
    Object.assign(this.#range, { max: last, value: index, ariaLabel: words.position });
    this.#range.style.setProperty("--at", String(index / (last || 1)));
    this.#range.oninput = () => scene.show({ step: round.frames[this.#range.valueAsNumber].step });
    paint(this.#marks, [round], () =>
      round.key_events.map((key) =>
        h("i", {
          "data-seat": key.seat,
          "--at": round.frames.findIndex(({ step }) => step === key.step) / (last || 1),
        }),
      ),
    );

    const { actor, act } = frame;
    const secret = act.kind === "draw" && actor !== undefined && !scene.sees(actor);
    this.#caption.ariaLive = player.playing ? "off" : "polite";
    paint(this.#caption, [frame, words, secret], () => [
      actor !== undefined && scene.who(actor),
      h("b", {}, words.acts[act.kind]),
      !secret && tileRow(act.tiles, words),
    ]);
    paint(this.#buttons, [player, words, player.playing], () => transport(scene, player));
    paint(this.#speed, [player, words, player.speed], () => [
      h(
        "button",
        {
          title: words.speed,
          "aria-label": `${words.speed} ${player.speed}×`,
          "data-id": "speed",
          onclick: () => player.faster(),
        },
        `${player.speed}×`,
      ),
    ]);
  }
}

/** @param {Scene} scene @param {Player} player */
function transport({ words }, player) {
  /** @param {Parameters<typeof icon>[0] & keyof typeof words} name @param {string} id @param {() => void} onclick */
  const button = (name, id, onclick) =>
    h("button", { title: words[name], "aria-label": words[name], "data-id": id, onclick }, icon(name));
  /** @param {Parameters<typeof button>[0]} name @param {Stride} stride @param {number} direction */
  const mover = (name, stride, direction) => button(name, name, () => player.move(stride, direction));
  return [
    mover("previousRound", "round", -1),
    mover("previousTurn", "turn", -1),
    mover("previousEvent", "event", -1),
    button(player.playing ? "pause" : "play", "play", () => player.toggle()),
    mover("nextEvent", "event", 1),
    mover("nextTurn", "turn", 1),
    mover("nextRound", "round", 1),
  ];
}
