"""Boards and encodings, against python-chess and docs/model-file.md."""

import copy
import io
import pickle
import random
import unittest
import xml.etree.ElementTree as ET

import chess
import chess.pgn
import chessrl
import numpy as np


def reason_of(board):
    if not any(board.legal_moves):
        return "checkmate" if board.is_check() else "stalemate"
    rules = {
        "insufficient_material": board.is_insufficient_material,
        "fifty_moves": board.is_fifty_moves,
        "threefold": board.is_repetition,
    }
    return next((reason for reason, holds in rules.items() if holds()), None)


def random_boards(count, **options):
    rng, board, boards = random.Random(1), chessrl.Board(**options), []
    while len(boards) < count:
        boards.append(board.copy())
        board.push(rng.choice(board.legal_moves))
        if board.outcome():
            board = chessrl.Board(**options)
    return boards


class Boards(unittest.TestCase):
    def test_100000_positions_agree_with_python_chess(self):
        rng, positions, reasons = random.Random(1), 0, set()
        while positions < 100_000:
            theirs = chess.Board.from_chess960_pos(rng.randrange(960)) if rng.random() < 0.5 else chess.Board()
            ours = chessrl.Board.from_python_chess(theirs)
            while True:
                positions += 1
                moves, outcome = list(theirs.legal_moves), ours.outcome()
                self.assertEqual(ours.fen(), theirs.fen())
                self.assertEqual(sorted(ours.legal_moves), sorted(move.uci() for move in moves))
                self.assertEqual(outcome and outcome.reason, reason_of(theirs))
                if outcome:
                    break
                move = rng.choice(moves)
                san = ours.san(move)
                self.assertEqual(san, theirs.san_and_push(move))
                ours.push(san if positions % 2 else move)
            self.assertEqual(outcome.result, theirs.result(claim_draw=True))
            reasons.add(outcome.reason)
            self.assertEqual(chessrl.Board.from_python_chess(theirs).outcome(), outcome)
        self.assertEqual(len(reasons), 5)
        self.assertEqual(ours.to_python_chess().move_stack, theirs.move_stack)
        self.assertEqual(list(chess.pgn.read_game(io.StringIO(ours.record())).mainline_moves()), theirs.move_stack)

    def test_they_pickle_copy_draw_and_take_back(self):
        for options in [{}, {"game": "draughts"}, {"chess960": True, "fen": chess.Board.from_chess960_pos(7).fen()}]:
            boards = random_boards(20, **options)
            for twin in [pickle.loads(pickle.dumps(boards[-1])), copy.copy(boards[-1]), copy.deepcopy(boards[-1])]:
                self.assertEqual(twin.record(), boards[-1].record())
                self.assertEqual([twin.pop() for _ in range(19)], boards[-1].moves[::-1])
                self.assertEqual(twin, boards[0])
            self.assertEqual(eval(repr(boards[-1]), {"Board": chessrl.Board}), boards[-1])
            self.assertEqual(len(ET.fromstring(boards[-1]._repr_svg_()).findall("{*}rect")), 64)
        self.assertEqual(chessrl.Board().pieces()["g8"], ("black", "knight", 62))
        self.assertEqual(chessrl.Board(game="draughts").pieces()["g1"], ("white", "man", 31))

    def test_encodings_are_as_documented(self):
        boards = random_boards(300)
        sparse, state, planes, fixed = (
            chessrl.encode(boards, name) for name in ["piece-squares", "board-state", "planes", "piece-planes"]
        )
        self.assertEqual(
            [array.shape[1:] for array in [sparse, state, planes, fixed]], [(768,), (774,), (32, 8, 8), (15, 8, 8)]
        )
        for row, board in enumerate(board.to_python_chess() for board in boards):
            seen = board if board.turn else board.mirror()
            for view, array in [(seen, sparse), (seen, state), (seen, planes), (board, fixed)]:
                squares = [view.pieces(kind, color).tolist() for color in chess.COLORS for kind in chess.PIECE_TYPES]
                np.testing.assert_array_equal(array[row].ravel()[:768], np.ravel(squares))
            rights = [chess.SquareSet(board.castling_rights & board.occupied_co[color]) for color in chess.COLORS]
            np.testing.assert_array_equal(
                fixed[row, 12:].ravel(), [board.turn] * 64 + rights[0].tolist() + rights[1].tolist()
            )
            self.assertAlmostEqual(planes[row, -1, 3, 3], board.halfmove_clock / 100, 6)
        np.testing.assert_array_equal(chessrl.encode(boards[9]), planes[9])
        self.assertTrue(planes.flags.owndata and planes.flags.c_contiguous and planes.dtype == np.float32)
