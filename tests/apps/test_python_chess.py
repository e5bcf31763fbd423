"""Rules and notation against python-chess."""

import random
import re
import unittest

from support import AppTest, oracle

chess = oracle("chess")
pgn = oracle("chess.pgn")


class PythonChess(AppTest):
    def test_our_games_replay_with_the_same_san_and_outcome(self):
        for mode in [[], ["--chess960"]]:
            self.result("match", "random", "greedy", "--pairs", 20, "--pgn", "games.pgn", *mode)
        path = self.folder / "games.pgn"
        texts = path.read_text().split("\n\n")[1::2]
        self.assertEqual(len(texts), 80)
        with path.open() as games:
            for text in texts:
                game = pgn.read_game(games)
                self.assertEqual(game.errors, [])
                board = game.board()
                *moves, reason, result = re.sub(r"\d+\. |{book}|{[^}]*\ds}", "", text).split()
                self.assertEqual([board.san_and_push(move) for move in game.mainline_moves()], moves)
                holds = {
                    "{checkmate}": board.is_checkmate,
                    "{stalemate}": board.is_stalemate,
                    "{insufficient_material}": board.is_insufficient_material,
                    "{fifty_moves}": board.is_fifty_moves,
                    "{threefold}": board.is_repetition,
                }
                self.assertTrue(holds[reason]())
                self.assertEqual(board.result(claim_draw=True), result)

    def test_legal_moves_and_fens(self):
        rng = random.Random(1)
        for game in range(200):
            board = chess.Board.from_chess960_pos(rng.randrange(960)) if game % 2 else chess.Board()
            start = ["--fen", board.fen(), *(["--chess960"] if board.chess960 else [])]
            for _ in range(rng.randrange(120)):
                if not board.is_game_over():
                    board.push(rng.choice(list(board.legal_moves)))
            result = self.result("position", *start, "--moves", *(move.uci() for move in board.move_stack))
            self.assertEqual(result["fen"], board.fen())
            self.assertEqual(result["moves"], sorted(move.uci() for move in board.legal_moves))


if __name__ == "__main__":
    unittest.main()
