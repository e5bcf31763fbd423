"""The supervised learner, its players and `score`, from the command line."""

import csv
import gzip
import unittest

from support import BIN, SMALL_SUPERVISED, AppTest

BACK_RANK = "6k1/5ppp/8/8/8/8/R7/3R2K1"


class Supervised(AppTest):
    def train(self, *flags, data=None):
        return self.result("train", *flags, "--data", data or self.some_games(), "--out", "run")

    def test_the_model_plays_everywhere(self):
        self.train(*SMALL_SUPERVISED, "--steps", 4)
        with (self.folder / "run/metrics.csv").open() as file:
            self.assertEqual([bool(row["validation_top3"]) for row in csv.DictReader(file)], [False, True] * 2)
        answer = self.result("eval", "run")
        chances = [move["probability"] for move in answer["policy"]]
        self.assertEqual((answer["policy"][0]["move"], chances), (answer["best"], sorted(chances, reverse=True)))
        for way in ["policy", "mcts"]:
            engine = f"uci:{BIN / 'chessrl-uci'} --model {way}:run"
            result = self.result("match", f"{way}:run", engine, "--pairs", 1, "--nodes", 10)
            self.assertEqual(result["pairs"], [0, 0, 1, 0, 0])
        self.assertEqual(self.result("eval", "mcts:run", "--fen", f"{BACK_RANK} w - - 0 1")["mate"], 1)
        self.assertGreater(self.result("eval", "mcts:run", "--movetime", 20)["nodes"], 0)
        self.assert_refused("no policy", "eval", "mcts:default")

    def test_the_model_depends_on_the_games_and_not_on_their_file(self):
        self.train(*SMALL_SUPERVISED, "--steps", 3)
        first = self.model_bytes("run")
        again = self.folder / "again.gz"
        again.write_bytes(gzip.compress(2 * self.some_games().read_bytes().replace(b"\n", b"\r\n")))
        self.train(*SMALL_SUPERVISED, "--steps", 3, "--force", data=again)
        self.assertEqual(self.model_bytes("run"), first)
        (self.folder / "other.pgn").write_text("1. e4 e5 1-0")
        self.assert_refused("--data", "train", "--resume", "--out", "run")
        done = self.run_app("train", "--resume", "--out", "run", "--data", "other.pgn")
        self.assertEqual((done.returncode, self.model_bytes("run")), (2, first))
        self.assertIn("other games", done.stderr)

    def test_presets_and_init(self):
        for preset, architecture, plays in [
            ("v2", "resnet", "policy"),
            ("v1", "cnn", "policy"),
            ("td", "nnue", "alphabeta"),
        ]:
            with self.subTest(preset):
                self.train("supervised", "--preset", preset, "--batch", 8, "--steps", 1, "--force", "--no-rating")
                about = self.result("inspect", "run")
                self.assertEqual((about["architecture"], about["plays"]), (architecture, plays))
                if preset == "v2":
                    self.assertEqual(about["tensors"]["trunk000.weight"], [3, 3, 19, 128])
                    self.assertEqual(sum(name.endswith(".moments") for name in about["tensors"]), 17)
                flags = ["--data", self.some_games(), "--steps", 0, "--out", preset, "--no-rating"]
                self.result("train", "supervised", "--init", "run", *flags)
                self.assertEqual(*(self.result("eval", run, "--nodes", 50) for run in ["run", preset]))
        self.result("train", "td", "--init", "run", "--steps", 0, "--no-rating")

    def test_epochs_end_a_run(self):
        (self.folder / "a.pgn").write_text("1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0")
        self.assertEqual(self.train(*SMALL_SUPERVISED, "--epochs", 5, data="a.pgn")["steps"], 3)

    def test_bad_usage(self):
        self.assert_refused("database.lichess.org", "train", "supervised")
        self.assert_refused("reads no games", "train", "td", "--data", self.some_games())
        self.assert_refused(
            "no game to learn from", "train", "supervised", "--data", self.some_games(), "--min-rating", 9
        )
        self.assert_refused("--games FILE or --puzzles FILE", "score", "random")


class Score(AppTest):
    def puzzles(self, text):
        (self.folder / "puzzles").write_text(text)
        return self.result("score", "greedy", "--puzzles", "puzzles")

    def test_moves_are_matched_by_the_movers_rating(self):
        tags = '[WhiteElo "2450"]\n[BlackElo "?"]\n[FEN "6k1/5ppp/8/8/8/8/8/3R2K1 b - - 0 1"]\n'
        (self.folder / "a.pgn").write_text(f"{tags}1... Kh8 2. Rd8# 1-0\n{tags}1... Kh8 2. Kh1 *")
        result = self.result("score", "depth:2", "--games", "a.pgn")
        self.assertEqual((result["top1"], result["positions"]), (0.25, 4))
        self.assertEqual([(band["low"], band["top1"]) for band in result["bands"]], [(2400, 0.5)])
        self.assertEqual(self.result("score", "depth:2", "--games", "a.pgn", "--limit", 1)["top1"], 0.5)

    def test_a_spreadsheet_error_is_no_comment(self):
        row = f"{BACK_RANK} b - - 0 1,g8h8 d1d8,900\n"
        self.assertEqual(self.puzzles(f"# a note\n#N/A,{row}a,{row}")["puzzles"], 2)

    def test_lichess_puzzles_in_any_dress(self):
        fen = f"{BACK_RANK} b - - 0 1"
        # Either mate solves the first two. The third asks for a move that is none.
        rows = [["a", fen, "g8h8 d1d8", "650"], ["b", fen, "g8h8 a2a8", "700"], ["c", fen, "h7h6 g1h1", "1500"]]
        header = ["PuzzleId", "FEN", "Moves", "Rating"]
        for table, separator in [
            (rows, ","),
            ([["\ufeff", *header]] + [["0", *row] for row in rows], ","),
            ([[f'"{field}"' for field in reversed(row)] for row in [header, *rows]] + [[""] * 4], ";"),
        ]:
            result = self.puzzles("\r\n".join(separator.join(row) for row in table))
            self.assertEqual(
                [(b["low"], b["solved"], b["puzzles"]) for b in result["bands"]], [(600, 1, 2), (1400, 0, 1)]
            )

    def test_epd(self):
        operations = ["bm Ra8# Rd8#", "bm Kh1", "am Kh1", "am Ra8 Rd8"]
        self.assertEqual(self.puzzles("".join(f"{BACK_RANK} w - - {each};\n" for each in operations))["solved"], 0.5)
        for cause, text in [
            ("line 2: illegal move", f"\n{BACK_RANK} w - - bm Qd8;"),
            ("neither", "hello"),
            ("no puzzle", ""),
        ]:
            (self.folder / "bad").write_text(text)
            self.assert_refused(cause, "score", "greedy", "--puzzles", "bad")


if __name__ == "__main__":
    unittest.main()
