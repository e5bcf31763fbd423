"""A dataset for PyTorch's DataLoader. It needs the package torch."""

from collections.abc import Iterable, Iterator
from typing import Any

import torch

from . import _calls
from .games import GameLoader


class GameDataset(torch.utils.data.IterableDataset):  # type: ignore[misc]
    """Takes the arguments of `GameLoader`, and gives each worker its own share of the games.

    An item is a whole batch, so give the DataLoader `batch_size=None`. It is a dict of tensors under the names that
    `Batch` has, with the list "fens" too if `fens` is true.
    """

    def __init__(
        self,
        files: _calls.PathLike | Iterable[_calls.PathLike],
        batch_size: int = 256,
        *,
        fens: bool = False,
        **options: Any,
    ) -> None:
        self._loader = GameLoader(files, batch_size, **options)
        self._fens = bool(fens)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        worker = torch.utils.data.get_worker_info()
        for batch in self._loader.share(worker.id, worker.num_workers) if worker else self._loader:
            arrays = batch._asdict() | {name: getattr(batch, name) for name in ["games", "plies", "ratings", "scores"]}
            tensors = {name: torch.from_numpy(array) for name, array in arrays.items() if array is not None}
            yield tensors | ({"fens": batch.fens} if self._fens else {})
