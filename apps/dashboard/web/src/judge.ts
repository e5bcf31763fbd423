// Ratings of saved models, and matches between them. The server plays only while a page keeps asking.

import {
  get,
  type MatchSoFar,
  type ModelSummary,
  post,
  type RankingSoFar,
  type Rating,
  type RatingSoFar,
  untilComplete,
} from "./api";
import { messageOf, wasAborted } from "./dom";

let lastTurn: Promise<unknown> = Promise.resolve();

/** These requests are slow, so they go one at a time and leave the browser's few connections to others. */
function postInTurn<T>(route: string, body: object, signal: AbortSignal): Promise<T> {
  const answer = lastTurn.then(() => post<T>(route, body, signal));
  lastTurn = answer.catch(() => {});
  return answer;
}

export function eloText({ elo, low, high }: Rating): string {
  const whole = (figure: number) => `${figure < 0 ? "−" : ""}${Math.abs(Math.round(figure))}`;
  if (low !== null && high !== null) return `${whole(elo)} (${whole(low)} to ${whole(high)})`;
  if (low !== null) return `${whole(low)} or more`;
  return high !== null ? `${whole(high)} or less` : "unknown";
}

/** What is known so far of the model in a run's folder. An empty `run` is the current one. */
export class SavedModel {
  summary?: ModelSummary;
  rating: Rating | null = null;
  complete = false;
  problem = "";

  constructor(
    readonly run: string,
    signal: AbortSignal,
    private readonly onNews: (model: SavedModel) => void,
  ) {
    this.load(signal).catch((error) => {
      if (!wasAborted(error)) this.learn({ problem: messageOf(error) });
    });
  }

  private async load(signal: AbortSignal): Promise<void> {
    const { run } = this;
    this.learn({ summary: await get<ModelSummary>("model", { run }, signal) });
    await untilComplete(
      () => postInTurn<RatingSoFar>("rate", { run }, signal),
      (part) => this.learn(part),
    );
  }

  private learn(news: Partial<SavedModel>): void {
    this.onNews(Object.assign(this, news));
  }
}

/** Several saved models rated together, which settles their order as far as games can. */
export class Ranking {
  ratings = new Map<string, Rating>();
  complete = false;
  problem = "";

  constructor(runs: string[], signal: AbortSignal, onNews: () => void) {
    untilComplete(
      () => postInTurn<RankingSoFar>("rank", { runs }, signal),
      ({ ratings, complete }) => {
        this.ratings = new Map(ratings.map((rating, i) => [runs[i] ?? "", rating]));
        this.complete = complete;
        onNews();
      },
    ).catch((error) => {
      if (wasAborted(error)) return;
      this.problem = messageOf(error);
      onNews();
    });
  }
}

export function playMatch(run: string, opponent: string, signal: AbortSignal, onPart: (part: MatchSoFar) => void) {
  return untilComplete(() => postInTurn<MatchSoFar>("match", { run, opponent }, signal), onPart);
}
