"""`chessrl sweep`, `chessrl tournament`, and a run's snapshots."""

import csv
import math
import signal
import statistics
import subprocess
import unittest
from xml.etree import ElementTree

from support import BIN, SMALL_TD, AppTest, oracle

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
        alone = self.result("match", "run", "greedy", "--pairs", 4, "--nodes", 20, "--seed", 6)
        self.assertEqual(result["rows"][2]["scores"][1], alone["score"])

        with (self.folder / "s/sweep.csv").open() as file:
            table = list(csv.DictReader(file))
        self.assertEqual([float(row["score"]) for row in table], [round(row["score"], 4) for row in result["rows"]])

    def test_the_curves_have_each_runs_snapshots_and_what_they_cost(self):
        flags = [word for word in SWEEP if word not in ("--against", "greedy")]
        result = self.result(*flags, "--vary", "lr=0.001,0.01", "--seeds", 2, "--steps", 6, "--points", 3, "--out", "s")
        with (self.folder / "s/curves.csv").open() as file:
            points = list(csv.DictReader(file))
        self.assertEqual([point["step"] for point in points], ["2", "4", "6"] * 4)
        with (self.folder / "s/lr=0.01/seed-2/metrics.csv").open() as file:
            steps = list(csv.DictReader(file))
        for total in ["cpu_seconds", "games", "nodes"]:
            self.assertEqual([point[total] for point in points[-3:]], [step[total] for step in steps[1::2]])
            self.assertLess(float(steps[0][total]), float(steps[-1][total]))
        searched = float(steps[0]["move_nodes"]) * float(steps[0]["positions"])
        self.assertAlmostEqual(float(steps[0]["nodes"]), searched, delta=1)
        self.assertEqual([round(elo, 1) for elo in result["rows"][1]["elos"]], [float(p["elo"]) for p in points[8::3]])
        self.assertIsNone(result["rows"][0]["score"])
        plot = ElementTree.parse(self.folder / "s/sweep.svg")
        self.assertEqual(len(plot.findall(".//{*}path[@opacity]")), 3 * 2)

        models = ["s/lr=0.01/seed-1", "s/lr=0.001/seed-1", "s/lr=0.01/seed-1/snapshots/step-000002.safetensors"]
        players = self.result("tournament", *models, "--pairs", 1, "--nodes", 5)["players"]
        self.assertEqual(
            [player["name"] for player in players], ["lr=0.01/seed-1", "lr=0.001/seed-1", "lr=0.01/seed-1/step-000002"]
        )

    def test_the_interval_holds_students_and_stays_in_range(self):
        stats = oracle("scipy.stats", self.skipTest)
        for seeds in [2, 7]:
            (row,) = self.result(*SWEEP, "--seeds", seeds, "--steps", 1, "--out", "s", "--resume")["rows"]
            margin = stats.t.ppf(0.975, seeds - 1) * statistics.stdev(row["scores"]) / math.sqrt(seeds)
            self.assertLessEqual(row["score_low"], max(row["score"] - 0.998 * margin, 0))
            self.assertGreaterEqual(row["score_high"], min(row["score"] + 0.998 * margin, 1))
            self.assertTrue(0 <= row["score_low"] < row["score_high"] <= 1, row)

    def test_seeds_that_train_alike_still_have_the_luck_of_their_openings(self):
        flags = ["sweep", "programmed", "--game", "draughts", "--pairs", 5]
        (row,) = self.result(*flags, "--against", "depth:1")["rows"]
        self.assertGreater(len(set(row["scores"])), 1)
        self.assertTrue(0 <= row["score_low"] < row["score"] - 0.1 and row["score_high"] <= 1, row)

    def test_another_sweep_does_not_replace_the_table(self):
        flags = [*SWEEP, "--steps", 1, "--out", "s"]
        self.result(*flags, "--vary", "lr=0.01,0.02", "--seeds", 2)
        table = (self.folder / "s/sweep.csv").read_text()
        self.assert_refused("--force", *flags, "--vary", "lr=0.03", "--seeds", 2)
        for cause, varied, *more in [
            ["a row", "lr=0.01,0.03", "--seeds", 2],
            ["columns", "lambda=1", "--seeds", 2],
            ["seeds", "lr=0.01,0.02", "--seeds", 1],
            ["seeds", "lr=0.01,0.02", "--seeds", 2, "--seed", 9],
        ]:
            self.assert_refused(cause, *flags, "--resume", "--vary", varied, *more)
        other = ["random" if word == "greedy" else word for word in flags]
        self.assert_refused("an opponent", *other, "--resume", "--vary", "lr=0.01,0.02", "--seeds", 2)
        self.assertEqual((self.folder / "s/sweep.csv").read_text(), table)
        self.assertEqual(len(self.result(*flags, "--resume", "--vary", "lr=0.01,0.02,0.03", "--seeds", 2)["rows"]), 3)
        self.assertEqual(len(self.result(*flags, "--force", "--vary", "lambda=1", "--seeds", 1)["rows"]), 1)

    def test_a_name_in_the_table_is_no_formula(self):
        self.result("train", *TD, "--steps", 1, "--out", "=1+1")
        flags = ["./=1+1" if word == "greedy" else word for word in SWEEP]
        for _ in range(2):
            self.result(*flags, "--seeds", 1, "--steps", 1, "--out", "s", "--resume")
            with (self.folder / "s/sweep.csv").open() as file:
                self.assertEqual(next(csv.DictReader(file))["opponent"], "'=1+1")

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

    def test_a_resumed_run_goes_on_with_its_snapshots(self):
        self.result("train", *TD, "--steps", 1, "--snapshot-every", 2, "--out", "run")
        for flags in [["--steps", 3], ["--steps", 4], ["--steps", 6, "--snapshot-every", 3], ["--steps", 9]]:
            self.result("train", "--resume", "--out", "run", "--no-rating", *flags)
        kept = sorted(int(file.stem[5:]) for file in (self.folder / "run/snapshots").iterdir())
        self.assertEqual(kept, [2, 4, 6, 9])


