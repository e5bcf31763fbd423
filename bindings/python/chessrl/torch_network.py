"""Any model's network as a PyTorch module, written once over its graph of layers. It needs the package torch."""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn
from torch.nn import functional

from . import _calls, _core
from .board import Board, encode

ModelType = TypeVar("ModelType", bound="_Described")


class _Described(Protocol):
    """What a module needs of a `chessrl.Model`."""

    @property
    def game(self) -> str: ...
    @property
    def encoding(self) -> str: ...
    @property
    def input_encoding(self) -> str: ...
    @property
    def graph(self) -> dict[str, Any]: ...
    def weights(self) -> dict[str, NDArray[Any]]: ...
    def with_weights(self: ModelType, weights: Mapping[str, ArrayLike]) -> ModelType: ...


_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "identity": lambda x: x,
    "relu": torch.relu,
    "clipped_relu": lambda x: x.clamp(0, 1),
    "squared_clipped_relu": lambda x: x.clamp(0, 1).square(),
    "tanh": torch.tanh,
    "sigmoid": torch.sigmoid,
}
_EPSILON = 1e-5
# In chess's piece-squares, the inputs of the viewer's own king.
_OWN_KING = slice(320, 384)
# With at most this many pieces, related units use their second set of weights.
_ENDING_PIECES = 6


class _Position(NamedTuple):
    """The input of a batch, in its parts."""

    planes: Tensor
    """For a sparse encoding, [positions, views, inputs]."""
    relations: Tensor
    patterns: Tensor
    moves: Tensor
    """[positions, moves, numbers]: each move's action plus one, and its facts. Rows of zeros follow the legal moves."""


