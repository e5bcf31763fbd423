"""The mates that the engine's tree search announces, played out by python-chess."""

import random
import unittest

from support import BIN, CASES, AppTest, oracle

chess = oracle("chess")
oracle("chess.engine")


def mates_within(board, moves):
    def wins(move):
        after = board.copy(stack=False)
        after.push(move)
        return after.is_checkmate() or (moves > 1 and not after.is_game_over() and loses_within(after, moves - 1))

    return any(map(wins, board.legal_moves))


def loses_within(board, moves):
    for move in board.legal_moves:
        after = board.copy(stack=False)
        after.push(move)
        if not mates_within(after, moves):
            return False
    return True


class TreeSearch(AppTest):
    def setUp(self):
        super().setUp()
        flags = ["--widths", "16,8", "--simulations", 4, "--parallel-games", 2, "--moves-per-step", 2, "--no-rating"]
        self.result("train", "alphazero", *flags, "--steps", 1, "--out", "tree")
        self.engine = chess.engine.SimpleEngine.popen_uci([BIN / "chessrl-uci", "--model", "tree"], cwd=self.folder)
        self.addCleanup(self.engine.quit)

    def analyse(self, board, **limit):
        info = self.engine.analyse(board, chess.engine.Limit(nodes=20000, **limit), game=object())
        return info["score"].relative.mate(), info["pv"]

    def case(self, name):
        position = (CASES / f"positions/{name}.txt").read_text().splitlines()[0].removeprefix("position fen ")
        fen, _, moves = position.partition(" moves ")
        board = chess.Board(fen)
        for move in moves.split():
            board.push_uci(move)
        return board

    def assert_ends_in_mate(self, board, line, plies):
        board = board.copy()
        for move in line:
            board.push(move)
        self.assertEqual((len(line), board.is_checkmate()), (plies, True), (board.root().fen(), line))

    def test_a_position_that_came_once_before_is_no_draw(self):
        board = self.case("mcts_twofold")
        mate, line = self.analyse(board)
        self.assertEqual(mate, -2)
        self.assert_ends_in_mate(board, line, 4)

    def test_the_line_has_the_mating_move(self):
        mate, line = self.analyse(self.case("mcts_mate_line"), mate=2)
        self.assertEqual((mate, [move.uci() for move in line]), (2, ["d5e5", "f8g8", "e5e8"]))

    def test_go_mate_finds_a_mate_that_short_wherever_there_is_one(self):
        rng, found = random.Random(1), 0
        while found < 40:
            board = chess.Board(None)
            for square, piece in zip(rng.sample(range(64), 4), "KkQR", strict=True):
                board.set_piece_at(square, chess.Piece.from_symbol(piece))
            if not board.is_valid() or not mates_within(board, 2):
                continue
            found += 1
            mate, line = self.analyse(board, mate=2)
            self.assertIn(mate, [1, 2], board.fen())
            self.assert_ends_in_mate(board, line, 2 * mate - 1)

    def test_a_longer_mate_stands_if_there_is_no_shorter(self):
        board = self.case("mcts_mate_line")
        mate, line = self.analyse(board, mate=1)
        self.assertGreater(mate, 1)
        self.assert_ends_in_mate(board, line, 2 * mate - 1)


if __name__ == "__main__":
    unittest.main()
