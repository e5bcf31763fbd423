"""chessrl-uci against a real engine."""

import os
import shutil
import unittest

from support import BIN, AppTest, skip_file

if not shutil.which("stockfish", path=os.environ["PATH"] + ":/usr/games"):
    skip_file("stockfish is not installed")


class Stockfish(AppTest):
    def test_whole_games_end_by_the_rules(self):
        engine = f"uci:{BIN / 'chessrl-uci'}"
        self.result("match", engine, "stockfish:1500", "--pairs", 2, "--nodes", 2000, "--pgn", "games.pgn")
        games = (self.folder / "games.pgn").read_text()
        self.assertEqual(games.count("[Result "), 4)
        self.assertNotIn("forfeit", games)

    def test_a_strength_that_it_lacks_is_refused(self):
        self.assert_refused("UCI_Elo from", "match", "random", "stockfish:100")


if __name__ == "__main__":
    unittest.main()
