// What can be drawn of a run, and what it means.

import type { Catalog, History, Points } from "./api";
import type { Curve } from "./chart";

export const ELO = "Elo";
const TOTALS = ["seconds", "games", "positions", "cpu_seconds", "nodes"];

const MEANINGS: Record<string, string> = {
  "positions a second": "How fast the run goes through positions.",
  "games a second": "How fast the run goes through games.",
  decisive_rate: "The share of training games that one side won.",
  divergence: "The mean distance between the network's values and the heuristic's.",
  draw_rate: "The share of training games that neither side won.",
  elo_greedy: "The learner's own short match against greedy, as Elo.",
  elo_random: "The learner's own short match against random, as Elo.",
  elo_snapshot: "The learner's own short match against its earlier weights, as Elo.",
  entropy: "How widely the policy spreads its choice. It falls as the policy grows sure.",
  epoch: "How many times the run has been through its files.",
  epochs: "How many times a finished game was trained on.",
  evaluated_share: "The share of simulations that needed the network, and were not answered from a cache.",
  game_plies: "The mean length of a training game. A ply is a move by one side.",
  heuristic_weight: "How much of the search's evaluation still comes from the hand-written heuristic.",
  leaf_batch: "How many positions the network gets at once in self-play.",
  loss: "The error that training lowers. Each learner has its own, so compare it only between runs of one learner.",
  lr: "The learning rate, which sets the size of an update.",
  move_nodes: "How many positions the search visits for a move in self-play.",
  move_simulations: "How many simulations the search makes for a move in self-play.",
  network_lead: "How much better than the heuristic the network predicts results. Above 0, the heuristic gives way.",
  nodes_per_second: "How fast the search goes while it trains.",
  online_loss: "The loss of the network against the values that its searches found.",
  outcome_loss: "The loss of the network in the passes over finished games.",
  policy_loss: "The part of the loss that trains the choice of moves.",
  replay: "How many recent positions are kept to train on.",
  resign_rate: "The share of training games that ended by resignation.",
  score_greedy: "The share of points in the learner's own short match against greedy.",
  score_random: "The share of points in the learner's own short match against random.",
  score_snapshot: "The share of points in the learner's own short match against its earlier weights.",
  temperature: "How freely moves are drawn in training. At 0 the likeliest one is always played.",
  top1: "How often the move that was played is the network's first choice, in training games.",
  top3: "How often the move that was played is among the network's first three, in training games.",
  validation_loss: "The loss on data that is held out of training. If only this rises, the network is overfitting.",
  validation_top1: "How often the move that was played is the network's first choice, in held-out games.",
  validation_top3: "How often the move that was played is among the network's first three, in held-out games.",
  validation_value_error: "The mean distance of the network's value from the result, in held-out games.",
  value_error: "The mean distance of the network's value from the result, in training games.",
  value_loss: "The part of the loss that trains the value of a position.",
  wdl: "How much of the target is the game's result. The rest is the search's score.",
  white_score: "White's points in each finished game.",
};

export function meaningOf(metric: string, catalog: Catalog, game: string): string {
  if (metric !== ELO) return MEANINGS[metric] ?? "A figure that this run's learner reports.";
  const bundled = catalog.games.find(({ name }) => name === game)?.bundledElo;
  const [usual, slow] = catalog.ratedNodes;
  return (
    `Elo above random play, with its 95% interval. All runs of ${game} are on this one scale` +
    `${bundled ? `, where the bundled model has ${Math.round(bundled)}` : ""}. ` +
    `A move gets ${usual} nodes, or ${slow} in a tree search.`
  );
}

/** How fast a total grew. Both curves have the same points, which are taken a few at a time to smooth them. */
function perSecond(totals: Points = [], seconds: Points = []): Points {
  if (!totals.at(-1)?.[1]) return [];
  const stride = Math.ceil(totals.length / 60);
  const rates: Points = [];
  for (let i = stride; i < totals.length; i += stride) {
    const rise = (points: Points) => (points[i]?.[1] ?? 0) - (points[i - stride]?.[1] ?? 0);
    if (rise(seconds) > 0) rates.push([totals[i]?.[0] ?? 0, rise(totals) / rise(seconds)]);
  }
  return rates;
}

/** The curves that have points, by name. With `eloByTime`, that one is against the run's seconds in any case. */
export function curvesOf({ metrics, ratings }: History, eloByTime = false): Map<string, Curve> {
  // A saved model may be rated long after later steps were.
  const rated = (name: string) =>
    (ratings[name] ?? [])
      .map(([x, y], i): [number, number] => [eloByTime ? (ratings.seconds?.[i]?.[1] ?? x) : x, y])
      .toSorted(([a], [b]) => a - b);
  const curves = new Map<string, Curve>([[ELO, { points: rated("elo"), band: [rated("elo_low"), rated("elo_high")] }]]);
  for (const [name, points] of Object.entries(metrics)) {
    if (!TOTALS.includes(name)) curves.set(name, { points });
  }
  for (const total of ["positions", "games"]) {
    curves.set(`${total} a second`, { points: perSecond(metrics[total], metrics.seconds) });
  }
  return new Map([...curves].filter(([, { points }]) => points.length > 0));
}
