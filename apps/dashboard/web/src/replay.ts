// Steps through a run's sample games, in a dialog.

import { type GameRecord, get, type Position, post } from "./api";
import { Board } from "./board";
import { attempt, button, card, div, field, h, offer } from "./dom";
import { MoveList } from "./panels";
import { Latest } from "./state";

const END = Number.POSITIVE_INFINITY;

export async function openReplay(run: string, file: string, signal: AbortSignal): Promise<void> {
  const games = await get<GameRecord[]>("games", { run, name: file }, signal);
  if (games.length === 0) throw new Error(`${run} has no sample games.`);
  const labels = games.map((game, i) => [String(i), `${game.round}: ${game.white} – ${game.black}, ${game.result}`]);
  const choice = offer(h("select", { onchange: () => go(END) }), labels, String(games.length - 1));
  const slider = h("input", { type: "range", min: "0", oninput: () => go(slider.valueAsNumber) });
  const [board, moves, requests] = [new Board("The replayed game"), new MoveList(), new Latest(signal)];

  function go(ply: number): Promise<void> {
    const record = games[choice.selectedIndex];
    const played = record?.moves.slice(0, Math.max(0, ply)) ?? [];
    slider.max = String(record?.moves.length);
    slider.valueAsNumber = played.length;
    return attempt(async () => {
      const line = { game: record?.game, start: record?.start, moves: played };
      const position = await post<Position>("position", line, requests.next());
      board.show(position);
      moves.show(position);
    });
  }

  const steps: [label: string, key: string, step: () => unknown][] = [
    ["First", "Home", () => go(0)],
    ["Back", "ArrowLeft", () => go(slider.valueAsNumber - 1)],
    ["Next", "ArrowRight", () => go(slider.valueAsNumber + 1)],
    ["Last", "End", () => go(END)],
  ];
  const buttons = div(
    "row",
    ...steps.map(([label, , step]) => Object.assign(button(label, step), { autofocus: label === "Next" })),
    button("Flip", () => board.flip()),
    button("Close", () => dialog.close()),
  );
  const keys = h("small", {}, "The left and right arrow keys step through the game, and Escape closes it.");
  const side = div("stack", field("Sample game", choice), field("Ply", slider), buttons, keys, moves.element);
  const dialog = h("dialog", {}, card(`Games of ${run}`, div("pair", div("board-row", board.element), side)));
  dialog.ariaLabel = `Games of ${run}`;
  dialog.onkeydown = (event) => {
    const step = steps.find(([, key]) => key === event.key)?.[2];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    step();
  };
  dialog.onclose = () => dialog.remove();
  signal.addEventListener("abort", () => dialog.close());
  await go(0);
  signal.throwIfAborted();
  document.body.appendChild(dialog).showModal();
}
