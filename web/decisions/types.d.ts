// The lines of a record, as crates/decisions/src/line.rs writes them.

export interface Header {
  env: string;
  options: Record<string, unknown>;
  agent: string;
  seed: number;
  pace: number;
  criteria: Record<string, Record<string, string>>;
  fields: Record<string, string>;
}

export interface Answer {
  probabilities: Record<string, number | undefined>;
  choice: string | null;
  criterion: string;
}

export interface Step {
  step: number;
  time: number | null;
  state: Record<string, unknown>;
  prose: string;
  answers: Record<string, Answer | undefined>;
  backend: string;
  model: string;
  latency_ms: number;
  cost: number;
  dropped: boolean;
  events: { kind: string; text: string }[];
  return: number;
  screen: [number, number] | null;
  map: [number, number] | null;
  /** Added by the page: the cost up to and with this decision. */
  spent: number;
}

export interface Episode {
  name: string;
  /** How many lines of its file have been read. */
  lines: number;
  header?: Header;
  steps: Step[];
  result?: Record<string, unknown>;
  pictures?: Uint8Array;
}

export interface Source {
  live?: boolean;
  episodes?: { name: string; lines: string; pictures: string }[];
}