class Tournament(AppTest):
    def test_two_players_have_the_elo_of_their_match(self):
        result = self.result("tournament", "depth:1", "depth:2", "--game", "draughts", "--pairs", 100)
        (match,), (_, second) = result["matches"], result["players"]
        self.assertAlmostEqual(second["elo"], -match["elo"], 3)
        self.assertAlmostEqual(second["elo_high"] - second["elo_low"], match["elo_high"] - match["elo_low"], delta=5)

    def test_a_gauntlet_with_names(self):
        players = ["depth:2", "random", "greedy", "depth:1", "--name", "1:mine", "--game", "draughts", "--pairs", 2]
        result = self.result("tournament", *players, "--gauntlet", 1)
        self.assertEqual([(m["a"], m["b"]) for m in result["matches"]], [("mine", other) for other in players[1:4]])
        self.assertEqual(len(self.result("tournament", *players, "--gauntlet", 2)["matches"]), 4)
        self.assert_refused("gauntlet of 4", "tournament", *players, "--gauntlet", 4)
        self.assert_refused("N:NAME", "tournament", *players, "--name", "other")

    def test_runs_of_one_name_are_told_apart_by_their_folders(self):
        for folder in ["a/run", "b/run"]:
            self.result("train", *TD, "--steps", 0, "--out", folder)
        players = self.result("tournament", "a/run", "b/run", "b/run", "--pairs", 1, "--nodes", 5)["players"]
        self.assertEqual([player["name"] for player in players], ["a/run", "b/run", "b/run (2)"])

    def test_a_player_that_wins_every_game_has_only_a_bound(self):
        players = ["random", "random", "depth:3", "--pairs", 5]
        best = self.result("tournament", *players)["players"][2]
        self.assertEqual((best["score"], best["elo"], best["elo_high"]), (1, None, None))
        self.assertRegex(self.run_app("tournament", *players).stdout, r"\ndepth:3 +20 +100.0% +\S+ or more\n")
        self.assert_refused("from 2 to", "tournament", "random")

    def test_the_bound_of_a_clean_win_is_that_of_its_match(self):
        self.assertIn("100.0%  +558 or more", self.run_app("tournament", "random", "depth:2").stdout)

    def test_ctrl_c_gives_the_table_so_far(self):
        command = [
            BIN / "chessrl",
            "tournament",
            "random",
            "greedy",
            "material",
            "--nodes",
            str(10**12),
            "--pairs",
            "5",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if line.startswith("random against greedy"))
            process.send_signal(signal.SIGINT)
            self.assertRegex(
                process.communicate()[0], r"^Interrupted. So far:\nPlayer .*\ngreedy +10 .*\nrandom +10 .*\n$"
            )
        self.assertEqual(process.returncode, 0)


class Options(AppTest):
    """Each engine copies what it is told into a file."""

    def engine(self, name):
        return f"""uci:sh -c 'tee -a {name} | "$0"' {BIN / "chessrl-uci"}"""

    def heard(self, name):
        lines = (self.folder / name).read_text().splitlines()
        return {line.removeprefix("setoption name ") for line in lines if line.startswith("setoption")}

    def test_of_a_tournament(self):
        players = ["tournament", self.engine("a"), "random", self.engine("b"), "--pairs", 1, "--depth", 1]
        self.result(*players, "--option", "Hash=2", "--option", "3:Seed=7")
        self.assertEqual((self.heard("a"), self.heard("b")), ({"Hash value 2"}, {"Hash value 2", "Seed value 7"}))
        self.assert_refused("from 1 to 3", *players, "--option", "4:Hash=2")
        self.assert_refused("has no options", *players, "--option", "2:Hash=2")
        self.assert_refused("has no options", "tournament", "random", "greedy", "--option", "Hash=2")

    def test_of_the_opponents_in_a_comparison_and_a_sweep(self):
        option = ["--against-option", "Hash=2", "--pairs", 1]
        self.result("compare", "random", "greedy", "--against", self.engine("a"), *option, "--depth", 1)
        training = [word for word in SMALL_TD if word != "--no-rating"]
        flags = ["sweep", *training, "--steps", 1, "--seeds", 1, "--match-nodes", 20, *option]
        self.result(*flags, "--against", self.engine("b"))
        self.assertEqual([self.heard("a"), self.heard("b")], [{"Hash value 2"}] * 2)
        self.assert_refused("--against", *flags)


if __name__ == "__main__":
    unittest.main()
