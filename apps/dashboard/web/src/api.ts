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
  opponent: string;
  needsData: boolean;
  settings: Setting[];
}

export interface Catalog {
  games: string[];
  learners: Learner[];
  canStart: boolean;
  runsFolder: string;
  dataFolder: string;
  data: string[];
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
  fen: string;
  whiteMoves: boolean;
  pieces: { cell: number; white: boolean; kind: number }[];
  legal: string[];
  /** The cells from and to which each legal move goes, and those of the last move. A cell is 8 * rank + file. */
  legalCells: Record<string, number[]>;
  lastCells: number[];
  firstPly: number;
  moves: string[];
  written: string[];
  result: string;
  reason: string;
}

export interface Thought {
  board: Position;
  value: number;
  candidates: { move: string; written: string; figure: number }[];
  byPolicy: boolean;
}

export interface Status {
  phase: "starting" | "running" | "paused" | "stopped" | "finished" | "failed";
  message: string;
  name: string;
  learner: string;
  game: string;
  metrics: { name: string; title: string }[];
  settings: Record<string, string>;
  steps: number;
  games: number;
  positions: number;
  seconds: number;
  secondsLeft: number;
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
  problem?: string;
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
  strength: Record<string, Points>;
}

export function address(route: string, query: Record<string, string> = {}): string {
  return `/api/${route}?${new URLSearchParams(query)}`;
}

async function answer<T>(request: Promise<Response>): Promise<T> {
  const response = await request.catch(() => {
    throw new Error("The dashboard does not answer.");
  });
  const body = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(body.error);
  return body;
}

export function get<T>(route: string, query?: Record<string, string>): Promise<T> {
  return answer(fetch(address(route, query)));
}

export function post<T>(route: string, body: object): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  return answer(fetch(address(route), { method: "POST", headers, body: JSON.stringify(body) }));
}

export function isOver(status: Status): boolean {
  return ["stopped", "finished", "failed"].includes(status.phase);
}
