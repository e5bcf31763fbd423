// Steps through a run's sample games.

import { type GameRecord, get, type Position, post, type Run } from "./api";
import { Board } from "./board";
import { attempt, button, card, div, field, h, offer } from "./dom";
import { MoveList } from "./panels";

export class Replay {
  private readonly title = h("span");
  private readonly choice = h("select", { onchange: () => attempt(() => this.go(Number.POSITIVE_INFINITY)) });
  private readonly slider = h("input", { type: "range", min: "0" });
  private readonly board = new Board("The replayed game");
  private readonly moves = new MoveList();
  private games: GameRecord[] = [];
  readonly element: HTMLElement;

  constructor() {
    this.slider.oninput = () => attempt(() => this.go(this.slider.valueAsNumber));
    const steps = div(
      "row",
      button("First", () => this.go(0)),
      button("Back", () => this.go(this.slider.valueAsNumber - 1)),
      button("Next", () => this.go(this.slider.valueAsNumber + 1)),
      button("Last", () => this.go(Number.POSITIVE_INFINITY)),
      button("Flip", () => this.board.flip()),
    );
    const side = div("stack", field("Sample game", this.choice), field("Ply", this.slider), steps, this.moves.element);
    this.element = card(this.title, div("pair", div("board-row", this.board.element), side));
    this.element.hidden = true;
  }

  async open(run: Run, file: string): Promise<void> {
    const games = await get<GameRecord[]>("games", { run: run.name, name: file });
    if (games.length === 0) throw new Error(`${run.name} has no sample games.`);
    this.games = games;
    const label = (game: GameRecord) => `${game.round}: ${game.white} – ${game.black}, ${game.result}`;
    offer(
      this.choice,
      games.map((game, i) => [String(i), label(game)]),
    ).selectedIndex = games.length - 1;
    this.title.textContent = `Games of ${run.name}`;
    this.element.hidden = false;
    await this.go(0);
    this.element.scrollIntoView();
  }

  private async go(ply: number): Promise<void> {
    const record = this.games[this.choice.selectedIndex];
    if (!record) return;
    const moves = record.moves.slice(0, Math.max(0, ply));
    this.slider.max = String(record.moves.length);
    this.slider.valueAsNumber = moves.length;
    const position = await post<Position>("position", { game: record.game, start: record.start, moves });
    if (record !== this.games[this.choice.selectedIndex] || this.slider.valueAsNumber !== moves.length) return;
    this.board.show(position);
    this.moves.show(position);
  }
}
