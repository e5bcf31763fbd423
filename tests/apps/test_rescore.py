"""`chessrl data --rescore`, as an engine author uses it."""

import signal
import subprocess
import sys
import time
import unittest

from support import BIN, AppTest

SILENT_ENGINE = """
import sys
for line in sys.stdin:
    answer = {"uci": "uciok", "isready": "readyok", "go": "bestmove e2e4"}.get(line.split()[0])
    if answer:
        print(answer, flush=True)
"""
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
VALUES = {"p": 100, "n": 300, "b": 300, "r": 500, "q": 900}


class Rescore(AppTest):
    def setUp(self):
        super().setUp()
        self.result("datagen", "--nodes", 10, "--out", "old.vf", "--positions", 3000, "--seed", 1)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def rows(self, name):
        """Each position, its score for White, and its result."""
        self.result("data", name, "--out", "rows.txt", "--force")
        rows = [line.split(" | ") for line in self.read("rows.txt").decode().splitlines()]
        return [(fen, int(score), result) for fen, score, result in rows]

    def test_only_the_scores_change(self):
        result = self.result("data", "old.vf", "--rescore", "material", "--out", "new.vf")
        old, new = self.rows("old.vf"), self.rows("new.vf")
        self.assertEqual((result["positions"], result["skipped"], result["nodes"]), (len(old), 0, 0))
        self.assertEqual([row[::2] for row in new], [row[::2] for row in old])
        self.assertEqual(len(self.read("new.vf")), len(self.read("old.vf")))
        for fen, score, _ in new:
            pieces = fen.split()[0]
            balance = sum(value * (pieces.count(kind.upper()) - pieces.count(kind)) for kind, value in VALUES.items())
            self.assertAlmostEqual(score, balance, delta=100)
        self.assertEqual(sorted(path.name for path in self.folder.glob("new*")), ["new.vf"])

    def test_a_search_finds_mates_and_finished_games_get_their_results(self):
        fens = [
            "6k1/5ppp/8/8/8/8/8/3R2K1 w - - 0 1",
            "3R2k1/5ppp/8/8/8/8/8/6K1 b - - 1 1",
            "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
        ]
        (self.folder / "few.txt").write_text("".join(f"{fen} | 7 | 0.5\n" for fen in fens))
        for player in ["default", "depth:2", f"uci:{BIN / 'chessrl-uci'}"]:
            self.result("data", "few.txt", "--rescore", player, "--nodes", 2000, "--out", "new.txt", "--force")
            self.assertEqual([row[1] for row in self.rows("new.txt")], [31999, 32000, 0], player)

    def test_the_other_flags_apply_first(self):
        flags = ["--unique", "--shuffle", "--skip-checks", "--limit", 500]
        self.result("data", "old.vf", *flags, "--out", "a.txt")
        self.result("data", "old.vf", *flags, "--rescore", "default", "--out", "b.txt.zst")
        self.assertEqual([row[0] for row in self.rows("b.txt.zst")], [row[0] for row in self.rows("a.txt")])

    def test_the_bytes_depend_on_no_threads_and_no_stop(self):
        self.result("datagen", "--nodes", 10, "--out", "old.vf", "--positions", 100_000, "--resume")
        command = ["data", "old.vf", "--rescore", "material", "--nodes", 1, "--out"]
        self.result(*command, "whole.vf", "--threads", 3)
        for name, how in [("killed.vf", signal.SIGKILL), ("stopped.vf", signal.SIGINT)]:
            words = [str(word) for word in [BIN / "chessrl", *command, name, "--threads", 1]]
            partial = self.folder / f"{name}.partial"
            with subprocess.Popen(words, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
                while not partial.exists() or partial.stat().st_size == 0:
                    self.assertIsNone(process.poll())
                    time.sleep(0.001)
                process.send_signal(how)
                process.communicate()
            self.assertFalse((self.folder / name).exists())
            self.assert_refused("--resume", *command, name)
            self.assertIn("other games", self.run_app(*command, name, "--resume", "--limit", 9).stderr)
            self.assertIn(
                "another player", self.run_app(*command[:3], "default", *command[4:], name, "--resume").stderr
            )
            self.result(*command, name, "--resume", "--threads", 2)
            self.assertEqual(self.read(name), self.read("whole.vf"))

    def test_refusals_lose_nothing(self):
        for name in ["mine.vf", "other.vf.partial"]:
            (self.folder / name).write_text("mine")
        (self.folder / "start.txt").write_text(f"{START} | 0 | 0.5\n")
        (self.folder / "silent.py").write_text(SILENT_ENGINE)
        for cause, arguments in [
            ("--out", ["old.vf", "--rescore", "default"]),
            ("--rescore", ["old.vf", "--nodes", 5, "--out", "a.vf"]),
            ("no scores", ["old.vf", "--rescore", "random", "--out", "a.vf"]),
            ("no scores", ["start.txt", "--rescore", f"uci:{sys.executable} silent.py", "--out", "a.vf"]),
            ("--force", ["old.vf", "--rescore", "default", "--out", "mine.vf"]),
            ("input", ["old.vf", "--rescore", "default", "--out", "old.vf", "--force"]),
            ("no checkpoint", ["old.vf", "--rescore", "default", "--out", "other.vf", "--force"]),
        ]:
            self.assert_refused(cause, "data", *arguments)
        self.assertEqual({self.read("mine.vf"), self.read("other.vf.partial")}, {b"mine"})
        self.assertEqual(list(self.folder.glob("a.vf*")), [])


if __name__ == "__main__":
    unittest.main()
