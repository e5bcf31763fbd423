"""Runs and matches under mpirun. test_reproducibility.py has the table of models on 1 to 3 ranks."""

import os
import re
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from support import BIN, ROOT, SMALL_A2C, SMALL_ALPHAZERO, SMALL_CAUSAL, SMALL_SUPERVISED, SMALL_TD, AppTest, skip_file

sys.path.append(str(ROOT / "scripts"))
from reproduce import MPIRUN, has_mpi

if not has_mpi(BIN / "chessrl"):
    skip_file("this build has no MPI; ./run mpi adds it")


def ranks(count):
    return [*MPIRUN, "-n", str(count)]


def without_times(path):
    return re.sub(r"[\d.]+s}|\[Date .*", "", path.read_text())


def children(process):
    return [
        int(pid)
        for task in Path(f"/proc/{process.pid}/task").iterdir()
        for pid in (task / "children").read_text().split()
    ]


class Mpi(AppTest):
    def assert_job_fails(self, cause, *commands):
        """Each command is one rank's."""
        words = [str(word) for command in commands for word in [":", "-n", 1, *command]][1:]
        done = subprocess.run([*MPIRUN, *words], cwd=self.folder, capture_output=True, text=True, timeout=100)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(cause, done.stderr)

    def test_datagen_writes_the_same_bytes_on_any_ranks(self):
        arguments = ["datagen", "material", "--nodes", 30, "--threads", 1]
        seed = self.result(*arguments, "--out", "a.vf", "--positions", 500, prefix=ranks(2))["seed"]
        self.result(*arguments, "--out", "a.vf", "--positions", 3000, "--resume", prefix=ranks(3))
        self.result(*arguments, "--out", "b.vf", "--positions", 3000, "--seed", seed)
        self.assertEqual((self.folder / "a.vf").read_bytes(), (self.folder / "b.vf").read_bytes())

    def test_rescoring_and_teaching_give_the_same_bytes_on_any_ranks(self):
        self.result("datagen", "material", "--nodes", 30, "--out", "a.vf", "--positions", 20_000, "--seed", 1)
        for name, prefix in [("one", []), ("two", ranks(2))]:
            self.result("data", "a.vf", "--rescore", "default", "--threads", 1, "--out", f"{name}.vf", prefix=prefix)
            flags = ["--teacher", "default", "--preset", "plain", "--hidden", 32, "--batch", 2048, "--no-rating"]
            self.result("train", "nnue", *flags, "--steps", 5, "--threads", 1, "--out", name, prefix=prefix)
        self.assertEqual((self.folder / "one.vf").read_bytes(), (self.folder / "two.vf").read_bytes())
        self.assertEqual(self.model_bytes("one"), self.model_bytes("two"))

    def test_a_run_resumes_on_other_numbers_of_ranks(self):
        data = ["--data", self.some_games()]
        # The second has fewer chunks than ranks.
        for learner, needs in [
            (SMALL_TD, []),
            ([*SMALL_SUPERVISED, "--chunk", 6, "--averaging", 0], data),
            (SMALL_A2C, []),
            (SMALL_ALPHAZERO, []),
        ]:
            with self.subTest(learner):
                flags = [*needs, "--no-rating"]
                learner = [word for word in learner if word != "--no-rating"]
                self.result("train", *learner, *flags, "--steps", 6, "--out", "whole", "--force")
                self.result("train", *learner, *flags, "--steps", 2, "--out", "run", "--force", prefix=ranks(2))
                self.result("train", *flags, "--resume", "--out", "run", "--steps", 3)
                self.result("train", *flags, "--resume", "--out", "run", "--steps", 6, prefix=ranks(3))
                self.assertEqual(self.outcome_of("run"), self.outcome_of("whole"))

    def test_only_rank_0_needs_the_folder_and_its_clock_ends_the_run(self):
        (self.folder / "elsewhere").mkdir()
        steps = self.result("train", *SMALL_TD, "--minutes", 0.002, prefix=ranks(2))["steps"] + 1
        resume = [str(word) for word in ["-n", 1, BIN / "chessrl", "train", "--resume", "--steps", steps]]
        done = subprocess.run(
            [*MPIRUN, *resume, ":", "-wdir", "elsewhere", *resume], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual((done.returncode, done.stdout.count("Model: ")), (0, 1), done.stderr)
        self.assertEqual([path.name for path in self.folder.glob("*/*")], ["td-001"])
        self.assertTrue(self.result("verify", "latest")["same"])

    def test_a_rank_that_dies_or_is_stopped_ends_the_job_and_it_resumes(self):
        for victim, how in [(0, signal.SIGKILL), (1, signal.SIGKILL), (1, signal.SIGTERM)]:
            with self.subTest((victim, how)):
                shutil.rmtree(self.folder / "run", ignore_errors=True)
                job = self.start(*SMALL_TD, "--checkpoint-seconds", 0, prefix=ranks(2), stderr=subprocess.PIPE)
                os.kill(children(job)[victim], how)
                output, messages = job.communicate(timeout=100)
                self.assertEqual(job.returncode == 0, how == signal.SIGTERM)
                self.assertRegex(
                    output + messages, '"interrupted": true' if how == signal.SIGTERM else "rank .*signal 9"
                )
                steps = self.steps("run")[-1] + 2
                self.result("train", "--resume", "--out", "run", "--steps", steps, "--no-rating")
                self.result("train", *SMALL_TD, "--out", "whole", "--force", "--steps", steps)
                self.assertEqual(self.outcome_of("run"), self.outcome_of("whole"))

    def test_ranks_that_differ_are_refused(self):
        program = BIN / "chessrl"
        other_build = Path(shutil.copy(program, self.folder))
        with other_build.open("ab") as file:
            file.write(b"!")
        td = ["train", *SMALL_TD, "--steps", 2]
        supervised = [program, "train", *SMALL_SUPERVISED, "--steps", 2, "--data"]
        self.assert_job_fails("different builds", [program, *td], [other_build, *td])
        self.assert_job_fails("different settings", [program, *td], [program, *td, "--seed", 2])
        self.assert_job_fails(
            "different data",
            [*supervised, self.some_games()],
            [*supervised, ROOT / "tests/stored/v1-supervised/data.pgn"],
        )
        self.assert_job_fails(
            "different models", [program, "match", "default", "greedy"], [program, "match", "random", "greedy"]
        )
        self.assert_job_fails("sequential by nature", *2 * [[program, "train", *SMALL_CAUSAL]])
        self.assertFalse((self.folder / "runs").exists())

    def test_a_match_has_the_same_games_on_any_number(self):
        for more in [["--pairs", 30], ["--sprt", 0, 60]]:
            flags = ["match", "material", "depth:1", "--nodes", 100, *more, "--threads", 1, "--pgn"]
            self.assertEqual(self.result(*flags, "three.pgn", prefix=ranks(3)), self.result(*flags, "one.pgn"))
        self.assertEqual(*(without_times(self.folder / name) for name in ["three.pgn", "one.pgn"]))

    def test_tune_gives_the_same_values_on_any_ranks(self):
        engine = [f"uci:{BIN / 'chessrl-uci'}", "--option", "Hash=1", "--vary", "MultiPV=3,1,6,2", "--nodes", 100]
        flags = ["tune", *engine, "--pairs", 3, "--steps", 2, "--threads", 1]
        self.assertEqual(self.result(*flags, prefix=ranks(2))["values"], self.result(*flags)["values"])


if __name__ == "__main__":
    unittest.main()
