"""What the environments of one game share."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .board import Board
from .env import Floats, VectorEnv

RENDER_MODES = ["ansi", "human"]


def observation_space(env: VectorEnv) -> spaces.Box:
    """Relations and patterns are numbers of either sign, and planes hold move counters divided by 100."""
    most = 2**15 if env.encoding.endswith("+patterns") else 256
    low, high = (-most, most) if "+relations" in env.encoding else (0, 2 if "planes" in env.encoding else 1)
    return spaces.Box(low, high, env.observation_shape, np.float32)


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode must be ansi or human, not {mode!r}")
    return mode


class SingleGame:
    """One game of a `VectorEnv`, in which an illegal action loses, as the ecosystem's checkers expect."""

    terminated: bool
    truncated: bool
    to_move: int
    winner: int

    def __init__(self, options: dict[str, Any]) -> None:
        self.env = VectorEnv(1, **options)
        self.start(None)

    def start(self, seed: int | None, board: Board | str | None = None) -> None:
        observations, info = self.env.reset(seed=seed, options={"boards": board})
        self._follow((observations, None, [False], [False], info["action_mask"], info["to_move"], info["winner"]))
        self.was_illegal = False

    def play(self, action: int) -> None:
        if self.terminated or self.truncated:
            raise ValueError("the game is over; call reset")
        if not (0 <= action < len(self.mask) and self.mask[action]):
            self.terminated = self.was_illegal = True
            self.winner = 1 - self.to_move
            return
        self._follow(self.env._env.step(np.array([action])))

    def play_move(self, move: str) -> None:
        """Plays any legal move, even one that has no action of its own."""
        self._follow(self.env._env.step_choices([self.env.board(0).legal_moves.index(move)]))

    def reward(self, player: int) -> float:
        return 0.0 if self.winner < 0 else 1.0 if self.winner == player else -1.0

    def render(self, mode: str | None) -> str | None:
        diagram = str(self.env.board(0))
        if mode == "human":
            print(diagram)
        return diagram if mode == "ansi" else None

    def _follow(self, observed: tuple[Any, ...]) -> None:
        observations, _, terminated, truncated, masks, movers, winners = observed
        self.observation: Floats = observations[0]
        self.mask: NDArray[np.int8] = masks[0].view(np.int8)
        self.terminated, self.truncated = bool(terminated[0]), bool(truncated[0])
        self.to_move, self.winner = int(movers[0]), int(winners[0])
