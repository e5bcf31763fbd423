// What stands beside a board.

import type { Position, Thought } from "./api";
import { div, h } from "./dom";

export function signed(value: number): string {
  return `${value <= -0.005 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
}

export function count(n: number): string {
  return n.toLocaleString("en");
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

/** The text of the game's move at this index, after its number. */
export function numbered(position: Position, index: number, move: string): string {
  const ply = position.firstPly + index;
  return `${Math.floor(ply / 2) + 1}${ply % 2 === 0 ? "." : "…"}\u00a0${move}`;
}

/** The moves from one of the game's plies on, with their numbers. */
function movesText(position: Position, first = 0): string {
  const words = position.written
    .slice(first)
    .map((move, i) =>
      i === 0 || (position.firstPly + first + i) % 2 === 0 ? numbered(position, first + i, move) : move,
    );
  if (position.result !== "*") words.push(`${position.result} (${position.reason.replaceAll("_", " ")})`);
  return words.join(" ");
}

export class MoveList {
  readonly element = h("p", { className: "moves", tabIndex: 0, role: "log", ariaLabel: "Moves", ariaLive: "off" });

  show(position: Position): void {
    const text = movesText(position) || "No moves yet.";
    if (text === this.element.textContent) return;
    this.element.textContent = text;
    this.element.scrollTop = this.element.scrollHeight;
  }
}

export class EvaluationBar {
  private readonly fill = div("");
  readonly element = h("div", { className: "evaluation", role: "meter", ariaValueMin: "-1", ariaValueMax: "1" });

  constructor() {
    this.element.ariaLabel = "White's expected result";
    this.element.append(this.fill);
    this.show(0);
  }

  show(value: number): void {
    this.fill.style.height = `${50 + 50 * value}%`;
    this.element.ariaValueNow = value.toFixed(2);
    this.element.title = `${signed(value)} for White`;
  }
}

export function thoughtDetails(thought: Thought): HTMLElement[] {
  const meaning = {
    values: `What each move is worth to ${thought.end.sides[thought.whiteMoves ? 0 : 1]}, from −1 for a loss to +1 for a win`,
    policy: "The network's policy",
    searchPolicy: "The search's policy",
  }[thought.figures];
  const candidates = thought.candidates.map(({ written, figure }) =>
    h("li", {}, h("b", {}, written), ` ${thought.figures === "values" ? signed(figure) : percent(figure)}`),
  );
  return [
    h(
      "p",
      {},
      h("b", {}, `${signed(thought.value)} for ${thought.end.sides[0]}`),
      ` ${movesText(thought.end, thought.plies)}`,
    ),
    h("ul", { className: "candidates", ariaLabel: "Candidate moves" }, ...candidates),
    h("small", {}, candidates.length > 0 ? meaning : ""),
  ];
}