class _Layer(nn.Module):  # type: ignore[misc]
    """One layer of the graph. Its tensors have the model file's shapes.

    Boards are [positions, channels, ranks, files], and vectors for each move are [positions, width, moves].
    """

    def __init__(self, description: dict[str, Any], arrays: dict[str, Any], game: str) -> None:
        super().__init__()
        self.description = description
        self.name, self.kind = description["name"], description["type"]
        self.ranks, self.files, self.max_pieces, cells = _core.geometry(game)
        self.parts = [part for part in self._part_names() if f"{self.name}.{part}" in arrays]
        for part in self.parts:
            array = arrays[f"{self.name}.{part}"]
            tensor = torch.tensor(array if array.dtype == np.float32 else array.astype(np.int64))
            if part in ("moments", "offsets", "columns"):
                self.register_buffer(part, tensor)
            else:
                self.register_parameter(part.replace(".", "_"), nn.Parameter(tensor))
        self._add_tables(game, *torch.tensor(cells).unbind(1))

    def _part_names(self) -> list[str]:
        affine = {"squeeze_excite": ["squeeze.", "excite."], "cell_policy": ["starts.", "ends."]}.get(self.kind, [""])
        others = ["scale", "moments", "kinds", "early", "late", "offsets", "columns"]
        return [prefix + part for prefix in affine for part in ["weight", "bias"]] + others

    def _add_tables(self, game: str, ranks: Tensor, files: Tensor) -> None:
        """Indices that follow from the game, given the rank and the file of each square."""
        tables = {}
        if self.kind.endswith("policy"):
            tables["cells"] = ranks * self.files + files
            most = max(self.ranks, self.files, 8) - 1
            tables["steps"] = (2 * most + 1) * (ranks - ranks[:, None] + most) + files - files[:, None] + most
        if self.kind == "tuples":
            starts, digits = _core.tuples(game)
            tables["starts"] = torch.tensor(starts)
            tables["digits"] = torch.tensor(digits).float().reshape(-1, len(starts))
        if self.kind == "compressed":
            tables["rows"] = torch.repeat_interleave(self.offsets.diff())
        if buckets := self.description.get("king_buckets"):
            squares = torch.arange(64)
            mirrored = (squares % 8 > 3) & (len(buckets) == 32)
            entries = squares if len(buckets) == 64 else squares // 8 * 4 + torch.minimum(squares % 8, 7 - squares % 8)
            tables["bucket_of_king"] = functional.one_hot(torch.tensor(buckets)[entries]).float()
            tables["mirrored_by_king"] = mirrored.float()[:, None]
            tables["mirror"] = torch.arange(768) ^ 7
        for name, table in tables.items():
            self.register_buffer(name, table, persistent=False)

    def extra_repr(self) -> str:
        return f"{self.name}: {self.kind}"

    def tensors(self) -> dict[str, Tensor]:
        return {f"{self.name}.{part}": getattr(self, part.replace(".", "_")) for part in self.parts}

    def forward(self, position: _Position, inputs: list[Tensor], residual: Tensor | None) -> Tensor:
        if self.kind in ("add", "multiply", "concat") and any(x.dim() == 3 for x in inputs):
            inputs = [x if x.dim() == 3 else x[..., None].expand(-1, -1, position.moves.shape[1]) for x in inputs]
        y = getattr(self, f"_{self.kind}")(position, *inputs)
        return _ACTIVATIONS[self.description.get("activation", "identity")](y if residual is None else y + residual)

    def _affine(self, x: Tensor, prefix: str = "") -> Tensor:
        y = x @ getattr(self, f"{prefix}weight")
        return y + getattr(self, f"{prefix}bias") if hasattr(self, f"{prefix}bias") else y

    def _sparse(self, _: _Position, x: Tensor) -> Tensor:
        if self.description.get("king_buckets"):
            king = x[..., _OWN_KING]
            x = x + king @ self.mirrored_by_king * (x[..., self.mirror] - x)
            x = ((king @ self.bucket_of_king)[..., None] * x[..., None, :]).flatten(2)
        return self._affine(x).flatten(1)

    def _compressed(self, _: _Position, x: Tensor) -> Tensor:
        x = x.flatten(1)
        matrix = self.weight.new_zeros(x.shape[1], len(self.bias)).index_put((self.columns, self.rows), self.weight)
        return x @ matrix + self.bias

    def _dense(self, position: _Position, x: Tensor) -> Tensor:
        if x.dim() == 3:
            return self._affine(x.transpose(1, 2)).transpose(1, 2)
        y = self._affine(_flat(x))
        buckets = self.description["buckets"]
        if buckets == 1:
            return y
        pieces = position.planes[:, 0].sum(1, keepdim=True)
        chosen = ((pieces - 2) / -(-self.max_pieces // buckets)).floor().clamp(0, buckets - 1)
        is_chosen = chosen == torch.arange(buckets, device=y.device)
        return (y.reshape(-1, buckets, self.description["outputs"]) * is_chosen[..., None]).sum(1)

    def _conv(self, _: _Position, x: Tensor) -> Tensor:
        normalised = self.description["norm"] == "batch"
        y = functional.conv2d(
            x, self.weight.permute(3, 2, 0, 1), None if normalised else self.bias, padding=self.description["size"] // 2
        )
        return self._batch_norm(_, y) if normalised else y

    def _batch_norm(self, _: _Position, x: Tensor) -> Tensor:
        means, variances = self.moments[0], self.moments[1]
        return functional.batch_norm(x, means, variances, self.scale, self.bias, self.training, eps=_EPSILON)

    def _layer_norm(self, _: _Position, x: Tensor) -> Tensor:
        last = x.dim() - 1
        return functional.layer_norm(x.transpose(1, last), self.scale.shape, self.scale, self.bias, _EPSILON).transpose(
            1, last
        )

    def _add(self, _: _Position, *inputs: Tensor) -> Tensor:
        return sum(factor * x for factor, x in zip(self.description["factors"], inputs, strict=True))

    def _multiply(self, _: _Position, a: Tensor, b: Tensor) -> Tensor:
        return a * b

    def _concat(self, _: _Position, *inputs: Tensor) -> Tensor:
        return torch.cat(inputs, 1)

    def _slice(self, _: _Position, x: Tensor) -> Tensor:
        return x.narrow(1, self.description["first"], self.description["outputs"])

    def _pool(self, _: _Position, x: Tensor) -> Tensor:
        return x.mean((2, 3))

    def _squeeze_excite(self, _: _Position, x: Tensor) -> Tensor:
        gates = self._affine(self._affine(x.mean((2, 3)), "squeeze_").relu(), "excite_").sigmoid()
        return x * gates[:, :, None, None]

    def _activation(self, _: _Position, x: Tensor) -> Tensor:
        return x

    def _relations(self, position: _Position, _: Tensor) -> Tensor:
        by_side, phase = position.relations[:, :-1].chunk(2, 1), position.relations[:, -1:]
        counts = torch.cat([of_side[:, : len(self.early) // 2] for of_side in by_side], 1)  # without the finer ones
        return phase * (counts @ self.early) + (1 - phase) * (counts @ self.late)

    def _related(self, position: _Position, _: Tensor) -> Tensor:
        mover, other = position.relations[:, :-1].chunk(2, 1)
        is_ending = position.planes[:, 0].sum(1, keepdim=True) <= _ENDING_PIECES
        sets = [self._affine(torch.cat(view, 1)).chunk(2, 1) for view in [(mover, other), (other, mover)]]
        return torch.cat([torch.where(is_ending, for_endings, usual) for usual, for_endings in sets], 1)

    def _patterns(self, position: _Position, _: Tensor) -> Tensor:
        rows = self.weight[(position.patterns.abs() - 1).clamp(min=0).long()]
        early, late = (position.patterns.sign()[..., None] * rows).sum(1).chunk(2, 1)
        return position.relations[:, -1:] * (early - late) + late

    def _tuples(self, position: _Position, _: Tensor) -> Tensor:
        pieces, phases = position.planes[:, 0], self.weight.shape[1]
        by_phase = self.weight[(pieces @ self.digits).round().long() + self.starts].sum(1)
        place = (pieces.sum(1, keepdim=True) * (phases - 1) * 256 / self.max_pieces).floor() / 256
        shares = (1 - (place - torch.arange(phases, device=place.device)).abs()).clamp(min=0)
        return (by_phase * shares).sum(1, keepdim=True)

    def _moves(self, position: _Position, _: Tensor) -> Tensor:
        rows = (functional.embedding(fact, self.weight) for fact in position.moves[..., 1:].long().unbind(2))
        return sum(rows, self.bias).transpose(1, 2)

    def _value(self, _: _Position, x: Tensor) -> Tensor:
        return (x if self.description["form"] == "tanh" else x / 2).reshape(-1).tanh()

    def _square_policy(self, position: _Position, starts: Tensor, ends: Tensor, scores: Tensor | None = None) -> Tensor:
        starts, ends = _flat(starts), _flat(ends)
        if position.planes.dim() == 4:
            starts, ends = starts[:, self.cells], ends[:, self.cells]
        logits = (starts[:, :, None] + ends[:, None, :]).flatten(1)
        if scores is None:
            return logits
        # The rows that hold no move go to a spare first column.
        by_action = torch.zeros_like(functional.pad(logits, (1, 0)))
        return logits + by_action.scatter(1, position.moves[..., 0].long(), scores[:, 0])[:, 1:]

    def _cell_policy(self, _: _Position, x: Tensor) -> Tensor:
        by_square = x.flatten(2).transpose(1, 2)[:, self.cells]
        starts = by_square @ self.starts_weight[0, 0] + self.starts_bias
        ends = by_square @ self.ends_weight[0, 0] + self.ends_bias
        by_step = torch.einsum("ftc,btc->bft", self.kinds[self.steps], ends)
        return (starts @ ends.transpose(1, 2) + by_step).flatten(1)


def _flat(x: Tensor) -> Tensor:
    """The library lays a board out with its channels last."""
    return x.permute(0, 2, 3, 1).flatten(1) if x.dim() == 4 else x


class TorchNetwork(nn.Module, Generic[ModelType]):  # type: ignore[misc]
    """Takes what `encode(boards, network.encoding)` gives, and returns the values, or (logits, values) with a policy.

    A value is from -1 to 1, for the encoding's viewer. There is a logit for each "from-to" action, legal or not. The
    module starts in evaluation mode, so call `train()` if its batch normalisations are to follow your data.
    """

    def __init__(self, model: ModelType) -> None:
        super().__init__()
        graph = model.graph
        self.encoding, self.game = model.input_encoding, model.game
        self.layers = nn.ModuleList(_Layer(layer, model.weights(), model.game) for layer in graph["layers"])
        self.has_policy = any(layer.kind.endswith("policy") for layer in self.layers)
        self._model = model
        self._views = graph["views"]
        self._view_size = encode(Board(game=model.game), model.encoding).size
        self._start = encode(Board(game=model.game), self.encoding)
        without_moves = self.encoding.removesuffix("+moves")
        self._moves_start = encode(Board(game=model.game), without_moves).size
        self._patterns_start = encode(Board(game=model.game), without_moves.removesuffix("+patterns")).size
        self.eval()

    def forward(self, inputs: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        if not torch.jit.is_tracing() and inputs.shape[1:] != self._start.shape:
            raise ValueError(f"the inputs must be rows of {self._start.shape} in {self.encoding}, not {inputs.shape}")
        size = self._views * self._view_size
        planes = inputs if inputs.dim() == 4 else inputs[:, :size].reshape(-1, self._views, self._view_size)
        patterns = inputs[:, self._patterns_start : self._moves_start]
        position = _Position(planes, inputs[:, size : self._patterns_start], patterns, self._moves(inputs))
        outputs, heads = {"input": planes}, {}
        for layer in self.layers:
            sources = [outputs[name] for name in layer.description["inputs"]]
            outputs[layer.name] = layer(position, sources, outputs.get(layer.description.get("add", "")))
            heads[layer.kind.rpartition("_")[2]] = outputs[layer.name]
        return (heads["policy"], heads["value"]) if self.has_policy else heads["value"]

    def _moves(self, inputs: Tensor) -> Tensor:
        width = (self._start.size - self._moves_start) // _core.listed_moves
        if width == 0:
            return inputs[:, :0]
        table = inputs[:, self._moves_start :].reshape(-1, _core.listed_moves, width)
        return table[:, : (table[..., 0].sum(0) > 0).sum().clamp(min=1)]  # without the rows that no position uses

    def tensors(self) -> dict[str, Tensor]:
        """Its parameters and statistics, under their names in the model file."""
        return {name: tensor for layer in self.layers for name, tensor in layer.tensors().items()}

    def to_model(self) -> ModelType:
        """A model with this module's weights, which plays in the library as the first one did."""
        return self._model.with_weights({name: t.detach().cpu().double().numpy() for name, t in self.tensors().items()})

    def export_onnx(self, path: _calls.PathLike) -> None:
        """Writes a new file, whose input is "inputs" and whose outputs are "values" and perhaps "logits"."""
        outputs = ["logits", "values"] if self.has_policy else ["values"]
        example = torch.from_numpy(np.stack([self._start] * 2)).to(next(self.parameters()))
        axes = {name: {0: "positions"} for name in ["inputs", *outputs]}
        contents = io.BytesIO()
        torch.onnx.export(
            self, (example,), contents, input_names=["inputs"], output_names=outputs, dynamic_axes=axes, dynamo=False
        )
        _core.write_new_file(_calls.path("the file", path), contents.getvalue())
