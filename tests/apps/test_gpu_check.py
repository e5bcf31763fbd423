"""The check for a GPU machine, on the emulator and at tiny sizes."""

import sys
import unittest

from support import BIN, ROOT, AppTest, skip_file

if not (BIN / "emulated_gpu_rates").exists():
    skip_file("this build has no emulator")


class GpuCheck(AppTest):
    program = ROOT / "benchmarks/gpu_check.py"

    def setUp(self):
        super().setUp()
        (self.folder / "chessrl").symlink_to(BIN / "chessrl")
        (self.folder / "gpu_rates").symlink_to(BIN / "emulated_gpu_rates")

    def check(self, *arguments):
        environment = {"CHESSRL_BIN": str(self.folder), "PATH": str(self.folder)}
        return self.run_app("--tiny", *arguments, prefix=[sys.executable, "-B"], env=environment)

    def stand_in(self, name, script):
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def test_it_repeats_and_measures_every_learner(self):
        done = self.check("repeats", "ops", "resnet", "learners", "--peak", 1e-6)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("with cuDNN 9.0.0 and cuBLASLt 13.0.0", done.stdout)
        self.assertEqual(done.stdout.count(": the same, "), 3)
        for name in ["0 x 2 network", "supervised", "nnue", "alphazero"]:
            self.assertRegex(done.stdout, rf"{name}: \S+ samples/s.* TFLOP/s, [\d.]+%")

    def test_skipped_tests_and_faults_fail_it_and_later_stages_still_run(self):
        self.stand_in("unit_tests", "echo '[  SKIPPED ] 9 tests.'")
        self.stand_in("compute-sanitizer", "echo '========= Invalid __global__ write'; exit 1")
        done = self.check("tests", "sanitizer", "ops")
        self.assertEqual(done.returncode, 1)
        for text in ["Invalid __global__ write", "product 16 16 16: ", "Failed: tests, sanitizer."]:
            self.assertIn(text, done.stdout)

    def test_a_card_that_does_not_start_ends_it_with_the_cause(self):
        self.stand_in("gpu_rates", "echo 'device cuda: the cause' >&2; exit 2")
        done = self.check("ops")
        self.assertEqual((done.returncode, done.stdout, done.stderr), (2, "", "device cuda: the cause\n"))


if __name__ == "__main__":
    unittest.main()
