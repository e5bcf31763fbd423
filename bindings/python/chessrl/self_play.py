"""Self-play by the library's MCTS, on a network of your own."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _calls, _core
from .players import ArrayEvaluator, as_arrays


class Samples(NamedTuple):
    """One row for each searched position of some whole games, in the order of play."""

    inputs: NDArray[np.float32]
    policies: NDArray[np.float32]
    """The search's improved policy over all actions: the target to train on."""
    results: NDArray[np.float32]
    """For the mover: 1, 0 or -1."""
    has_result: NDArray[np.bool_]
    """False in a game that reached the ply cap."""
    action_mask: NDArray[np.bool_]
    values: NDArray[np.float32]
    """What the search expected, for the mover."""
    games: NDArray[np.int64]
    """The game's number among these."""


class SelfPlay:
    """Keeps `parallel_games` under way, and takes one position from the search of each for every batch.

    Other keywords are the options of docs/mcts.md. By default the search is Gumbel's, as `train("alphazero")` has it,
    and `rule="puct"` gives that of its preset "classic".
    """

    def __init__(
        self,
        *,
        game: str = "chess",
        encoding: str = "planes",
        action_space: str = "from-to",
        simulations: int = 32,
        parallel_games: int = 256,
        opening_plies: int = 0,
        temperature_plies: int = 30,
        ply_cap: int = 400,
        chess960: bool = False,
        seed: int = 1,
        **options: object,
    ) -> None:
        self._games = _core.SelfPlay(
            _calls.text("game", game),
            _calls.text("encoding", encoding),
            _calls.text("action_space", action_space),
            _calls.whole("parallel_games", parallel_games, 1, 2**16),
            _calls.seed(seed),
            _calls.whole("simulations", simulations, 2, 10**5),
            _calls.whole("opening_plies", opening_plies, 0, 1000),
            _calls.whole("temperature_plies", temperature_plies, 0, 10**4),
            _calls.whole("ply_cap", ply_cap, 1, 10**4),
            bool(chess960),
            _calls.settings(options),
        )
        self.simulations_done = 0

    def play(self, evaluator: ArrayEvaluator, games: int) -> Samples:
        """Plays until at least this many games have ended, and returns those. The others go on in the next call.

        `evaluator(inputs)` gets an array with a row for each position, on this thread. It returns (logits, values): for
        each row a logit for every action, of which only the legal ones are read, and the mover's value from -1 to 1.
        """
        _calls.function("the evaluator", evaluator)
        wanted = _calls.whole("games", games, 1, 10**7)
        arrays, simulations = self._games.play(lambda inputs: as_arrays(evaluator(inputs)), wanted)
        self.simulations_done += simulations
        return Samples(*arrays)
