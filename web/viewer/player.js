// The view of one replay, and the ways in which it changes.

import { Timeline } from "./timeline.js";

/** @import { Stride } from "./timeline.js" */
/** @import { Replay, View } from "./types.js" */

/** How long autoplay rests on an event and on a result, in milliseconds. */
const PACE = { event: 500, outcome: 3500 };

export class Player {
  playing = false;
  speed = 1;
  #timer = 0;
  #changed;

  /**
   * @param {Replay} replay It has at least one frame.
   * @param {View} view
   * @param {() => void} changed Called after each change.
   */
  constructor(replay, view, changed) {
    this.replay = replay;
    this.timeline = new Timeline(replay);
    this.view = this.#fitted(view);
    this.#changed = changed;
  }

  /** @param {View} view @returns {View} */
  #fitted(view) {
    const { round, frame } = this.timeline.moments[0];
    const known = frame.seats.findIndex((state) => round.states[state].shanten !== undefined);
    const seat = view.seat in this.replay.names ? view.seat : Math.max(known, 0);
    return { ...view, seat, step: this.timeline.at(view.step).frame.step };
  }

  get moment() {
    return this.timeline.at(this.view.step);
  }

  /** Changes the view. Going to another step stops autoplay. @param {Partial<View>} change */
  show(change) {
    if (change.step !== undefined) this.stop();
    this.view = this.#fitted({ ...this.view, ...change });
    this.#changed();
  }

  /** @param {Stride} stride @param {number} direction */
  move(stride, direction) {
    this.show({ step: this.timeline.move(this.view.step, stride, direction, this.view.seat) });
  }

  /** @param {"hands" | "odds"} what */
  flip(what) {
    this.show({ [what]: this.view[what] === "shown" ? "hidden" : "shown" });
  }

  nextSeat() {
    this.show({ seat: (this.view.seat + 1) % this.replay.names.length });
  }

  faster() {
    this.speed = this.speed === 4 ? 1 : this.speed * 2;
    this.#changed();
  }

  stop() {
    this.playing = false;
    clearTimeout(this.#timer);
  }

  /** Starts or stops autoplay. */
  toggle() {
    if (!this.playing) return this.#advance();
    this.stop();
    this.#changed();
  }

  #advance() {
    this.view = { ...this.view, step: this.timeline.move(this.view.step, "event", 1, 0) };
    this.playing = this.moment !== this.timeline.moments.at(-1);
    const rest = this.moment.frame.outcome ? PACE.outcome : PACE.event;
    if (this.playing) this.#timer = setTimeout(() => this.#advance(), rest / this.speed);
    this.#changed();
  }
}
