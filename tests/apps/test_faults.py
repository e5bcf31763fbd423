"""What happens to machines: kills, full disks, lost rights, closed pipes and damaged files."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
import unittest

from model_files import rewritten
from support import BIN, SMALL_A2C, SMALL_ONLINE, SMALL_SUPERVISED, SMALL_TD, AppTest, sanitized

KILLS = 200
EVERY_STEP = ["--checkpoint-seconds", 0]
NOBODY = 65534


class Faults(AppTest):
    def assert_resumes_whole(self):
        """The folder "run" holds a broken run of SMALL_TD."""
        steps = max(self.steps("run"), default=0) + 2
        self.result("train", "--resume", "--out", "run", "--steps", steps, "--no-rating")
        self.result("train", *SMALL_TD, "--out", "whole", "--force", "--steps", steps)
        self.assertEqual(self.outcome_of("run"), self.outcome_of("whole"))

    def test_kills_at_random_moments_change_nothing(self):
        rng = random.Random(1)
        learners = [SMALL_TD, [*SMALL_A2C, "--no-rating"], [*SMALL_ONLINE, "--ply-cap", 6]]
        learners.append([*SMALL_SUPERVISED, "--averaging", 0, "--data", self.some_games()])
        for learner in learners:
            began = time.perf_counter()
            self.result("train", *learner, *EVERY_STEP, "--steps", 10, "--out", "whole", "--force")
            seconds = time.perf_counter() - began
            kills, steps_at_kills = 0, set()
            while kills < KILLS / len(learners):
                shutil.rmtree(self.folder / "run", ignore_errors=True)
                status, patience = None, seconds / 2
                while status != 0:
                    # Some runs save at each step, and the others leave rows beyond their last checkpoint.
                    flags = ["--checkpoint-seconds", rng.choice([0, seconds / 8]), "--steps", 10, "--resume"]
                    command = [BIN / "chessrl", "train", *map(str, learner + flags), "--out", "run"]
                    with subprocess.Popen(
                        command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
                    ) as run:
                        time.sleep(rng.uniform(0, patience))
                        run.kill()
                        self.assertIn(status := run.wait(), [0, -signal.SIGKILL], run.stderr.read())
                    kills += status != 0
                    patience *= 1.03
                    steps_at_kills.add(len(self.steps("run")))
                self.assertEqual(self.outcome_of("run"), self.outcome_of("whole"), learner)
            self.assertGreater(len(steps_at_kills), 2)

    def test_a_quota_that_a_forced_run_meets_at_once_leaves_the_old_run(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

        self.result("train", *SMALL_TD, "--steps", 2, "--out", "run")
        before = {path.name: path.read_bytes() for path in (self.folder / "run").iterdir()}
        done = self.run_app("train", *SMALL_TD, "--steps", 1, "--out", "run", "--force", preexec_fn=limit)
        self.assertEqual(done.returncode, 2)
        self.assertIn("File too large", done.stderr)
        self.assertEqual({path.name: path.read_bytes() for path in (self.folder / "run").iterdir()}, before)

    def test_closed_streams(self):
        command = [BIN / "chessrl", "train", *map(str, SMALL_TD), "--steps", "3", "--out", "run"]
        done = subprocess.run(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *command], cwd=self.folder)
        self.assertEqual(done.returncode, 2)
        self.assert_resumes_whole()

    def test_a_full_standard_output_is_an_error(self):
        commands = [["chessrl", "settings"], ["chessrl", "--help"], ["chessrl", "position"], ["chessrl-uci", "-h"]]
        for program, *arguments in commands:
            with self.subTest(arguments), open("/dev/full", "w") as full:
                done = subprocess.run([BIN / program, *arguments], stdout=full, stderr=subprocess.PIPE)
                self.assertEqual((done.returncode, b"standard output" in done.stderr), (2, True))

    def test_threads_that_cannot_start_are_named(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))

        if sanitized():
            self.skipTest("the sanitizers reserve terabytes")
        self.assert_refused("cannot start 1000 threads", "train", *SMALL_TD, "--threads", 1000, preexec_fn=cap)
        commands = "setoption name Threads value 256\ngo depth 1\n"
        done = subprocess.run([BIN / "chessrl-uci"], input=commands, capture_output=True, text=True, preexec_fn=cap)
        self.assertRegex(done.stdout, "(?s)cannot start 256 threads.*bestmove")

    def test_a_quota(self):
        self.result("train", *SMALL_TD, "--steps", 2, "--out", "run")
        most = (self.folder / "run/checkpoint.safetensors").stat().st_size + 30_000

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))

        done = self.run_app("train", "--resume", "--out", "run", "--steps", 99, *EVERY_STEP, preexec_fn=limit)
        self.assertEqual(done.returncode, 2)
        self.assertIn("File too large", done.stderr)
        self.assert_resumes_whole()

    def test_a_folder_that_turns_read_only(self):
        as_user = {}
        if os.geteuid() == 0:  # whom no folder refuses
            self.folder.chmod(0o777)
            as_user = {"user": NOBODY, "program": shutil.copy(BIN / "chessrl", self.folder)}
        run = self.start(*SMALL_TD, *EVERY_STEP, stderr=subprocess.PIPE, **as_user)
        (self.folder / "run").chmod(0o555)
        message = run.communicate()[1]
        (self.folder / "run").chmod(0o755)
        self.assertEqual(run.returncode, 2)
        self.assertRegex(message, r"cannot (write|replace) .run/.*Permission denied")
        self.assert_resumes_whole()

    def test_closed_pipes(self):
        reading, writing = os.pipe()
        os.close(reading)
        command = [BIN / "chessrl", "train", *map(str, SMALL_TD), "--steps", "3", "--out", "run", "--force"]
        unread_progress = subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=writing)
        self.assertIn(b"Finished at step 3", unread_progress.stdout)
        unread_result = subprocess.run(command, cwd=self.folder, stdout=writing, stderr=subprocess.PIPE)
        os.close(writing)
        self.assertEqual(unread_result.returncode, 2)
        self.assertIn(b"cannot write to standard output", unread_result.stderr)
        self.assert_resumes_whole()

    def test_a_second_run_on_the_folder_and_then_sigterm(self):
        run = self.start(*SMALL_TD)
        for flags in [["--force"], ["--resume"]]:
            self.assert_refused("another run is using the folder", "train", *SMALL_TD, "--out", "run", *flags)
        run.terminate()
        self.assertIn('"interrupted": true', run.communicate()[0])
        self.assert_resumes_whole()

    def test_damaged_files_are_refused_in_little_memory(self):
        def cap():
            if not sanitized():  # they reserve terabytes
                resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))

        def with_shape(*shape):
            return lambda header: header["hidden.weight"].update(shape=shape)

        self.result("train", *SMALL_TD, "--steps", 2, "--out", "run")
        rng = random.Random(1)
        resume = ["train", "--resume", "--out", "run", "--steps", 3, "--threads", 1]
        for name, command in [("model", ["eval", "run"]), ("checkpoint", resume)]:
            path = self.folder / f"run/{name}.safetensors"
            good = path.read_bytes()
            cases = [("truncated", good[:size]) for size in [4, 100, len(good) - 1]]
            cases.append(("newer", rewritten(good, lambda header: header["__metadata__"].update(format_version="4"))))
            cases.append(("truncated", rewritten(good, with_shape(2**20, 2**20))))
            cases.append(("too large", rewritten(good, with_shape(2**62, 2**62))))
            cases.append(("not a safetensors", (2**60).to_bytes(8, "little") + good[8:]))
            for bit in [*rng.sample(range(8 * 600), 15), *rng.sample(range(8 * len(good)), 15)]:
                flipped = bytearray(good)
                flipped[bit // 8] ^= 1 << bit % 8
                cases.append(("cannot load", flipped))
            for cause, contents in cases:
                path.write_bytes(contents)
                self.assert_refused(cause, *command, preexec_fn=cap)
                self.assertEqual(path.read_bytes(), contents)
            path.write_bytes(rewritten(good, lambda header: None))
            self.result(*command)


if __name__ == "__main__":
    unittest.main()
