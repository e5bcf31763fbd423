"""A run replaces only what a run wrote, never its inputs, and does what it was asked to."""

import json
import shlex
import subprocess
import unittest

from support import SMALL_SUPERVISED, SMALL_TD, AppTest

RUN_FILES = ["model.safetensors", "checkpoint.safetensors", "config.json", "metrics.csv", "curves.svg", "games.pgn"]


class RunFolders(AppTest):
    def train(self, *flags):
        return self.result("train", *SMALL_TD, *flags)

    def test_a_users_file_under_the_name_of_a_runs_is_kept(self):
        games = self.some_games().read_text()
        for name in [*RUN_FILES, "ratings.csv"]:
            folder = self.folder / name.replace(".", "-")
            folder.mkdir()
            text = '{"hidden": 4}' if name == "config.json" else games
            (folder / name).write_text(text)
            for flags in [[], ["--force"], ["--resume"]]:
                done = self.run_app("train", *SMALL_TD, "--out", folder, "--steps", 1, *flags)
                self.assertEqual(done.returncode, 2, (name, flags))
                self.assertNotRegex(done.stderr, "--force|--resume")
                self.assertEqual({path.name: path.read_text() for path in folder.iterdir()}, {name: text})

    def test_an_input_is_never_replaced(self):
        self.train("--steps", 2, "--out", "run")
        before = self.outcome_of("run")
        for flags in [
            [*SMALL_TD, "--init", "run"],
            ["--config", "run/config.json", "--seed", 2],
            [*SMALL_SUPERVISED, "--data", "run/games.pgn"],
            [*SMALL_SUPERVISED, "--data", "run"],
        ]:
            done = self.run_app("train", *flags, "--out", "run", "--force", "--steps", 1)
            self.assertEqual((done.returncode, "one of the inputs" in done.stderr), (2, True), done.stderr)
        self.assertEqual(self.outcome_of("run"), before)

    def test_games_that_the_user_added_stay(self):
        self.train("--steps", 2, "--out", "run")
        games = self.folder / "run/games.pgn"
        text = games.read_text() + self.some_games().read_text()
        games.write_text(text)
        self.train("--steps", 3, "--out", "run", "--resume")
        self.assertTrue(games.read_text().startswith(text))
        self.assert_refused("no run wrote", "train", *SMALL_TD, "--out", "run", "--force")

    def test_resume_says_when_it_starts_anew_and_keeps_permissions(self):
        done = self.run_app("train", *SMALL_TD, "--steps", 1, "--out", "run", "--resume")
        self.assertIn("a new one starts", done.stderr)
        for name in RUN_FILES:
            (self.folder / "run" / name).chmod(0o600)
        self.train("--steps", 2, "--out", "run", "--resume", "--change", "1:lr=0.001")
        self.assertEqual({path.stat().st_mode & 0o777 for path in (self.folder / "run").iterdir()}, {0o600})

    def test_divergence_keeps_the_last_good_model(self):
        flags = ["--games-per-step", 8, "--batch", 128, "--square-decay", 10]
        self.result("train", "td", *flags, "--steps", 4, "--out", "q", "--no-rating")
        model = self.model_bytes("q")
        done = self.run_app("train", "--resume", "--out", "q", "--change", "4:lr=0.5", "--steps", 5)
        self.assertEqual((done.returncode, "diverged" in done.stderr), (2, True), done.stderr)
        self.assertEqual(self.model_bytes("q"), model)
        self.result("train", "--resume", "--out", "q", "--steps", 5, "--no-rating")

    def test_a_config_repeats_a_run_from_its_init_model(self):
        self.train("--steps", 1, "--out", "first")
        self.train("--steps", 1, "--out", "runs/second", "--init", "first")
        self.train("--steps", 2, "--out", "runs/second", "--resume")
        again = ["train", "--config", "runs/second/config.json", "--steps", 2, "--no-rating"]
        self.result(*again, "--out", "third")
        self.assertEqual(self.model_bytes("third"), self.model_bytes("runs/second"))
        self.train("--steps", 2, "--out", "first", "--resume")
        self.assert_refused("has changed", *again)

    def test_an_edited_config_is_refused(self):
        self.train("--steps", 1, "--out", "run")
        path = self.folder / "run/config.json"
        config = json.loads(path.read_text())
        path.write_text(json.dumps(config | {"lr": 0.5}))
        self.assert_refused("--change", "train", "--resume", "--out", "run")
        self.assertIn("0.5", path.read_text())
        path.write_text(json.dumps(config | {"seed": 1.0}))
        self.result("train", "--resume", "--out", "run", "--steps", 2, "--no-rating")
        self.result("train", "--config", path, "--steps", 0, "--no-rating")

    def test_a_finished_run_of_epochs_can_be_extended(self):
        flags = [*SMALL_SUPERVISED, "--batch", 256, "--chunk", 128, "--channels", 2, "--data", self.some_games()]
        self.result("train", *flags, "--epochs", 1, "--out", "run")
        self.result("train", *flags, "--epochs", 2, "--out", "run", "--resume")
        steps = self.result("train", *flags, "--epochs", 2, "--out", "whole")["steps"]
        self.assertEqual(self.outcome_of("run"), self.outcome_of("whole"))
        resume = ["train", *flags, "--out", "run", "--resume", "--steps", steps + 2]
        self.assertEqual(self.result(*resume, "--epochs", 2)["steps"], steps)
        self.assertEqual(self.result(*resume)["steps"], steps + 2)

    def test_the_last_weights_are_evaluated_and_that_changes_nothing(self):
        flags = ["train", *SMALL_SUPERVISED, "--validate-every", 100, "--data", self.some_games()]
        result = self.result(*flags, "--steps", 2, "--out", "run")
        self.assertEqual((result["skipped"], "validation_loss" in result["evaluation"]), (0, True))
        self.result(*flags, "--steps", 4, "--out", "run", "--resume")
        self.result(*flags, "--steps", 4, "--out", "whole")
        self.assertEqual(self.outcome_of("run"), self.outcome_of("whole"))
        column = next(column for column in self.outcome_of("run")[1] if column[0] == "validation_loss")
        self.assertEqual([bool(value) for value in column[1:]], [False, False, False, True])

    def test_online_td_is_rated_by_its_network(self):
        flags = ["--steps", 0, "--game", "draughts", "--seeds", 1, "--pairs", 10, "--match-nodes", 100, "--out", "s"]
        (row,) = self.result("sweep", "online-td", "--against", "greedy", *flags)["rows"]
        direct = self.result("match", "selective:s/default/seed-1", "greedy", "--nodes", 100, "--pairs", 10)
        self.assertEqual(row["score"], direct["score"])

    def test_a_run_with_a_built_in_name_is_not_mistaken_for_it(self):
        for name in ["default", "material"]:
            self.train("--steps", 1, "--out", name)
            self.assert_refused(f"./{name}", "eval", name)
            self.assertNotEqual(*(self.result("eval", way + name, "--nodes", 500) for way in ["./", "builtin:"]))
        self.result("eval", "--nodes", 1)
        self.assertIn("rating", self.result("train", *SMALL_TD[:-1], "--minutes", 0.025))

    def test_the_newest_run_may_lie_deeper(self):
        self.train("--steps", 1)
        self.train("--steps", 2, "--out", "runs/sweep/lr1")
        self.assertEqual(self.result("inspect", "latest")["recipe"]["steps"], 2)
        self.assertIn("sweep/lr1", self.result("train", "--resume", "--steps", 3, "--no-rating")["model"])

    def test_the_printed_commands_work_for_any_name(self):
        for name in ["-dash", "mcts:a b"]:
            lines = self.run_app("train", *SMALL_TD, "--steps", 1, f"--out={name}").stdout.splitlines()
            for start, more in [("Play it:", []), ("Train it more:", ["--steps", "2", "--no-rating"])]:
                command = shlex.split(next(line for line in lines if line.startswith(start)).removeprefix(start))
                self.assertNotIn("..", command[0], "a program outside the current folder is named in full")
                subprocess.run(command + more, cwd=self.folder, input=b"", capture_output=True, check=True)


if __name__ == "__main__":
    unittest.main()
