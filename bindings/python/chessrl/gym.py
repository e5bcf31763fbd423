"""The vector environment as one of Gymnasium's own, for its wrappers. It needs the package gymnasium."""

from typing import Any

import numpy as np
from gymnasium import spaces, vector

from .env import VectorEnv


class GymEnv(VectorEnv, vector.VectorEnv):  # type: ignore[misc]
    """Takes the arguments of `chessrl.VectorEnv`."""

    def __init__(self, num_envs: int, **options: Any) -> None:
        super().__init__(num_envs, **options)
        self.metadata = {"autoreset_mode": vector.AutoresetMode.NEXT_STEP}
        self.single_observation_space = spaces.Box(0, 1, (self.observation_size,), np.float32)
        self.single_action_space = spaces.Discrete(self.action_count)
        self.observation_space = vector.utils.batch_space(self.single_observation_space, self.num_envs)
        self.action_space = vector.utils.batch_space(self.single_action_space, self.num_envs)
