// What every part of the viewer draws from.

import { breakable, h } from "./dom.js";
import { WORDS } from "./words.js";

/** @import { Replay, View } from "./types.js" */
/** @import { Moment } from "./timeline.js" */

export class Scene {
  /**
   * @param {Replay} replay
   * @param {Moment} moment
   * @param {View} view
   * @param {(change: Partial<View>) => void} show Changes the view.
   */
  constructor(replay, { round, frame }, view, show) {
    this.replay = replay;
    this.round = round;
    this.frame = frame;
    this.view = view;
    this.show = show;
    this.words = WORDS[view.lang];
    /** The seats, from the bottom one on. */
    this.seats = replay.names.map((_, i) => (view.seat + i) % replay.names.length);
  }

  /** 0 for the bottom, then right, across and left. Three players leave one side empty. @param {number} seat */
  side(seat) {
    return (seat - this.view.seat + 4) % 4;
  }

  /** @param {number} seat */
  state(seat) {
    return this.round.states[this.frame.seats[seat]];
  }

  /** Whether the view lets a seat's hand and thoughts be seen. @param {number} seat */
  sees(seat) {
    return this.view.hands === "shown" || seat === this.view.seat;
  }

  /** @param {number} seat */
  name(seat) {
    return this.replay.names[seat] || this.words.player(seat);
  }

  /** A seat's wind and name, in its colour. @param {number} seat */
  who(seat) {
    const wind = h("span.wind", {}, this.words.wind(this.round.winds[seat]));
    const name = this.name(seat);
    return h("span.who", { "data-seat": seat }, wind, h("bdi.name", { title: name }, breakable(name)));
  }

  /** `East 2 · 1 honba`. */
  title(round = this.round) {
    return this.words.round(round) + (round.honba ? ` · ${this.words.honba(round.honba)}` : "");
  }
}
