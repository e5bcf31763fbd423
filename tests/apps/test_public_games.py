"""Public files of games, as they were published."""

import json
import os
import unittest
from pathlib import Path

from support import AppTest, skip_file

if "CHESSRL_DATA" not in os.environ:
    skip_file("CHESSRL_DATA is not set")
DATA = Path(os.environ["CHESSRL_DATA"])


class PublicGames(AppTest):
    def test_every_game_replays(self):
        for name, count, plies in [
            ("draughts/russian_ussr_championship.pdn.zst", 153, 8730),
            ("draughts/russian_abatsiev.pdn.zst", 56, 2648),
            ("games/masters_valid.pgn.zst", 5339, 420959),
        ]:
            with self.subTest(name):
                *games, counts = map(json.loads, self.run_app("games", DATA / name, "--json").stdout.splitlines())
                self.assertEqual(counts, {"games": count, "skipped": 0})
                self.assertEqual(sum(game["plies"] for game in games), plies)

    def test_annotated_exports(self):
        files = [DATA / "games/lichess_api_export_1000.pgn.zst", DATA / "games/lichess_db_2025-05_head.pgn.zst"]
        self.assertEqual(self.result("games", *files, "--summary"), {"games": 1438, "skipped": 0})

    def test_every_puzzle_is_read(self):
        for name, count in [
            ("lichess_puzzles_5000.csv", 5000),
            ("lichess_puzzles_by_rating.csv", 4667),
            ("wac.epd", 300),
            ("sts.epd", 1500),
        ]:
            with self.subTest(name):
                self.assertEqual(
                    self.result("score", "greedy", "--puzzles", DATA / f"puzzles/{name}.zst")["puzzles"], count
                )


if __name__ == "__main__":
    unittest.main()
