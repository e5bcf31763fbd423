"""Random draughts in 256 games at once. Your policy would choose among `info["action_mask"]`."""

import chessrl

env = chessrl.VectorEnv(256, game="draughts")
observations, info = env.reset(seed=1)
games = decided = 0
for _ in range(500):
    observations, rewards, terminated, truncated, info = env.step(env.random_actions())
    games += int((terminated | truncated).sum())
    decided += int((rewards != 0).sum())
print(f"{games} games ended, {decided} of them with a winner; an observation has {observations.shape[1]} inputs")
