"""Recorded games and scored positions as batches for a training loop."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _calls, _core


class _Arrays(NamedTuple):
    inputs: NDArray[np.float32]
    actions: NDArray[np.int64]
    """The moves that were played, numbered as in `VectorEnv`, or -1 where the file has none."""
    results: NDArray[np.float32]
    """For the mover: 1, 0 or -1."""
    has_result: NDArray[np.bool_]
    action_mask: NDArray[np.bool_] | None


class Batch(_Arrays):
    """One row for each position. `torch.from_numpy` takes each array without a copy.

    It unpacks as inputs, actions, results, has_result and action_mask. Its other attributes say where each position
    came from.
    """

    games: NDArray[np.int64]
    """The game's number in the files, from 0."""
    plies: NDArray[np.int64]
    """The plies before the position, by its move number, or -1 where the file does not say."""
    ratings: NDArray[np.int64]
    """White's and Black's, or 0."""
    scores: NDArray[np.float32]
    """In centipawns for the mover, or NaN where the position has no score."""
    _positions: _core.Positions

    @cached_property
    def fens(self) -> list[str]:
        return self._positions.fens()

    def __getstate__(self) -> dict[str, Any]:
        state = dict(self.__dict__)
        if state.pop("_positions", None) is not None:
            state["fens"] = self.fens
        return state


def worker_of_data_loader() -> Any:
    """PyTorch's description of this process, if it is a worker of a DataLoader."""
    data = sys.modules.get("torch.utils.data")
    return data.get_worker_info() if data else None


class GameLoader:
    """Streams PGN or PDN files and folders, plain or compressed. Each iteration is one pass, shuffled anew.

    `shuffle` is the size of the pool that positions are drawn from, and 0 keeps their order. A bad game is skipped,
    with a warning on the logger "chessrl". Files of scored positions are known by their endings; give `scored=True` for
    a folder of them, or for the scores in PGN. `format` and `view` are as `--format` and `--view` of `chessrl data`.
    """

    def __init__(
        self,
        files: _calls.PathLike | Iterable[_calls.PathLike],
        batch_size: int = 256,
        *,
        encoding: str = "planes",
        action_space: str = "from-to",
        game: str | None = None,
        shuffle: int = 0,
        seed: int = 1,
        min_rating: int = 0,
        masks: bool = False,
        scored: bool = False,
        format: str = "auto",
        view: str = "auto",
    ) -> None:
        self._files = _calls.paths("files", files)
        for file in self._files:
            if file != b"-" and not os.path.exists(file):
                raise ValueError(f"there is no file {os.fsdecode(file)!r}")
        self._options = (
            "" if game is None else _calls.text("game", game),
            _calls.text("encoding", encoding),
            _calls.text("action_space", action_space),
            _calls.whole("batch_size", batch_size, 1, 2**16),
            _calls.whole("shuffle, a number of positions,", shuffle, 0, 10**7),
            _calls.whole("min_rating", min_rating, 0, 10**4),
            bool(scored),
            _calls.text("format", format),
            _calls.text("view", view),
        )
        self._seed = _calls.seed(seed)
        self._masks = bool(masks)
        self._passes = 0

    def __iter__(self) -> Iterator[Batch]:
        return self.share(0, 1)

    def share(self, index: int, count: int) -> Iterator[Batch]:
        """One pass over every `count`th game, from game number `index` on. The shares together are all the games."""
        count = _calls.whole("count", count, 1, 10**6)
        index = _calls.whole("index", index, 0, count - 1)
        # A DataLoader copies the loader into new workers for each epoch, so there only their seed tells epochs apart.
        worker = worker_of_data_loader()
        stream = (self._seed, self._passes, worker.seed % 2**64 if worker else 0)
        self._passes += 1
        loader = _core.Loader(self._files, *self._options, stream, index, count, _calls.warn)
        while True:
            arrays, positions, games, plies, ratings, scores = loader.next(self._masks)
            if not len(games):
                return
            batch = Batch(*arrays)
            batch._positions, batch.games, batch.plies = positions, games, plies
            batch.ratings, batch.scores = ratings, scores
            yield batch
