"""`chessrl sweep`, `chessrl tournament`, and a run's snapshots."""

import csv
import math
import statistics
import unittest
from xml.etree import ElementTree

from support import SMALL_TD, AppTest, oracle

TD = [*SMALL_TD, "--game", "draughts"]
SWEEP = [
    "sweep",
    *[word for word in TD if word != "--no-rating"],
    "--pairs",
    4,
    "--match-nodes",
    20,
    "--against",
    "greedy",
]


class Sweep(AppTest):
    def test_each_run_is_the_one_that_train_gives(self):
        result = self.result(
            *SWEEP, "--vary", "lr=0.001,0.01", "--vary", "lambda=0.5,1", "--steps", 2, "--seed", 5, "--out", "s"
        )
        self.assertEqual(
            [list(row["settings"].values()) for row in result["rows"]][:2], [["0.5", "0.001"], ["1", "0.001"]]
        )
        self.result("train", *TD, "--lr", 0.01, "--lambda", 0.5, "--seed", 6, "--steps", 2, "--out", "run")
        self.assertEqual(self.model_bytes("s/lr=0.01_lambda=0.5/seed-6"), self.model_bytes("run"))
        alone = self.result("match", "run", "greedy", "--pairs", 4, "--nodes", 20)
        self.assertEqual(result["rows"][2]["scores"][1], alone["score"])

        with (self.folder / "s/sweep.csv").open() as file:
            table = list(csv.DictReader(file))
        self.assertEqual([float(row["score"]) for row in table], [round(row["score"], 4) for row in result["rows"]])
        self.assertEqual(len(ElementTree.parse(self.folder / "s/sweep.svg").findall("{*}circle")), 4 * (3 + 1))

    def test_the_interval_is_students(self):
        stats = oracle("scipy.stats", self.skipTest)
        for seeds in [2, 7]:
            (row,) = self.result(*SWEEP, "--seeds", seeds, "--steps", 1, "--out", "s", "--resume")["rows"]
            margin = stats.t.ppf(0.975, seeds - 1) * statistics.stdev(row["scores"]) / math.sqrt(seeds)
            self.assertAlmostEqual(row["margin"], margin, delta=margin / 500)

    def test_it_resumes_and_replaces_only_its_own(self):
        flags = [*SWEEP, "--seeds", 1, "--minutes", 0.001, "--out", "s"]
        first = self.result(*flags)
        self.assertIsNone(first["rows"][0]["margin"])
        self.assertEqual(self.result(*flags, "--resume"), first)
        self.assertIn("already holds a run", self.run_app(*flags).stderr)
        (self.folder / "s/sweep.csv").write_text("my,own\n")
        self.assert_refused("no sweep wrote", *flags, "--force")

    def test_a_bad_value_is_refused_before_any_training(self):
        for cause, varied in [
            ("lr must be", "lr=0.01,7"),
            ("twice", "lr=0.1,0.1"),
            ("unknown setting", "rl=1"),
            ("NAME=", "lr"),
        ]:
            self.assert_refused(cause, *SWEEP, "--vary", varied, "--out", "s")
        self.assertFalse((self.folder / "s").exists())


class Snapshots(AppTest):
    def test_a_snapshot_is_the_model_of_its_step(self):
        self.result("train", *TD, "--steps", 5, "--snapshot-every", 2, "--out", "run")
        self.result("train", *TD, "--steps", 2, "--out", "short")
        kept = self.folder / "run/snapshots"
        self.assertEqual(sorted(file.name for file in kept.iterdir()), [f"step-00000{n}.safetensors" for n in [2, 4]])
        self.assertEqual((kept / "step-000002.safetensors").read_bytes(), self.model_bytes("short"))

        again = ["train", *TD, "--steps", 1, "--out", "run", "--force"]
        self.assert_refused("input", *again, "--init", kept / "step-000002.safetensors")
        (kept / "step-000001.safetensors").write_text("mine")
        self.assertEqual(self.run_app(*again, "--snapshot-every", 1).returncode, 2)
        self.assertEqual([file.read_text() for file in kept.iterdir()], ["mine"])


class Tournament(AppTest):
    def test_two_players_have_the_elo_of_their_match(self):
        result = self.result("tournament", "depth:1", "depth:2", "--game", "draughts", "--pairs", 100)
        (match,), (_, second) = result["matches"], result["players"]
        self.assertAlmostEqual(second["elo"], -match["elo"], 3)
        self.assertAlmostEqual(second["elo_high"] - second["elo_low"], match["elo_high"] - match["elo_low"], delta=5)

    def test_a_player_that_wins_every_game_has_only_a_bound(self):
        players = ["random", "random", "depth:3", "--pairs", 5]
        best = self.result("tournament", *players)["players"][2]
        self.assertEqual((best["score"], best["elo"], best["elo_high"]), (1, None, None))
        self.assertRegex(self.run_app("tournament", *players).stdout, r"\ndepth:3 +20 +100.0% +\S+ or more\n")
        self.assert_refused("from 2 to", "tournament", "random")


if __name__ == "__main__":
    unittest.main()
