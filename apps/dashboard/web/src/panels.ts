// What stands beside a board.

import type { Position, Thought } from "./api";
import { div, h } from "./dom";

export function signed(value: number): string {
  return `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
}

export function movesText(position: Position): string {
  const words = position.written.map((move, i) => {
    const ply = position.firstPly + i;
    if (ply % 2 === 0) return `${ply / 2 + 1}.\u00a0${move}`;
    return i === 0 ? `${(ply + 1) / 2}…\u00a0${move}` : move;
  });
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
  const candidates = thought.candidates.map(({ written, figure }) =>
    h("li", {}, h("b", {}, written), ` ${thought.byPolicy ? `${(100 * figure).toFixed(0)}%` : signed(figure)}`),
  );
  return [
    h("p", {}, h("b", {}, `${signed(thought.value)} for White`), ` ${movesText(thought.board)}`),
    h("ul", { className: "candidates", ariaLabel: "Candidate moves" }, ...candidates),
  ];
}
