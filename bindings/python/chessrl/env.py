"""Many games in step, for reinforcement learning."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _calls, _core
from .board import Board

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]


class VectorEnv:
    """Each step makes one move in every game, for whichever side is to move, by Gymnasium's conventions.

    An action is from * squares + to, as the viewer sees the squares. The reward is for the side that moved. The step
    after a game's end ignores its action, and starts a new game. `info["action_mask"]` has the legal actions.
    """

    def __init__(
        self,
        num_envs: int,
        *,
        game: str = "chess",
        view: str = "mover",
        ply_cap: int = 200,
        opening_plies: int = 0,
        chess960: bool = False,
    ) -> None:
        self.num_envs = _calls.whole("num_envs", num_envs, 1, 2**16)
        self._env = _core.Env(
            _calls.text("game", game),
            self.num_envs,
            _calls.is_white_view(view),
            _calls.whole("ply_cap", ply_cap, 1, 10**6),
            _calls.whole("opening_plies", opening_plies, 0, 1000),
            bool(chess960),
        )
        self.observation_size, self.action_count = self._env.widths()
        self._seed = 0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        """Starts every game again. Without a seed it takes the one after the last, at first 1."""
        if options:
            raise ValueError(f"reset takes no options, and got {options!r}")
        self._seed = (self._seed + 1) % 2**64 if seed is None else _calls.whole("seed", seed, 0, _calls.MAX_SEED)
        observations, masks, *_ = self._env.reset(self._seed)
        return observations, {"action_mask": masks}

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        """Observations, rewards, terminations, truncations and info. An illegal action changes no game."""
        array = np.asarray(actions)
        if array.ndim != 1 or array.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be one whole number for each game, not {array.dtype} of shape {array.shape}"
            )
        observations, masks, rewards, terminated, truncated = self._env.step(array)
        return observations, rewards, terminated, truncated, {"action_mask": masks}

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, drawn from the seed of the last reset."""
        return self._env.random_actions()

    def board(self, index: int) -> Board:
        """A copy of one game."""
        return Board._of(self._env.game(_calls.whole("index", index, 0, self.num_envs - 1)))
