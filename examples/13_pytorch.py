"""Trains a PyTorch network on games, and plays it under the library's MCTS. Usage: 13_pytorch.py GAMES.pgn"""

import sys
from typing import Any

import chessrl
import torch

network = torch.nn.Sequential(
    torch.nn.Flatten(), torch.nn.Linear(32 * 64, 64), torch.nn.ReLU(), torch.nn.Linear(64, 4097)
)
optimizer = torch.optim.Adam(network.parameters())

for batch in chessrl.GameLoader(sys.argv[1], 256, shuffle=100_000, masks=True):
    inputs, actions, results, has_result, legal = map(torch.from_numpy, batch)
    outputs = network(inputs)
    policy_loss = torch.nn.functional.cross_entropy(outputs[:, 1:].masked_fill(~legal, -torch.inf), actions)
    value_loss = (has_result * (outputs[:, 0].tanh() - results) ** 2).mean()
    optimizer.zero_grad()
    (policy_loss + value_loss).backward()
    optimizer.step()
print(f"last losses: policy {policy_loss.item():.3f}, value {value_loss.item():.3f}")


def evaluate(boards: list[chessrl.Board]) -> tuple[list[Any], Any]:
    with torch.no_grad():
        outputs = network(torch.from_numpy(chessrl.encode(boards)))
    priors = [row[1:][board.legal_actions()].softmax(0).numpy() for row, board in zip(outputs, boards, strict=True)]
    return priors, outputs[:, 0].tanh().numpy()


print(chessrl.match(chessrl.Player.mcts(evaluate), "random", pairs=1, nodes=16))
