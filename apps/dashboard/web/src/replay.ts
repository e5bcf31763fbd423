// A run's sample games.

import { type GameRecord, get } from "./api";
import { field, h, offer } from "./dom";
import { END, Stepper } from "./stepper";

export async function openReplay(run: string, file: string, signal: AbortSignal): Promise<void> {
  const games = await get<GameRecord[]>("games", { run, name: file }, signal);
  if (games.length === 0) throw new Error(`${run} has no sample games.`);
  const labels = games.map((game, i) => [String(i), `${game.round}: ${game.white} – ${game.black}, ${game.result}`]);
  const choice = offer(h("select"), labels, String(games.length - 1));
  const stepper = new Stepper(() => games[choice.selectedIndex], signal);
  choice.onchange = () => stepper.go(END);
  await stepper.open(`Games of ${run}`, field("Sample game", choice));
}
