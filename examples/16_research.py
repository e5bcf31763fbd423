"""Compares three ideas with td's own step, over three seeds each, and draws Elo against compute.

Each idea is one function, which changes one part of the step. See docs/research.md.
Usage: python 16_research.py [STEPS]
"""

import sys

import chessrl
import numpy as np
from chessrl import TrainingStep


def update_evenly(step: TrainingStep) -> None:
    for _ in range(step.updates):
        step.update(step.draw())


def default(step: TrainingStep) -> None:
    update_evenly(step)
    step.play()
    step.add(step.targets())


def td_leaf(step: TrainingStep) -> None:
    """The position at the end of the best line learns the root's target (Baxter, Tridgell and Weaver)."""
    update_evenly(step)
    step.play(leaves=True)
    step.add(step.targets(), at_leaves=True)


def n_step(step: TrainingStep, n: int = 6) -> None:
    """The target is the search's value n plies later, or the result if the game ends before that."""
    update_evenly(step)
    games = step.play()
    here = np.arange(len(games.values))
    last = games.starts[games.games + 1] - 1
    later = np.minimum(here + n, last)
    bootstrap = games.values[later] * (1 - 2 * ((later - here) % 2))
    step.add(np.where((here + n > last) & ~np.isnan(games.outcomes), games.outcomes, bootstrap))


def prioritised(step: TrainingStep, alpha: float = 0.6, beta: float = 0.4) -> None:
    """Samples with a large error are drawn more often, and weigh less to make up for it (Schaul and others)."""
    known = step.state.get("priorities", np.zeros(0, np.float32))
    priorities = known[len(known) - len(step.replay) :]
    if step.updates > 0:
        chances = priorities / priorities.sum(dtype=np.float64)
        for places in step.random.choice(len(chances), (step.updates, step.batch_size), p=chances):
            samples = step.replay.start + places
            seen = step.outputs(samples)
            priorities[places] = (np.abs(np.tanh(seen.logits / 2) - seen.targets) + 0.01) ** alpha
            weights = chances[places] ** -beta
            step.update(samples, weights / weights.mean())
    step.play()
    new = step.add(step.targets())
    step.state["priorities"] = np.append(priorities, np.ones(len(new), np.float32))


steps = int(sys.argv[1]) if len(sys.argv) > 1 else 64
ideas = [default, td_leaf, n_step, prioritised]
result = chessrl.sweep("td", vary={"step": ideas}, seeds=3, steps=steps, pairs=max(steps // 2, 1), match_nodes=100)
print(result)
print("Plot:", result.plot)
