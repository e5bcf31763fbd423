"""Recorded games as batches for a training loop."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _calls, _core


class Batch(NamedTuple):
    """One row for each position. `torch.from_numpy` takes each array without a copy."""

    inputs: NDArray[np.float32]
    actions: NDArray[np.int64]
    """The moves that were played, numbered as in `VectorEnv`."""
    results: NDArray[np.float32]
    """For the mover: 1, 0 or -1."""
    has_result: NDArray[np.bool_]
    action_mask: NDArray[np.bool_] | None


class GameLoader:
    """Streams PGN or PDN files and folders, plain or compressed. Each iteration is one pass, shuffled anew.

    `shuffle` is the size of the pool that positions are drawn from, and 0 keeps their order. A bad game is skipped,
    with a warning on the logger "chessrl".
    """

    def __init__(
        self,
        files: _calls.PathLike | Iterable[_calls.PathLike],
        batch_size: int = 256,
        *,
        encoding: str = "planes",
        game: str | None = None,
        shuffle: int = 0,
        seed: int = 1,
        min_rating: int = 0,
        masks: bool = False,
    ) -> None:
        self._files = _calls.paths("files", files)
        for file in self._files:
            if file != b"-" and not os.path.exists(file):
                raise ValueError(f"there is no file {os.fsdecode(file)!r}")
        self._options = (
            "" if game is None else _calls.text("game", game),
            _calls.text("encoding", encoding),
            _calls.whole("batch_size", batch_size, 1, 2**16),
            _calls.whole("shuffle, a number of positions,", shuffle, 0, 10**7),
        )
        self._seed = _calls.whole("seed", seed, 0, _calls.MAX_SEED)
        self._min_rating = _calls.whole("min_rating", min_rating, 0, 10**4)
        self._masks = bool(masks)

    def __iter__(self) -> Iterator[Batch]:
        loader = _core.Loader(self._files, *self._options, self._seed, self._min_rating, _calls.warn)
        self._seed = (self._seed + 1) % 2**64
        while len((batch := Batch(*loader.next(self._masks))).actions):
            yield batch
