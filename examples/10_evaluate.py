"""Boards, encodings, batched evaluation and search from Python."""

import chessrl

board = chessrl.Board()
for move in ["e4", "e5", "Nf3", "Nc6"]:
    board.push(move)
print(board)
print("planes:", chessrl.encode(board).shape)

children = [board.copy() for _ in board.legal_moves]
for child, move in zip(children, board.legal_moves, strict=True):
    child.push(move)
model = chessrl.Model("default")
values = -model.evaluate(children)
print("by the network alone:", board.san(board.legal_moves[values.argmax()]))
print("by search:", chessrl.Player(model).choose(board, depth=10))
