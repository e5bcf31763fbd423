"""Many games in step, for reinforcement learning."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _calls, _core
from .board import Board, games_of

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]


def _info(masks: Flags, movers: NDArray[np.int8], winners: NDArray[np.int8]) -> dict[str, Any]:
    return {"action_mask": masks, "to_move": movers, "winner": winners}


class VectorEnv:
    """Each step makes one move in every game, for whichever side is to move, by Gymnasium's conventions.

    Observations are in `encoding`, by default the "board-state" from `view`. The reward is for the side that moved.
    The step after a game's end ignores its action, and starts a new game. `info` has the legal actions as
    "action_mask", and "to_move" and "winner", where 0 is White, 1 is Black and -1 is nobody. A copy or a pickle goes on
    exactly as the original would.
    """

    def __init__(
        self,
        num_envs: int,
        *,
        game: str = "chess",
        view: str = "mover",
        encoding: str | None = None,
        action_space: str = "from-to",
        ply_cap: int = 200,
        opening_plies: int = 0,
        chess960: bool = False,
    ) -> None:
        if _calls.is_white_view(view) and encoding is not None:
            raise ValueError("an encoding has a view of its own, so give only one of the two")
        self.num_envs = _calls.whole("num_envs", num_envs, 1, 2**16)
        self.game = _calls.text("game", game)
        usual = "board-state-white" if view == "white" else "board-state"
        self.encoding = usual if encoding is None else _calls.text("encoding", encoding)
        self._arguments = (
            self.game,
            self.num_envs,
            self.encoding,
            _calls.text("action_space", action_space),
            _calls.whole("ply_cap", ply_cap, 1, 10**6),
            _calls.whole("opening_plies", opening_plies, 0, 1000),
            bool(chess960),
        )
        self._env = _core.Env(*self._arguments)
        self.observation_shape = tuple(self._env.observation_shape())
        self.observation_size = math.prod(self.observation_shape)
        self.action_count = self._env.action_count()
        self._has_been_reset = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        """Starts every game again. Without a seed, each game's random numbers go on; at first the seed is 1.

        `options` may have a "reset_mask", which is true for the games to start again, and "boards" to start from. Those
        are boards or FENs: one for each game that starts, or a dict by the games' numbers, which starts only those.
        """
        if seed is None and not self._has_been_reset:
            seed = 1
        chosen = self._chosen_games({} if options is None else options)
        started = self._env.reset(None if seed is None else _calls.seed(seed), chosen)
        self._has_been_reset = True
        return started[0], _info(*started[4:])

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        """Observations, rewards, terminations, truncations and info. An illegal action changes no game."""
        array = np.asarray(actions)
        if array.ndim != 1 or array.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be one whole number for each game, not {array.dtype} of shape {array.shape}"
            )
        observations, rewards, terminated, truncated, masks, movers, winners = self._env.step(array)
        return observations, rewards, terminated, truncated, _info(masks, movers, winners)

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, drawn from the seed of the last reset."""
        return self._env.random_actions()

    def board(self, index: int) -> Board:
        """A copy of one game."""
        return Board._of(self._env.game(self._index(index)))

    def _index(self, index: object) -> int:
        return _calls.whole("index", index, 0, self.num_envs - 1)

    def _chosen_games(self, options: Mapping[str, Any]) -> dict[int, _core.Game | None]:
        if not isinstance(options, Mapping) or set(options) - {"reset_mask", "boards"}:
            raise ValueError(f"the options of reset are a dict of reset_mask and boards, not {options!r}")
        mask, boards = options.get("reset_mask"), options.get("boards")
        if mask is not None and (np.shape(mask) != (self.num_envs,) or np.asarray(mask).dtype != bool):
            raise ValueError(f"reset_mask must be {self.num_envs} booleans")
        indices = list(range(self.num_envs)) if mask is None else np.flatnonzero(mask).tolist()
        if boards is None:
            return dict.fromkeys(indices)
        if isinstance(boards, Board | str):
            boards = [boards] * len(indices)
        if not isinstance(boards, Mapping):
            if not isinstance(boards, list | tuple) or len(boards) != len(indices):
                raise ValueError(f"boards must be a list of {len(indices)}, one for each game that starts")
            boards = dict(zip(indices, boards, strict=True))
        elif mask is not None:
            raise ValueError("a dict of boards says which games start, so it takes no reset_mask")
        chess960 = self._arguments[-1]
        games = games_of(
            Board(b, game=self.game, chess960=chess960) if isinstance(b, str) else b for b in boards.values()
        )
        return dict(zip(map(self._index, boards), games, strict=True))

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_env": ([self.board(i) for i in range(self.num_envs)], self._env.streams())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        boards, streams = state["_env"]
        self._env = _core.Env(*self._arguments)
        self._env.restore(games_of(boards), streams)
