// The frames of a game in one row, and the ways to move along it.

/** @import { Frame, Replay, Round } from "./types.js" */
/** @typedef {{ round: Round, frame: Frame }} Moment */
/** @typedef {"event" | "turn" | "key" | "round" | "edge"} Stride */

export class Timeline {
  /** @param {Replay} replay */
  constructor(replay) {
    /** @type {Moment[]} */
    this.moments = replay.rounds.flatMap((round) => round.frames.map((frame) => ({ round, frame })));
  }

  /** The last moment at or before `step`, or else the first. @param {number} step */
  at(step) {
    return this.moments.findLast(({ frame }) => frame.step <= step) ?? this.moments[0];
  }

  /**
   * The step that lies one stride from `step`, or the end of the game if there is none.
   * @param {number} step
   * @param {Stride} stride
   * @param {number} direction 1 or -1.
   * @param {number} seat Whose turns count.
   */
  move(step, stride, direction, seat) {
    const here = this.at(step);
    if (stride === "edge") return here.round.frames[direction > 0 ? here.round.frames.length - 1 : 0].step;
    /** @type {Record<typeof stride, (moment: Moment) => unknown>} */
    const stops = {
      event: () => true,
      turn: ({ frame }) =>
        frame.outcome || (frame.actor === seat && ["draw", "chi", "pon"].includes(frame.act.kind)),
      key: ({ round, frame }) => round.key_events.some((key) => key.step === frame.step),
      round: ({ round, frame }) => round !== here.round && frame === round.frames[0],
    };
    let index = this.moments.indexOf(here);
    while (this.moments[index + direction]) {
      index += direction;
      if (stops[stride](this.moments[index])) break;
    }
    return this.moments[index].frame.step;
  }
}
