"""Trains a player, changes its weights, and plays it against a Python function. Usage: 11_train.py [MINUTES]"""

import sys

import chessrl


def first_move(board: chessrl.Board) -> str:
    return board.legal_moves[0]


losses: list[float | None] = []
minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 1
run = chessrl.train("td", minutes=minutes, hidden=32, callback=lambda step: losses.append(step.metrics.get("loss")))
print(f"{run.folder}: {run.games} games, and a last loss of {losses[-1]}")
print("against a function:", chessrl.match(run.model, first_move, pairs=5, nodes=500))

linear = run.model.with_weights({"output.weight": 0 * run.model.weights()["output.weight"]})
print("against its linear path alone:", chessrl.match(run.model, linear, pairs=10, nodes=500))
