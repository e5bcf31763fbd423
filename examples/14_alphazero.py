"""AlphaZero on Connect Four, with a PyTorch network and a loss of its own. Usage: 14_alphazero.py [ROUNDS]

The library plays the games and runs the searches. It calls the network with one position from each game at a time.
"""

import sys
from collections import deque
from typing import Any

import chessrl
import numpy as np
import torch
from torch import nn

FORMAT: dict[str, Any] = {"encoding": "piece-squares", "action_space": "columns"}
COLUMNS = chessrl.action_count("connect-four", "columns")
INPUTS = chessrl.encode(chessrl.Board(game="connect-four"), FORMAT["encoding"]).size

torch.manual_seed(1)
torch.set_num_threads(1)  # the network is too small to gain from more
network = nn.Sequential(nn.Linear(INPUTS, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, COLUMNS + 1))
optimizer = torch.optim.AdamW(network.parameters(), lr=3e-3)


def heads(inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    outputs = network(inputs)
    return outputs[:, :COLUMNS], outputs[:, COLUMNS].tanh()


def evaluate(inputs: Any) -> tuple[Any, Any]:
    with torch.no_grad():
        logits, values = heads(torch.from_numpy(inputs))
    return logits.numpy(), values.numpy()


def learn(recent: deque[chessrl.Samples], updates: int) -> float:
    data = chessrl.Samples(*(torch.from_numpy(np.concatenate(column)) for column in zip(*recent, strict=True)))
    # A game's result is noisy and the search's value is biased, so the target is a mix of the two.
    targets = (data.results + data.values) / 2
    for _ in range(updates):
        rows = torch.randint(len(targets), (256,))
        logits, values = heads(data.inputs[rows])
        log_policy = logits.masked_fill(~data.action_mask[rows], -1e9).log_softmax(1)
        loss = -(data.policies[rows] * log_policy).sum(1).mean() + nn.functional.huber_loss(values, targets[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return float(loss.item())


def without_search(board: chessrl.Board) -> str:
    logits, _ = evaluate(chessrl.encode([board], FORMAT["encoding"]))
    return board.legal_moves[int(logits[0, board.legal_actions(action_space="columns")].argmax())]


self_play = chessrl.SelfPlay(game="connect-four", simulations=24, opening_plies=6, **FORMAT)
recent: deque[chessrl.Samples] = deque(maxlen=5)
for number in range(int(sys.argv[1]) if len(sys.argv) > 1 else 40):
    recent.append(self_play.play(evaluate, games=500))
    print(f"round {number + 1}: loss {learn(recent, updates=150):.3f}")

searching = chessrl.match(chessrl.Player.mcts(evaluate, **FORMAT), "depth:4", game="connect-four", nodes=200)
print(f"With 200 simulations against depth:4: {searching.score:.0%}")
alone = chessrl.match(without_search, "random", game="connect-four", pairs=200)
print(f"The policy alone against random: {alone.score:.0%}")
sys.exit(0 if alone.score > 0.75 else 1)
