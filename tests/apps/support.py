"""What the tests of the programs share."""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("CHESSRL_BIN", ROOT / "build/bin"))
CASES = ROOT / "tests/cases"
GAMES = ["chess", "draughts"]
SMALL_TD = ["td", "--hidden", 8, "--games-per-step", 6, "--nodes", 10, "--batch", 64, "--no-rating"]
SMALL_ONLINE = ["online-td", "--hidden", 8, "--depth", 2, "--top-n", "3,2", "--lr", 0.003, "--no-rating"]
SMALL_CAUSAL = [*SMALL_ONLINE, "--preset", "causal", "--channels", "16,80", "--ply-cap", 4]
SMALL_SUPERVISED = ["supervised", "--blocks", 1, "--channels", 16, "--batch", 12, "--chunk", 5, "--no-rating"]
SMALL_SUPERVISED += ["--validate-every", 2, "--validation-positions", 20]


def skip_file(reason):
    print(f"skipped: {reason}")
    sys.exit(77)


def oracle(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        skip_file(f"{name} is not installed; ./run peers installs it")


class AppTest(unittest.TestCase):
    """Each test runs in a folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_app(self, *arguments, env=None, prefix=(), **options):
        command = [*prefix, BIN / "chessrl", *map(str, arguments)]
        environment = os.environ | (env or {})
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False, **options
        )

    def result(self, *arguments, **options):
        done = self.run_app(*arguments, "--json", **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def assert_refused(self, cause, *arguments, **options):
        done = self.run_app(*arguments, **options)
        self.assertEqual((done.returncode, done.stdout), (2, ""), (arguments, done.stderr))
        self.assertEqual(done.stderr.count("\n"), 1, done.stderr)
        self.assertIn(cause.lower(), done.stderr.lower())

    def some_games(self, game="chess"):
        """A file of twelve games."""
        path = self.folder / f"some.{'pgn' if game == 'chess' else 'pdn'}"
        if not path.exists():
            self.result("match", "greedy", "random", "--game", game, "--pairs", 6, "--pgn", path)
        return path

    def model_bytes(self, run):
        return (self.folder / run / "model.safetensors").read_bytes()
