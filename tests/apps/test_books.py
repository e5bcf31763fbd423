"""Opening books that are too large to hold whole. tests/unit/match_test.cpp checks the order of their parts."""

import os
import re
import signal
import subprocess
import sys
import unittest

from support import BIN, AppTest, sanitized

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 {}\n"
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class LargeBooks(AppTest):
    def write_book(self, lines):
        """Each line's move number says which it is."""
        with (self.folder / "book.epd").open("w") as book:
            book.writelines(map(START.format, range(1, lines + 1)))

    @unittest.skipIf(sanitized(), "the sanitizers take memory of their own")
    def test_memory_does_not_grow_with_the_book(self):
        few = ["--openings", "book.epd", "--threads", "1"]
        commands = [
            [BIN / "chessrl-uci", "genfens 3 seed 1 book book.epd", "quit"],
            [BIN / "chessrl", "match", "random", "random", "--pairs", "1", *few],
            [BIN / "chessrl", "datagen", "--out", "a.txt", "--force", "--positions", "9", "--nodes", "9", *few],
        ]
        self.write_book(1_000_000)
        for command in commands:
            kibibytes = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *command], cwd=self.folder))
            self.assertLess(kibibytes, 90_000, command)

    def test_datagen_draws_from_all_of_it_and_resumes(self):
        self.write_book(200_000)
        flags = ["datagen", "--openings", "book.epd", "--nodes", 9, "--seed", 1]
        self.result(*flags, "--out", "whole.pgn", "--positions", 3000)
        self.result(*flags, "--out", "parts.pgn", "--positions", 1000)
        self.result(*flags, "--out", "parts.pgn", "--positions", 3000, "--resume")
        games = (self.folder / "whole.pgn").read_text()
        self.assertEqual(games, (self.folder / "parts.pgn").read_text())
        lines = [int(number) for number in re.findall(r'FEN ".* (\d+)"', games)]
        self.assertTrue(min(lines) < 65_000 and max(lines) > 135_000, lines)
        self.write_book(200_001)
        self.assert_refused("openings", *flags, "--out", "parts.pgn", "--positions", 4000, "--resume")

    def test_a_tournament_reads_its_book_once(self):
        players = ["random", "greedy", "depth:1"]
        result = self.result("tournament", *players, "--pairs", 1, "--openings", "-", input=START.format(1))
        self.assertEqual([player["games"] for player in result["players"]], [4, 4, 4])

    def test_ctrl_c_ends_the_reading(self):
        for *command, status in [
            ["match", "random", "random", 0],
            ["tournament", "random", "random", 0],
            ["datagen", "--out", "a.txt", "--positions", "9", 2],
        ]:
            with subprocess.Popen(
                [BIN / "chessrl", *command, "--openings", "-"],
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
            ) as process:
                # A write of more than the pipe holds returns only once the program is reading.
                block = START.format(1).encode() * 20_000
                process.stdin.write(block)
                os.kill(process.pid, signal.SIGINT)
                with self.assertRaises(BrokenPipeError):
                    for _ in range(20):
                        process.stdin.write(block)
                self.assertEqual(process.wait(), status)
                self.assertRegex(process.stdout.read().decode(), "Interrupted|stopped while reading")


if __name__ == "__main__":
    unittest.main()
