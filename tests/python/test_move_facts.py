"""The facts of chess moves, read as docs/model-file.md lays them out, against python-chess."""

import re
import unittest

import chess
import chessrl
import numpy as np
from support import ROOT
from test_boards import random_boards

LISTED_MOVES = 224
NONE = 6


def documented_parts():
    """For each fact, the number of values of each of its parts."""
    table = (ROOT / "docs/model-file.md").read_text().partition("## Move facts")[2]
    rows = re.findall(r"^\| \d+ \|.*\| ([\d x]+) \|$", table, re.MULTILINE)
    return [[int(values) for values in row.split(" x ")] for row in rows]


def facts_by_action(board, parts):
    table = chessrl.encode(board, "piece-squares+moves")[768:].astype(int).reshape(LISTED_MOVES, 1 + len(parts))
    starts = np.cumsum([0] + [np.prod(fact) for fact in parts])[:-1]
    return {
        row[0] - 1: [np.unravel_index(index, fact) for index, fact in zip(row[1:] - starts, parts, strict=True)]
        for row in table
        if row[0] > 0
    }


def attackers(board, colour, square):
    """The cheapest and their number up to two. The other side's king shields nothing."""
    without_king = board.copy(stack=False)
    without_king.remove_piece_at(board.king(not colour))
    classes = [[0, 1, 1, 2, 3, 4][board.piece_type_at(at) - 1] for at in without_king.attackers(colour, square)]
    return min(classes, default=5), min(len(classes), 2)


class MoveFacts(unittest.TestCase):
    def test_they_agree_with_python_chess(self):
        parts = documented_parts()
        for ours in random_boards(600)[::6]:
            board, facts = chess.Board(ours.fen()), facts_by_action(ours, parts)
            self.assertEqual(set(facts), set(ours.legal_actions()))
            us, flip = board.turn, 0 if board.turn else 56
            for move in board.legal_moves:
                if board.is_castling(move) or move.promotion not in (None, chess.QUEEN):
                    continue
                start, end, kind = move.from_square, move.to_square, board.piece_type_at(move.from_square) - 1
                found = facts[64 * (start ^ flip) + (end ^ flip)]
                after = board.copy(stack=False)
                after.push(move)
                self.assertEqual(found[:2], [(kind, start ^ flip), (kind, end ^ flip)])
                self.assertEqual(found[6][1], (board.piece_type_at(end) or NONE + 1) - 1)
                for fact, position, square in [(8, board, start), (10, after, end)]:
                    (theirs, threats), (own, guards) = (attackers(position, side, square) for side in [not us, us])
                    self.assertEqual((found[fact][1:], found[fact + 1][1:3]), ((theirs, own), (threats, guards)))
                check, escapes = found[23][:2]
                self.assertEqual(check, (end in after.checkers()) + 2 * bool(after.checkers() - chess.SquareSet([end])))
                king_moves = [reply for reply in after.legal_moves if reply.from_square == after.king(not us)]
                self.assertEqual(escapes, sum(not after.is_castling(reply) for reply in king_moves))

    def test_only_a_sparse_encoding_takes_them(self):
        self.assertRaisesRegex(ValueError, "only to sparse", chessrl.encode, chessrl.Board(), "planes+moves")
