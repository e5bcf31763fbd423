"""The engine as OpenBench builds and runs it, which is also the tuning build. It runs under the sanitizers."""

import os
import subprocess
import sys
import unittest

from support import BIN, ROOT, SMALL_TD, AppTest

# With any optimisation, the sanitizers make the searches take many minutes to compile.
SANITIZERS = "-O0 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
# These tests of UCI cover the parser, the rules, the model file, the evaluator and the search, and wait for no clock.
SANITIZED_TESTS = ["fuzzed", "untidy", "threads", "several_lines", "castling", "mate_counts"]


class Make(AppTest):
    def test_it_embeds_the_network_and_offers_the_margins(self):
        model = self.folder / "0A1B2C3D"
        (self.folder / self.result("train", *SMALL_TD, "--steps", 1)["model"]).rename(model)
        expected = subprocess.check_output([BIN / "chessrl-uci", "--model", model, "bench", "6"], text=True).split()[0]

        engine = self.folder / "engine-0A1B2C3D"
        flags = [f"EXE={engine}", f"EVALFILE={model}", "CXX=g++", "TUNE=1", f"BUILD={self.folder / 'build'}"]
        flags += ["BUILD_TYPE=None", f"CXXFLAGS={SANITIZERS}"]
        done = subprocess.run(["make", f"-j{os.cpu_count()}", *flags], cwd=ROOT, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        model.unlink()

        def said(text):
            return subprocess.check_output([engine], input=text, text=True)

        self.assertEqual(said("bench 6\n").split()[0], expected)
        self.assertIn("option name search_futility_base type spin", said("uci\n"))
        self.assertNotEqual(said("setoption name search_futility_base value -100\nbench 6\n").split()[0], expected)

        (self.folder / "chessrl").symlink_to(BIN / "chessrl")
        engine.rename(self.folder / "chessrl-uci")
        tests = [sys.executable, "-B", ROOT / "tests/apps/test_uci.py", *(f"-k{name}" for name in SANITIZED_TESTS)]
        done = subprocess.run(tests, env=os.environ | {"CHESSRL_BIN": str(self.folder)}, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("Sanitizer", done.stderr)
        self.assertNotIn("runtime error", done.stderr)


if __name__ == "__main__":
    unittest.main()
