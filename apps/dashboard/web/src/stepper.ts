// A dialog with a board, on which the user steps through a game.

import { type Line, type Position, post } from "./api";
import { Board } from "./board";
import { attempt, button, card, div, field, h } from "./dom";
import { MoveList } from "./panels";
import { Latest } from "./state";

export const END = Number.POSITIVE_INFINITY;

export class Stepper {
  readonly board = new Board("The replayed game");
  private readonly slider = h("input", { type: "range", min: "0", oninput: () => this.go(this.slider.valueAsNumber) });
  private readonly moves = new MoveList();
  private readonly requests: Latest;

  /** `onShown` hears of each ply that the board has come to show. */
  constructor(
    private readonly line: () => Line | undefined,
    private readonly signal: AbortSignal,
    private readonly onShown?: (ply: number) => void,
  ) {
    this.requests = new Latest(signal);
  }

  go(ply: number): Promise<void> {
    const { game, start, moves = [] } = this.line() ?? {};
    const played = moves.slice(0, Math.max(0, ply));
    this.slider.max = String(moves.length);
    this.slider.valueAsNumber = played.length;
    return attempt(async () => {
      const position = await post<Position>("position", { game, start, moves: played }, this.requests.next());
      this.board.show(position);
      this.moves.show(position);
      this.onShown?.(played.length);
    });
  }

  /** Shows the start, with these elements above the controls. A double click must not open a second dialog. */
  async open(title: string, ...above: HTMLElement[]): Promise<void> {
    const steps: [label: string, key: string, step: () => unknown][] = [
      ["First", "Home", () => this.go(0)],
      ["Back", "ArrowLeft", () => this.go(this.slider.valueAsNumber - 1)],
      ["Next", "ArrowRight", () => this.go(this.slider.valueAsNumber + 1)],
      ["Last", "End", () => this.go(END)],
    ];
    const buttons = div(
      "row",
      ...steps.map(([label, , step]) => Object.assign(button(label, step), { autofocus: label === "Next" })),
      button("Flip", () => this.board.flip()),
      button("Close", () => dialog.close()),
    );
    const keys = h("small", {}, "The left and right arrow keys step through the game, and Escape closes it.");
    const side = div("stack", ...above, field("Ply", this.slider), buttons, keys, this.moves.element);
    const dialog = h("dialog", {}, card(title, div("pair", div("board-row", this.board.element), side)));
    dialog.ariaLabel = title;
    dialog.onkeydown = (event) => {
      const step = steps.find(([, key]) => key === event.key)?.[2];
      if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      step();
    };
    dialog.onclose = () => dialog.remove();
    this.signal.addEventListener("abort", () => dialog.close());
    await this.go(0);
    this.signal.throwIfAborted();
    if (!document.querySelector("dialog")) document.body.appendChild(dialog).showModal();
  }
}
