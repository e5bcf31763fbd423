"""What the tests of the programs share."""

import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("CHESSRL_BIN", ROOT / "build/bin"))
CASES = ROOT / "tests/cases"
GAMES = ["chess", "draughts"]
SMALL_TD = ["td", "--hidden", 8, "--games-per-step", 6, "--nodes", 10, "--batch", 64, "--reuse", 4]
SMALL_TD += ["--ply-cap", 50, "--no-rating"]
SMALL_A2C = ["a2c", "--hidden1", 24, "--hidden2", 20, "--games-per-step", 12, "--eval-every", 2, "--eval-pairs", 2]
SMALL_SELECTIVE = ["online-td", "--hidden", 8, "--depth", 2, "--top-n", "3,2", "--lr", 0.003, "--no-rating"]
SMALL_ONLINE = [*SMALL_SELECTIVE, "--parallel-games", 3, "--moves-per-step", 2, "--batch", 4]
SMALL_CAUSAL = [*SMALL_SELECTIVE, "--preset", "causal", "--channels", "16,80", "--ply-cap", 4]
SMALL_SUPERVISED = ["supervised", "--blocks", 1, "--channels", 16, "--batch", 12, "--chunk", 5, "--no-rating"]
SMALL_SUPERVISED += ["--validate-every", 2, "--validation-positions", 20]
SMALL_ALPHAZERO = ["alphazero", "--widths", "16,8", "--simulations", 4, "--parallel-games", 6, "--games-per-chunk", 2]
SMALL_ALPHAZERO += ["--moves-per-step", 6, "--ply-cap", 10, "--batch", 16, "--chunk", 8, "--no-rating"]


def skip_file(reason):
    print(f"skipped: {reason}")
    sys.exit(77)


def sanitized():
    program = (BIN / "chessrl").read_bytes()
    return b"__asan_init" in program or b"__tsan_init" in program


def oracle(name, skip=skip_file):
    """An independent package to test against. Inside a test, `skip` must be that test's `skipTest`."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        skip(f"{error.name} is not installed; ./run peers installs it")


class AppTest(unittest.TestCase):
    """Each test runs in a folder of its own."""

    program = BIN / "chessrl"

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_app(self, *arguments, env=None, prefix=(), **options):
        command = [*prefix, self.program, *map(str, arguments)]
        environment = os.environ | (env or {})
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, errors="replace", check=False, **options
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

    def engines_at_depth(self, programs, depth):
        """An environment in which these engines search to a depth, whatever time they are given. Under a long limit,
        their games then do not depend on the machine's load. Skips the test if one is not installed."""
        folder = self.folder / "engines"
        folder.mkdir()
        for name in programs:
            program = shutil.which(name, path=os.environ["PATH"] + ":/usr/games")
            if program is None:
                self.skipTest(f"needs {name}; ./run peers installs it")
            (folder / name).write_text(f"#!/bin/sh\nsed -u 's/^go .*/go depth {depth}/; /^quit/q' | '{program}'\n")
            (folder / name).chmod(0o755)
        return {"PATH": f"{folder}:{os.environ['PATH']}"}

    def some_games(self, game="chess"):
        """A file of twelve games."""
        path = self.folder / f"some.{'pgn' if game == 'chess' else 'pdn'}"
        if not path.exists():
            self.result("match", "greedy", "random", "--game", game, "--pairs", 6, "--pgn", path)
        return path

    def start(self, *arguments, prefix=(), program=BIN / "chessrl", stderr=subprocess.DEVNULL, **options):
        """Starts a long run in the folder "run", and returns when it has made a few steps."""
        command = [*prefix, program, "train", *map(str, arguments), "--out", "run", "--minutes", "5", "--json"]
        process = subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=stderr, text=True, **options
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.terminate)
        while len(self.steps("run")) < 3:
            self.assertIsNone(process.poll())
            time.sleep(0.005)
        return process

    def steps(self, run):
        path = self.folder / run / "metrics.csv"
        return [int(line.split(",")[0]) for line in path.read_text().split("\n")[1:-1]] if path.exists() else []

    def outcome_of(self, run):
        """All that a run leaves, but for the time that its steps took."""
        rows = [line.split(",") for line in (self.folder / run / "metrics.csv").read_text().splitlines()]
        games = next((self.folder / run).glob("games.*")).read_text()
        columns = [column for column in zip(*rows, strict=True) if "second" not in column[0]]
        return self.model_bytes(run), columns, games

    def model_bytes(self, run):
        return (self.folder / run / "model.safetensors").read_bytes()
