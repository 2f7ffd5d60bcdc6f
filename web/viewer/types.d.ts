// The JSON of `shiai_viewer::Replay`, whose Rust documentation describes each field.
// Lists of scores, names and the like are by seat.

/** A tile's name in MJAI (`1m`, `5pr`, `E`), or `?` if it lies face down. */
export type Face = string;

export interface Replay {
  version: number;
  mode: string;
  names: string[];
  rounds: Round[];
  error: string | null;
  review: Review | null;
}

export interface Review {
  agent: string;
  seats: { decisions: number; agreed: number }[];
  disagreements: KeyEvent[];
}

export interface Round {
  wind: Face;
  dealer: number;
  honba: number;
  winds: Face[];
  scores: number[];
  states: SeatState[];
  frames: Frame[];
  key_events: KeyEvent[];
}

export interface Frame {
  step: number;
  act: Act;
  actor?: number;
  turn: number;
  left: number;
  sticks: number;
  indicators: Face[];
  dora: Face[];
  scores: number[];
  seats: number[];
  odds?: DiscardOdds[];
  thoughts?: Thought[];
  outcome?: Win | Draw | End;
}

export interface SeatState {
  hand: Face[];
  drawn?: Face;
  melds: LaidTile[][];
  river: LaidTile[];
  kita?: number;
  riichi?: boolean;
  shown?: boolean;
  shanten?: number;
  waits?: Wait[];
  furiten?: boolean;
  deals_in?: Face[];
}

export interface LaidTile {
  tile: Face;
  sideways?: boolean;
  added?: Face;
  tsumogiri?: boolean;
  called?: boolean;
}

export interface Wait {
  tile: Face;
  live: number;
  in_wall: number | null;
  ron: number | null;
}

export interface Act {
  kind: ActKind;
  tiles: Face[];
}

export type ActKind =
  | "deal"
  | "draw"
  | "discard"
  | "chi"
  | "pon"
  | "kan"
  | "kita"
  | "riichi"
  | "riichi_accepted"
  | "dora"
  | "tsumo"
  | "ron"
  | "pass"
  | "nine_terminals"
  | "ryukyoku"
  | "end";

export interface KeyEvent {
  kind:
    | "tenpai"
    | "wait_changed"
    | "tenpai_broken"
    | "riichi"
    | "chi"
    | "pon"
    | "kan"
    | "deal_in"
    | "tsumo"
    | "ron"
    | "disagreement";
  step: number;
  seat: number;
  turn: number;
  tiles: Face[];
  played?: ActKind;
  points?: number;
}

export interface DiscardOdds {
  tile: Face;
  win: number;
  deal_in: number;
  value: number;
}

export interface Thought {
  seat: number;
  review?: boolean;
  choices: { act: Act; probability?: number; played?: boolean }[];
  reason?: string;
}

export interface Win {
  kind: "win";
  seat: number;
  from: number;
  yaku: { en: string; ja: string; han: number }[];
  han: number;
  fu: number;
  yakuman: number;
  limit: "mangan" | "haneman" | "baiman" | "sanbaiman" | "yakuman" | null;
  points: number;
  liable: number | null;
  ura: Face[];
  deltas: number[];
}

export interface Draw {
  kind: "draw";
  reason:
    | "exhaustive"
    | "nagashi_mangan"
    | "nine_terminals"
    | "four_winds"
    | "four_riichi"
    | "four_kans"
    | "triple_ron"
    | "chombo";
  tenpai: number[];
  deltas: number[];
}

export interface End {
  kind: "end";
  ranks: number[];
  points: number[];
}

/** All that a permalink restores. */
export interface View {
  /** The index of the event that is shown. */
  step: number;
  /** The seat at the bottom. */
  seat: number;
  /** Whether the other seats' hands are face up. */
  hands: "shown" | "hidden";
  /** Whether odds and tiles that would deal in are marked. */
  odds: "shown" | "hidden";
  lang: "en" | "ja";
  theme: "light" | "dark";
}
