// The server's answers. docs/dashboard.md lists the routes.

export interface Setting {
  name: string;
  help: string;
  range: string;
  kind: "integer" | "real" | "seed" | "flag" | "choice" | "list" | "text";
  low: number;
  high: number;
  choices: string[];
  live: boolean;
  presetValues: string[];
}

export interface Learner {
  name: string;
  summary: string;
  presets: string[];
  games: string[];
  /** The kind of file that it learns from, if any. */
  data: "games" | "positions" | null;
  settings: Setting[];
}

export interface Catalog {
  games: { name: string; shuffledStarts: boolean; bundledElo: number | null }[];
  learners: Learner[];
  levels: number[];
  /** For most models, and for those that search a tree with a whole network. */
  ratedNodes: [number, number];
}

export interface Folders {
  canStart: boolean;
  /** The two folders, as the server was given them. */
  runs: string;
  data: string;
  dataInFull: string;
  games: string[];
  positions: string[];
  /** The name that each learner's next run gets if it is given none. */
  freeNames: Record<string, string>;
}

export interface Line {
  game: string;
  start: string;
  moves: string[];
}

export interface Position {
  game: string;
  files: number;
  ranks: number;
  /** What the game calls the side that moves first, and the other one. */
  sides: string[];
  fen: string;
  whiteMoves: boolean;
  /** The mover is in check, or must capture. */
  mustRespond: boolean;
  pieces: { cell: number; white: boolean; kind: number }[];
  legal: string[];
  /** The cells from and to which each legal move goes, and those of the last move. board.ts says what a cell is. */
  legalCells: Record<string, number[]>;
  lastCells: number[];
  firstPly: number;
  moves: string[];
  written: string[];
  result: string;
  reason: string;
}

export interface Thought {
  /** The game with the best line played on, and the plies that it had before. */
  end: Position;
  plies: number;
  whiteMoves: boolean;
  /** White's expected result. */
  value: number;
  /** What the candidates' figures are. Values are for the side to move. */
  figures: "values" | "policy" | "searchPolicy";
  candidates: { written: string; cells: number[]; figure: number }[];
}

export interface Status {
  /** New each time that a run is started or continued. A name may be used again, and this is not. */
  id: string;
  phase: "starting" | "running" | "pausing" | "paused" | "stopping" | "stopped" | "finished" | "failed";
  /** Whether it is among the stored runs. A run from the terminal may lie elsewhere. */
  stored: boolean;
  message: string;
  name: string;
  learner: string;
  game: string;
  /** `last` is the value at the last step, if it was measured there. */
  metrics: { name: string; title: string; last: number | null }[];
  settings: Record<string, string>;
  steps: number;
  games: number;
  positions: number;
  seconds: number;
  /** Below zero while the last step overruns the budget. */
  secondsLeft: number | null;
  saving: boolean;
  savedStep: number | null;
  ownGame: boolean;
  value: number;
  board: Position | null;
  thought: Thought | null;
}

export interface Run {
  name: string;
  learner: string;
  game: string;
  files: string[];
  resumable: boolean;
  /** Whether any program is training it now. */
  training: boolean;
  /** The files that it learns from, if it was started from this page. */
  data: string[];
  /** These change when the model's file does, and when those of the history do. Without a model, its stamp is empty. */
  modelStamp: string;
  historyStamp: string;
  problem?: string;
}

export interface Resolved {
  /** What each setting is unless the user gives it. */
  values: Record<string, string>;
  /** Why the learner cannot start from that model, or nothing. */
  refusal: string;
  /** The preset that a command line with the request's settings would take, if it named none. */
  usualPreset?: string;
}

export interface Sweep {
  name: string;
  /** A point's `x` has its processor seconds, its games and its nodes. */
  curves: { label: string; points: { x: number[]; elo: number; low: number; high: number }[] }[];
  problem?: string;
}

export interface Generated {
  file: string;
  positions: number;
  wanted: number;
  busy: boolean;
  problem: string;
}

export interface Review {
  game: Position;
  start: string;
  /** For each position: White's expected result, and the verdict on the move that was played there. */
  plies: {
    value: number;
    verdict: "" | "inaccuracy" | "mistake" | "blunder";
    better?: { written: string; cells: number[] };
  }[];
  accuracies: number[];
}

export interface ModelSummary {
  architecture: string;
  parameters: number;
  steps: number;
  /** The way in which it plays when it is rated. */
  way: string;
  exports: { format: string; ending: string; refusal?: string }[];
}

export interface Rating {
  games: number;
  elo: number;
  /** The ends of the 95% interval, where it has them. */
  low: number | null;
  high: number | null;
  nodes: number;
  /** Among the models that were rated together. The two differ where the order is in doubt. */
  bestRank: number;
  worstRank: number;
}

export interface RankingSoFar {
  complete: boolean;
  ratings: Rating[];
}

export interface RatingSoFar {
  complete: boolean;
  rating: Rating | null;
}

export interface MatchSoFar {
  complete: boolean;
  games: number;
  summary: string;
}

export interface GameRecord extends Line {
  white: string;
  black: string;
  round: string;
  result: string;
}

export type Points = [number, number][];

export interface History {
  complete: boolean;
  metrics: Record<string, Points>;
  ratings: Record<string, Points>;
}

export function address(route: string, query: Record<string, string> = {}): string {
  return `/api/${route}?${new URLSearchParams(query)}`;
}

/** Once the signal is aborted, this throws, so that no one acts on an answer that has been overtaken. */
async function answer<T>(url: string, request: RequestInit): Promise<T> {
  const response = await fetch(url, request).catch(() => null);
  const body = await response?.json().catch(() => undefined);
  request.signal?.throwIfAborted();
  if (response?.ok && body !== undefined) return body;
  throw new Error(inPageWords(body?.error ?? "The dashboard does not answer."));
}

const FIELDS_OF_FLAGS: Record<string, string> = {
  init: "“Start from”",
  data: "“Files to learn from”",
  out: "“Name”",
  resume: "“Continue”",
  game: "“Game”",
  preset: "“Preset”",
  minutes: "“Minutes”",
  threads: "“Threads”",
};

/** The library's messages name the command line's flags. The other flags are settings, which keep their names. */
export function inPageWords(message: string): string {
  return message.replace(
    /(?<=^|\s)--([a-z][a-z-]*)(?: (?:FILE|MODEL|DIR|NAME|N)\b)?/g,
    (_, flag: string) => FIELDS_OF_FLAGS[flag] ?? flag.replaceAll("-", "_"),
  );
}

export function get<T>(route: string, query: Record<string, string> = {}, signal?: AbortSignal): Promise<T> {
  return answer(address(route, query), { signal });
}

export function post<T>(route: string, body: object, signal?: AbortSignal): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  return answer(address(route), { method: "POST", headers, body: JSON.stringify(body), signal });
}

/** Asks again until the answer is complete, and passes on each part. */
export async function untilComplete<T extends { complete: boolean }>(
  ask: () => Promise<T>,
  onPart: (part: T) => void,
): Promise<void> {
  for (let complete = false; !complete; ) {
    const part = await ask();
    complete = part.complete;
    onPart(part);
  }
}

export function isOver(status: Status): boolean {
  return ["stopped", "finished", "failed"].includes(status.phase);
}

/** The name of the stored run that is being trained now, if there is one. */
export function trainingRun(status: Status | null): string | undefined {
  return status?.stored && !isOver(status) ? status.name : undefined;
}
