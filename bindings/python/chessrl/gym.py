"""Environments for Gymnasium, which this module needs.

Importing it registers chessrl/Chess-v0, chessrl/Draughts-v0, chessrl/International-v0 and chessrl/ConnectFour-v0.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces, vector
from numpy.typing import ArrayLike, NDArray

from . import _calls, _single
from .board import Board
from .env import Flags, Floats, VectorEnv
from .players import Player, PlayerLike


class GymEnv(VectorEnv, vector.VectorEnv):  # type: ignore[misc]
    """`chessrl.VectorEnv` as one of Gymnasium's own, for its wrappers. It takes the same arguments."""

    def __init__(self, num_envs: int, **options: Any) -> None:
        super().__init__(num_envs, **options)
        self.metadata = {"autoreset_mode": vector.AutoresetMode.NEXT_STEP}
        self.single_observation_space = _single.observation_space(self)
        self.single_action_space = spaces.Discrete(self.action_count)
        self.observation_space = vector.utils.batch_space(self.single_observation_space, self.num_envs)
        self.action_space = vector.utils.batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        observations, info = super().reset(seed=seed, options=options)
        vector.VectorEnv.reset(self, seed=None if seed is None else int(seed))
        return observations, self._with_masks(info)

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        observations, rewards, terminated, truncated, info = super().step(actions)
        return observations, rewards, terminated, truncated, self._with_masks(info)

    def _with_masks(self, info: dict[str, Any]) -> dict[str, Any]:
        """Gymnasium's wrappers read `info["_key"]` to see which games have a "key". Here every game has each."""
        return info | {f"_{key}": np.ones(self.num_envs, bool) for key in info}


class OpponentEnv(gymnasium.Env):  # type: ignore[misc]
    """One game against a player. A step is your move and its reply, and the reward is 1, 0 or -1 at the end.

    `color` is your side: "white", "black", or "random" for each game. `opponent_nodes` limits an opponent that
    searches. Other keywords are those of `VectorEnv`. `info["action_mask"]` has the legal actions, and an illegal one
    loses the game. The options of `reset` may have a "board" to start from.
    """

    metadata = {"render_modes": _single.RENDER_MODES, "render_fps": 2}

    def __init__(
        self,
        opponent: PlayerLike = "random",
        *,
        color: str = "random",
        opponent_nodes: int = 200,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if color not in ("white", "black", "random"):
            raise ValueError(f"color must be white, black or random, not {color!r}")
        self._game = _single.SingleGame(options)
        self._opponent = Player(opponent)
        self._opponent._player.check(self._game.env.game)
        self._nodes = _calls.whole("opponent_nodes", opponent_nodes, 1, 10**15)
        self._color, self._player = color, 0
        self.render_mode = _single.checked_render_mode(render_mode)
        self.observation_space = _single.observation_space(self._game.env)
        self.action_space = spaces.Discrete(self._game.env.action_count)

    @property
    def board(self) -> Board:
        """A copy of the game."""
        return self._game.env.board(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that MaskablePPO looks for."""
        return self._game.mask.astype(bool)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        if unknown := set(options or {}) - {"board"}:
            raise ValueError(f"the only option of reset is board, not {unknown.pop()!r}")
        board = (options or {}).get("board")
        # After a random opening, the opponent's first move may end the game before you have one.
        for _ in range(100):
            self._game.start(self._new_seed(), board)
            fixed = {"white": 0, "black": 1, "random": None if board is None else self._game.to_move}[self._color]
            self._player = int(self.np_random.integers(2)) if fixed is None else fixed
            self._let_opponent_move()
            if not (self._game.terminated or self._game.truncated):
                return self._observed()
        raise ValueError("the game ends before your first move")

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        self._game.play(int(action))
        self._let_opponent_move()
        observation, info = self._observed()
        return observation, self._game.reward(self._player), self._game.terminated, self._game.truncated, info

    def render(self) -> str | None:
        return self._game.render(self.render_mode)

    def _new_seed(self) -> int:
        return int(self.np_random.integers(2**63))

    def _let_opponent_move(self) -> None:
        game = self._game
        if game.to_move != self._player and not (game.terminated or game.truncated):
            game.play_move(self._opponent.choose(self.board, nodes=self._nodes, seed=self._new_seed()).move)

    def _observed(self) -> tuple[Floats, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        game = self._game
        info = {"action_mask": game.mask.copy(), "player": self._player, "winner": game.winner}
        return game.observation.copy(), info | {"illegal_action": game.was_illegal}


for _name, _game in [
    ("Chess", "chess"),
    ("Draughts", "draughts"),
    ("International", "international"),
    ("ConnectFour", "connect-four"),
]:
    gymnasium.register(f"chessrl/{_name}-v0", "chessrl.gym:OpponentEnv", kwargs={"game": _game})
