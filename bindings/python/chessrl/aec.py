"""One game for two agents, as PettingZoo's agent-environment cycle. It needs the package pettingzoo."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from . import _single
from .board import Board


class AecEnv(AECEnv):  # type: ignore[misc]
    """The agents are "player_0", who is White, and "player_1". The keywords are those of `VectorEnv`.

    An observation is a dict of the "observation" and the "action_mask". The first is the position as its encoding shows
    it, which is mostly from the side of whoever is to move. An illegal action loses the game. The options of `reset`
    may have a "board" to start from.
    """

    metadata = {"name": "chessrl_v0", "render_modes": _single.RENDER_MODES, "is_parallelizable": False}

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        super().__init__()
        self._game = _single.SingleGame(options)
        self.render_mode = _single.checked_render_mode(render_mode)
        self.possible_agents = ["player_0", "player_1"]
        env = self._game.env
        self.action_spaces = {agent: spaces.Discrete(env.action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=_single.observation_space(env), action_mask=spaces.Box(0, 1, (env.action_count,), np.int8)
            )
            for agent in self.possible_agents
        }

    @property
    def board(self) -> Board:
        """A copy of the game."""
        return self._game.env.board(0)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._game.start(seed, (options or {}).get("board"))
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._follow_game()

    def observe(self, agent: str) -> dict[str, Any]:
        game = self._game
        is_mover = agent == self.possible_agents[game.to_move]
        return {"observation": game.observation.copy(), "action_mask": game.mask * np.int8(is_mover)}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} must give an action")
        self._game.play(int(action))
        self._follow_game()
        self._accumulate_rewards()

    def render(self) -> str | None:
        return self._game.render(self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _follow_game(self) -> None:
        game = self._game
        self.agent_selection = self.agents[game.to_move]
        self.rewards = {agent: game.reward(player) for player, agent in enumerate(self.agents)}
        self.terminations = dict.fromkeys(self.agents, game.terminated)
        self.truncations = dict.fromkeys(self.agents, game.truncated)
        if self.render_mode == "human":
            self.render()
