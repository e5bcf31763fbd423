"""The everyday inputs of tests/cases, through the command line."""

import json
import unittest

from support import CASES, AppTest


def cases(name):
    return json.loads((CASES / name).read_text())


class Cases(AppTest):
    def test_fens(self):
        for case in cases("fen.json"):
            with self.subTest(case["kind"]):
                position = ["--fen", case["fen"], *(["--chess960"] if case.get("chess960") else [])]
                if "reject" in case:
                    self.assert_refused(case["reject"], "position", *position)
                    continue
                self.assertEqual(self.result("position", *position)["fen"], case["canonical"])
                for depth, leaves in case["perft"].items():
                    self.assertEqual(self.result("perft", "--depth", depth, *position)["nodes"], leaves)

    def test_endings(self):
        for case in cases("endings.json"):
            with self.subTest(case["kind"]):
                result = self.result("position", "--fen", case["fen"], "--moves", *case["moves"])
                self.assertEqual(result["outcome"], case["outcome"])

    def test_draughts(self):
        for case in cases("draughts.json"):
            with self.subTest(case["kind"]):
                position = ["--game", "draughts", "--fen", case["fen"]]
                result = self.result("position", *position)
                self.assertEqual(result["paths"], case["moves"])
                self.assertEqual(len(result["moves"]), case["perft"]["1"])
                for depth, leaves in case["perft"].items():
                    self.assertEqual(self.result("perft", "--depth", depth, *position)["nodes"], leaves)
                self.assertEqual(self.count_paths(case["fen"], 2), case["perft_paths"]["2"])

    def count_paths(self, fen, depth, *moves):
        paths = self.result("position", "--game", "draughts", "--fen", fen, "--moves", *moves)["paths"]
        return len(paths) if depth == 1 else sum(self.count_paths(fen, depth - 1, *moves, path) for path in paths)

    def test_pgn(self):
        for name, case in cases("pgn/expected.json").items():
            with self.subTest(name):
                done = self.run_app("games", CASES / "pgn" / name, "--json")
                *games, counts = map(json.loads, done.stdout.splitlines())
                self.assertEqual(games, case["games"], done.stderr)
                self.assertEqual(counts, {"games": len(games), "skipped": case["skipped"]}, done.stderr)

    def test_other_variants_of_draughts_are_refused_by_name(self):
        for text, name in [
            ('[GameType "26"]\n1. c3-d4 *', "Brazilian"),
            ('[GameType "29"]\n1. c3-d4 *', "Czech"),
            ("1. 11-15 23-19 *", "English"),
        ]:
            (self.folder / "game.pdn").write_text(text)
            done = self.run_app("games", "game.pdn")
            self.assertEqual(done.stdout, "0 games, 1 skipped\n")
            self.assertIn(name, done.stderr)


if __name__ == "__main__":
    unittest.main()
