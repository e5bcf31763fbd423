"""Training from the command line: the same bits, stopping and resuming, and bad input."""

import csv
import itertools
import json
import shutil
import signal
import unittest

from support import BIN, GAMES, SMALL_A2C, SMALL_CAUSAL, SMALL_ONLINE, SMALL_SUPERVISED, SMALL_TD, AppTest

LEARNERS = [
    [*learner, "--game", game]
    for learner in [SMALL_TD, [*SMALL_A2C, "--no-rating"], SMALL_ONLINE, SMALL_CAUSAL]
    for game in GAMES
]


class Train(AppTest):
    def test_one_seed_gives_one_model(self):
        """test_reproducibility.py varies the threads and the instruction set."""
        for learner in LEARNERS + [[*SMALL_SUPERVISED, "--data", self.some_games(game)] for game in GAMES]:
            with self.subTest(learner):

                def train(*flags, learner=learner, **options):
                    self.result("train", *learner, "--out", "run", *flags, **options)
                    return self.model_bytes("run")

                whole = train("--force", "--steps", 6, "--threads", 1)
                self.assertNotEqual(train("--force", "--steps", 6, "--seed", 2), whole)
                self.assertNotEqual(train("--force", "--steps", 3), whole)
                self.assertEqual(train("--resume", "--steps", 6), whole)

    def test_a_stopped_or_killed_run_resumes_to_the_same_bits(self):
        for stop in [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]:
            with self.subTest(stop):
                shutil.rmtree(self.folder / "run", ignore_errors=True)
                process = self.start(*SMALL_TD)
                process.send_signal(stop)
                output = process.communicate()[0]
                if stop != signal.SIGKILL:
                    self.assertEqual(process.returncode, 0)
                    self.assertEqual(json.loads(output)["steps"], self.steps("run")[-1])
                steps = self.steps("run")[-1] + 2
                self.result("train", "--resume", "--out", "run", "--steps", steps, "--no-rating")
                self.result("train", *SMALL_TD, "--out", "whole", "--force", "--steps", steps)
                self.assertEqual(self.model_bytes("run"), self.model_bytes("whole"))
                self.assertEqual(self.steps("run"), list(range(1, steps + 1)))

    def test_minutes_only_pick_the_step_and_the_config_repeats_a_run(self):
        timed = self.result("train", *SMALL_TD, "--minutes", 0.003, "--seed", 5)
        self.assertEqual(timed["model"], "runs/td-001/model.safetensors")
        self.result("train", "--config", "runs/td-001/config.json", "--steps", timed["steps"], "--no-rating")
        self.assertEqual(self.model_bytes("runs/td-001"), self.model_bytes("runs/td-002"))
        self.assertEqual(self.result("inspect", "latest")["recipe"]["settings"]["seed"], 5)

    def test_true_or_false_may_follow_its_flag_as_a_word(self):
        for out, flag in [("joined", ["--relations=false"]), ("apart", ["--relations", "false"])]:
            self.result("train", *flag, *SMALL_TD, "--steps", 1, "--out", out)
        self.assertEqual(self.model_bytes("apart"), self.model_bytes("joined"))
        self.assertFalse(self.result("inspect", "apart")["recipe"]["settings"]["relations"])

    def test_a_run_ends_with_a_rating_and_a_hint(self):
        done = self.run_app("train", *SMALL_TD[:-1], "--minutes", 0.03, "--out", "my run", "--profile", "--chess960")
        self.assertRegex(done.stdout, r"Elo above random play, at 500 nodes a move: .*, from \d+ games")
        self.assertIn("play 'my run/model.safetensors'", done.stdout)
        self.assertRegex(done.stderr, r"games .* positions/s .* loss .* left")
        self.assertIn("td: self-play", done.stderr)
        self.assertIn("Chess960", (self.folder / "my run/games.pgn").read_text())

    def test_bad_input_loses_nothing(self):
        self.result("train", *SMALL_TD, "--steps", 2, "--out", "run")
        before = {path.name: path.read_bytes() for path in (self.folder / "run").iterdir()}
        (self.folder / "typo.json").write_text('{"hiden": 8}')
        (self.folder / "broken.json").write_text('{"hidden": 8,}')
        for cause, *flags in [
            ["already holds a run"],
            ["unknown learner", "--force", "muzero"],
            ["unknown preset", "--force", "--preset", "fast"],
            ["hiden", "--force", "--config", "typo.json"],
            ["invalid JSON", "--force", "--config", "broken.json"],
            ["lambda must be", "--force", "--lambda", 1.5],
            ["--minutes", "--force", "--minutes", "nan"],
            ["excludes", "--force", "--minutes", 1, "--steps", 1],
            ["unknown device", "--force", "--device", "tpu"],
            ["no such file", "--force", "--init", "missing.safetensors"],
            ["not both", "--force", "--resume"],
            ["hidden = 8, not 16", "--resume", "--hidden", 16],
        ]:
            with self.subTest(flags):
                self.assert_refused(cause, "train", "--out", "run", *flags)
        self.assertEqual({path.name: path.read_bytes() for path in (self.folder / "run").iterdir()}, before)
        self.assert_refused("cannot create the folder", "train", "--out", "typo.json/run")
        self.assert_refused("no run", "train", "--resume")

    def test_a2c_evaluates_itself_and_plays_everywhere(self):
        self.result("train", *SMALL_A2C, "--steps", 5, "--out", "run")
        with (self.folder / "run/metrics.csv").open() as file:
            rows = list(csv.DictReader(file))
        for opponent in ["random", "greedy", "snapshot"]:
            self.assertEqual([bool(row[f"elo_{opponent}"]) for row in rows], [False, True, False, True, True])
            self.assertIn(f'[Black "{opponent}"]', (self.folder / "run/games.pgn").read_text())
        engine = f"uci:{BIN / 'chessrl-uci'} --model run"
        self.assertEqual(self.result("match", "run", engine, "--pairs", 2)["pairs"], [0, 0, 2, 0, 0])
        self.assertIn(self.result("eval", "alphabeta:run", "--nodes", 200)["best"], self.result("position")["moves"])
        self.assert_refused("the run has", "train", "--resume", "--out", "run", "--preset", "cjc")
        self.assert_refused("no policy", "eval", "policy:default")
        self.assert_refused("unknown setting 'hidden'", "train", "a2c", "--hidden", 8)
        self.assert_refused("gamma must be", "train", "a2c", "--gamma", 2)

    def test_programmed_networks_are_the_same_every_time(self):
        for game in GAMES:
            self.result("train", "programmed", "--game", game, "--out", game, "--no-rating")
            self.result("train", "programmed", "--game", game, "--out", "again", "--force", "--seed", 9, "--no-rating")
            self.assertEqual(self.model_bytes(game), self.model_bytes("again"))
            about = self.result("inspect", game)
            sizes = about["layers"]
            self.assertEqual(about["dense_equivalent"], sum((a + 1) * b for a, b in itertools.pairwise(sizes)))
            self.assertEqual(about["bytes"], len(self.model_bytes(game)))
            self.assertGreater(self.result("match", game, "greedy", "--pairs", 10)["score"], 0.8)
        self.assert_refused("plays draughts, not chess", "match", "chess", "draughts")
        self.assert_refused("for draughts", "train", "programmed", "--preset", "v2")


if __name__ == "__main__":
    unittest.main()
