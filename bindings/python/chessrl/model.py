"""Model files, their networks and their weights."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _calls, _core
from .board import Board, games_of

if TYPE_CHECKING:
    from .torch_network import TorchNetwork


class Model:
    """A trained network. It never changes, and any number of threads may use it."""

    __slots__ = ("_graph", "_model", "_network")

    def __init__(self, source: _calls.PathLike = "builtin:default") -> None:
        """Loads a model file, a run folder, "latest", or the bundled "default"."""
        self._model = _core.Model(_calls.path("the model", source))
        self._network = _core.Network(self._model)
        self._graph = ""

    @staticmethod
    def _of(core: _core.Model) -> Model:
        model = Model.__new__(Model)
        model._model, model._network, model._graph = core, _core.Network(core), ""
        return model

    @staticmethod
    def from_bytes(contents: bytes) -> Model:
        if not isinstance(contents, bytes | bytearray | memoryview):
            raise ValueError(f"a model's contents must be bytes, not {type(contents).__name__}")
        return Model._of(_core.Model.read(bytes(contents)))

    @property
    def game(self) -> str:
        return self._model.game

    @property
    def architecture(self) -> str:
        return self._model.architecture

    @property
    def encoding(self) -> str:
        """Its name, as `encode` takes it."""
        return self._model.encoding

    @property
    def input_encoding(self) -> str:
        """The name under which `encode` gives all that the network reads, such as "piece-squares+opponent"."""
        graph = self.graph
        types = {layer["type"] for layer in graph["layers"]}
        parts = {
            "+opponent": graph["views"] == 2,
            "+relations": bool(types & {"relations", "related", "patterns"}),
            "+patterns": "patterns" in types,
            "+moves": "moves" in types,
        }
        return self.encoding + "".join(part for part, is_read in parts.items() if is_read)

    @property
    def graph(self) -> dict[str, Any]:
        """Its layers, in the format of docs/networks.md."""
        self._graph = self._graph or self._model.graph()
        return dict(json.loads(self._graph))

    @property
    def recipe(self) -> dict[str, Any]:
        """The learner, settings and steps that made it."""
        return dict(json.loads(self._model.recipe))

    @overload
    def evaluate(self, boards: Board) -> float: ...
    @overload
    def evaluate(self, boards: Iterable[Board]) -> NDArray[np.float32]: ...
    def evaluate(self, boards: Board | Iterable[Board]) -> float | NDArray[np.float32]:
        """The mover's expected result, from -1 to 1, by the network alone."""
        if isinstance(boards, Board):
            return float(self.evaluate([boards])[0])
        return self._network.values(self.game, games_of(boards))

    def evaluate_pieces(self, boards: Iterable[tuple[Sequence[Sequence[int]], int]]) -> NDArray[np.float32]:
        """The same for boards that are each a list of pieces and the mover. This also serves a game of your own.

        A piece is (colour, kind, square), in the game's numbers. The side that moves first is colour 0.
        """
        try:
            return self._network.values_of_pieces(list(boards))
        except TypeError:
            raise ValueError("each board must be (pieces, mover), and each piece (colour, kind, square)") from None

    @overload
    def policy(self, board: Board) -> NDArray[np.float32]: ...
    @overload
    def policy(self, board: Iterable[Board]) -> list[NDArray[np.float32]]: ...
    def policy(self, board: Board | Iterable[Board]) -> NDArray[np.float32] | list[NDArray[np.float32]]:
        """The probability of each of the board's legal moves, if the model has a policy; for several boards, a list."""
        if isinstance(board, Board):
            return self.policy([board])[0]
        return self._network.policies(self.game, games_of(board))

    def to_torch(self) -> TorchNetwork[Model]:
        """The network as a PyTorch module. Its `to_model()` brings trained weights back."""
        from .torch_network import TorchNetwork

        return TorchNetwork(self)

    def export_onnx(self, path: _calls.PathLike) -> None:
        """Writes the module of `to_torch` as ONNX, to a new file. It needs the packages torch and onnx."""
        self.to_torch().export_onnx(path)

    def weights(self) -> dict[str, NDArray[Any]]:
        """Read-only views of its tensors, by name."""
        return self._model.weights()

    def with_weights(self, weights: Mapping[str, ArrayLike]) -> Model:
        """A model like this one with some or all tensors replaced, and with no recipe. Layers may change size."""
        if not isinstance(weights, Mapping):
            raise ValueError(f"weights must map names to arrays, not be {type(weights).__name__}")
        arrays = {_calls.text("a tensor's name", name): np.asarray(values) for name, values in weights.items()}
        for name, array in arrays.items():
            if array.dtype.kind not in "fiu":
                raise ValueError(f"the tensor {name!r} must hold real numbers, not {array.dtype}")
        return Model._of(self._model.with_weights(arrays))

    def save(self, path: _calls.PathLike) -> None:
        self._model.save(_calls.path("the file", path))

    def __bytes__(self) -> bytes:
        return self._model.bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_bytes, (bytes(self),)

    def __repr__(self) -> str:
        return f"<chessrl.Model: {self.architecture} for {self.game}>"
