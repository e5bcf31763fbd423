"""One step of `td` or `alphazero`, as parts that a function of yours calls. `train(step=...)` takes that function.

Every value and target is an expected result for the side that is to move, from -1 for a loss to 1 for a win.
"""

import io
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core


class PlayedGames(NamedTuple):
    """The games that have ended in a step. Most arrays have an entry for each of their searched plies."""

    starts: NDArray[np.int64]
    """Game g has the plies from starts[g] up to starts[g + 1]."""
    results: NDArray[np.float64]
    """For each game, for the mover of its first searched ply. NaN where it was cut off or adjudicated."""
    values: NDArray[np.float64]
    """The search's."""
    kept: NDArray[np.bool_]
    """Whether the learner would learn from the position."""
    leaf_plies: NDArray[np.uint8]
    """With leaves: the length of the best line."""
    leaf_kept: NDArray[np.bool_]
    """With leaves: whether a network can learn from the position at its end."""
    policies: NDArray[np.float32]
    """From alphazero: the search's policies, one after another."""
    policy_starts: NDArray[np.int64]

    @property
    def games(self) -> NDArray[np.int64]:
        """The number of each ply's game."""
        return np.repeat(np.arange(len(self.results)), np.diff(self.starts))

    @property
    def plies(self) -> NDArray[np.int64]:
        """The searched plies before each in its game."""
        return np.arange(len(self.values)) - self.starts[self.games]

    @property
    def outcomes(self) -> NDArray[np.float64]:
        """The game's result for each ply's mover."""
        return self.results[self.games] * (1 - 2 * (self.plies % 2))


class Outputs(NamedTuple):
    """What the network under training says of a batch, and the batch's targets. A loss gets them as tensors."""

    logits: Any
    """Of the chance to win. The value is tanh(logits / 2)."""
    log_policies: Any
    """From alphazero: for the legal moves of each sample that has a policy target, one sample after another."""
    targets: Any
    weights: Any
    policy_targets: Any
    policy_sizes: Any
    """The number of moves of each sample in those two, which may be 0."""


def _vector(name: str, values: ArrayLike, kinds: str = "fiub") -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim != 1 or (array.size > 0 and array.dtype.kind not in kinds):
        raise ValueError(f"{name} must be an array of one dimension, and not {array.dtype} of shape {array.shape}")
    return array


def _optional(name: str, values: ArrayLike | None) -> NDArray[Any] | None:
    return None if values is None else _vector(name, values)


class TrainingStep:
    """A step that is under way. Nothing of it reaches the run unless your function returns."""

    def __init__(self, lent: _core.Step) -> None:
        self._lent = lent
        number, updates, batch_size, oldest, newest, seed = lent.facts()
        self.number = number
        """The steps before this one."""
        self.updates = updates
        """The updates that the learner would make in it."""
        self.batch_size = batch_size
        self.replay = range(oldest, newest)
        """The numbers of the samples in the replay buffer. They count from the run's start."""
        self.random = np.random.default_rng(seed)
        """It follows from the run's seed and the step, so the run can be repeated."""
        self.state: dict[str, NDArray[Any]] = {name: np.load(io.BytesIO(raw)) for name, raw in lent.state().items()}
        """Arrays of yours that later steps need. The checkpoint keeps them."""

    def draw(self) -> NDArray[np.int64]:
        """The numbers of the learner's own next batch, drawn evenly."""
        return self._lent.draw().astype(np.int64)

    def outputs(self, samples: ArrayLike, weights: ArrayLike | None = None) -> Outputs:
        return Outputs(*self._lent.outputs(_vector("samples", samples, "iu"), _optional("weights", weights)))

    def update(
        self, samples: ArrayLike, weights: ArrayLike | None = None, loss: Callable[[Outputs], Any] | None = None
    ) -> float:
        """One step of the optimizer. Returns the mean loss before it.

        `weights` take the place of those that the samples were added with. `loss` takes the place of the learner's own:
        it gets the `Outputs` as PyTorch tensors, and returns the mean over the batch.
        """
        numbers = _vector("samples", samples, "iu")
        if loss is None:
            return self._lent.update(numbers, _optional("weights", weights))
        import torch

        *floats, sizes = self.outputs(numbers, weights)
        tensors = Outputs._make(map(torch.from_numpy, [*floats, sizes.astype(np.int64)]))
        heads = [tensors.logits.requires_grad_(), tensors.log_policies.requires_grad_()]
        mean = loss(tensors)
        if not isinstance(mean, torch.Tensor) or mean.numel() != 1 or not mean.requires_grad:
            raise ValueError("loss must return one number, as a tensor that follows from the logits or the policies")
        logits, policies = torch.autograd.grad(mean, heads, materialize_grads=True)
        self._lent.update_along(numbers, logits.numpy(), policies.numpy(), mean.item())
        return float(mean.item())

    def play(self, leaves: bool = False) -> PlayedGames:
        """Plays the step's games with the weights so far. `td` can also keep the ends of its best lines."""
        starts, results, values, kept, leaf_plies, leaf_kept, policies, policy_starts = self._lent.play(bool(leaves))
        starts, policy_starts = starts.astype(np.int64), policy_starts.astype(np.int64)
        return PlayedGames(starts, results, values, kept == 1, leaf_plies, leaf_kept == 1, policies, policy_starts)

    def boards(self, leaves: bool = False) -> NDArray[np.int8]:
        """A row for each ply, or for its leaf, with the squares as its mover sees them.

        A square is 0, or its piece's kind from 1, which is negative for the other side.
        """
        return self._lent.squares(bool(leaves))

    def targets(self) -> NDArray[np.float64]:
        """The learner's own target for each ply."""
        return self._lent.targets()

    def add(
        self,
        targets: ArrayLike,
        *,
        weights: ArrayLike | None = None,
        kept: ArrayLike | None = None,
        policies: ArrayLike | None = None,
        at_leaves: bool = False,
    ) -> range:
        """Gives a target for each ply, which the replay buffer gets when the step ends. Returns the samples' numbers.

        With `at_leaves`, the positions to learn are the leaves, and the targets are still for the movers at the roots.
        """
        flags = None if kept is None else _vector("kept", kept, "b")
        given = _optional("weights", weights), _optional("policies", policies)
        count = self._lent.add(_vector("targets", targets), flags, *given, bool(at_leaves))
        return range(self.replay.stop, self.replay.stop + count)

    def _keep_state(self) -> None:
        raw = {}
        for name, array in self.state.items():
            np.save(file := io.BytesIO(), array, allow_pickle=False)
            raw[str(name)] = file.getvalue()
        self._lent.set_state(raw)


def stock_step(step: TrainingStep) -> None:
    """The learner's own step, to start yours from."""
    for _ in range(step.updates):
        step.update(step.draw())
    step.play()
    step.add(step.targets())
