// A model's analysis of a whole game: a graph of its course, its mistakes, and the better moves.

import { type Points, post, type Review } from "./api";
import { LineChart } from "./chart";
import { button, div, h, setText } from "./dom";
import { numbered, signed } from "./panels";
import { Stepper } from "./stepper";

const MARKS = { "": "", inaccuracy: "?!", mistake: "?", blunder: "??" };

/** The request names the model, and has a game's moves or its record. */
export async function openReview(request: object, signal: AbortSignal): Promise<void> {
  const { game, start, plies, accuracies } = await post<Review>("review", request, signal);
  const markedMove = (ply: number) => numbered(game, ply, (game.written[ply] ?? "") + MARKS[plies[ply]?.verdict ?? ""]);
  const comment = h("p", { role: "status" });
  const stepper = new Stepper(
    () => ({ game: game.game, start, moves: game.moves }),
    signal,
    (ply) => {
      const { value = 0, verdict, better } = plies[ply] ?? {};
      stepper.board.showBetterMove(better);
      const advice = better ? ` Next came the ${verdict} ${markedMove(ply)} Better was ${better.written}.` : "";
      setText(comment, `${signed(value)} for ${game.sides[0]}.${advice}`);
    },
  );

  const chart = new LineChart(signal);
  const points: Points = plies.map(({ value }, ply) => [ply, value]);
  chart.show([{ label: "Expected result", style: 0, points }], "ply", `${game.sides[0]}'s expected result`);
  const mistakes = plies.flatMap(({ verdict }, ply) =>
    verdict ? [button(markedMove(ply), () => stepper.go(ply))] : [],
  );
  const accuracy = game.sides.map((side, i) => `${side} ${Math.round(accuracies[i] ?? 0)}%`).join(", ");
  const list = div("row mistakes", ...(mistakes.length > 0 ? mistakes : ["No move was a mistake."]));
  await stepper.open(`Analysis. Accuracy: ${accuracy}`, chart.element, list, comment);
}
