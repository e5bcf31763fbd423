"""Matches lose no games, spoil no file, and give no result that they have not measured."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import unittest

from support import BIN, CASES, SMALL_TD, AppTest

# A real engine behind a filter that gives it a fault.
FAULTY_ENGINE = """
import os, re, subprocess, sys, threading, time
fault, engine = sys.argv[1], subprocess.Popen(sys.argv[2], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
open("pids", "a").write(f"{os.getpid()} ")
def forward():
    for line in engine.stdout:
        if fault == "slow" and line.startswith("bestmove"): time.sleep(0.04)
        if not (fault == "classical" and "UCI_Chess960" in line): print(line, end="", flush=True)
threading.Thread(target=forward, daemon=True).start()
for line in sys.stdin:
    if line.startswith("go"):
        if fault == "deaf": open("thinking", "w").close(); time.sleep(600)
        line = re.sub(r"nodes \\d+", {"shallow": "depth 1", "endless": "infinite"}.get(fault, r"\\g<0>"), line)
    print(line, end="", file=engine.stdin, flush=True)
"""


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as file:
            return file.read().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Matches(AppTest):
    def engine(self, fault):
        (self.folder / "engine.py").write_text(FAULTY_ENGINE)
        return f"uci:'{sys.executable}' engine.py {fault} '{BIN / 'chessrl-uci'}'"

    def launch(self, *arguments):
        command = [BIN / "chessrl", *map(str, arguments), "--json"]
        process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def wait_for(self, name):
        while not (self.folder / name).exists():
            time.sleep(0.005)

    def test_games_go_only_into_a_file_of_games(self):
        self.result("train", *SMALL_TD, "--steps", 1, "--out", "run")
        self.result("compare", "greedy", "random", "--against", "random", "--pairs", 1, "--log", "log.pgn")
        (self.folder / "book.pgn").write_text("1. e4 e5 *\n")
        shutil.copy(CASES / "reports/flag_lone_king.epd", self.folder / "other.epd")
        for target in ["run/model.safetensors", "run/games.pgn", "book.pgn", "other.epd", "log.pgn", "new.pgn.zst"]:
            path = self.folder / target
            before = path.read_bytes() if path.exists() else None
            self.assert_refused(target, "match", "run", "random", "--openings", "book.pgn", "--pgn", target)
            self.assertEqual(path.read_bytes() if path.exists() else None, before)

    def test_matches_that_share_a_file_lose_no_game(self):
        flags = ["match", "random", "random", "--pairs", 40, "--pgn", "all.pgn", "--seed"]
        for process in [self.launch(*flags, seed) for seed in range(8)]:
            self.assertEqual(process.wait(), 0)
        self.assertEqual(self.result("games", "all.pgn", "--summary"), {"games": 640, "skipped": 0})

    def test_a_comparison_keeps_its_log_to_itself(self):
        self.launch("compare", self.engine("deaf"), "random", "--against", "random", "--log", "log.pgn")
        self.wait_for("thinking")
        self.assert_refused("another command", "compare", "greedy", "random", "--against", "random", "--log", "log.pgn")
        self.assert_refused("another command", "match", "greedy", "random", "--pgn", "log.pgn")
        for pid in (self.folder / "pids").read_text().split():
            os.killpg(int(pid), signal.SIGKILL)

    def test_records_name_the_players_and_show_no_path_or_argument(self):
        self.result("train", *SMALL_TD, "--steps", 1, "--out", "private/run")
        players = [self.folder / "private/run/model.safetensors", self.engine("--token=secret")]
        self.result("match", *players, "--pairs", 1, "--nodes", 50, "--pgn", "games.pgn")
        names = re.findall(r'\[White "(.*)"', (self.folder / "games.pgn").read_text())
        self.assertEqual(names, ["run", os.path.basename(sys.executable)])

    def test_an_engine_that_would_give_a_false_result_gives_none(self):
        for cause, engine, *flags in [
            ["did not start", "uci:/bin/false"],
            ["ignores node limits", self.engine("shallow")],
            ["ignores node limits", self.engine("endless")],
            ["does not keep to a move time", self.engine("slow"), "--movetime", 1],
            ["UCI_Chess960", self.engine("classical"), "--chess960"],
        ]:
            with self.subTest(engine):
                self.assert_refused(cause, "match", "material", engine, "--pairs", 1, *flags)

    def test_running_out_of_time_against_a_lone_king_is_a_draw(self):
        book = CASES / "reports/flag_lone_king.epd"
        result = self.result("match", "depth:6", "depth:6", "--pairs", 1, "--tc", 0.001, "--openings", book)
        self.assertEqual((result["draws"], result["forfeits"]), (2, 0))

    def test_few_games_claim_no_certainty(self):
        row = self.result("compare", "depth:2", "random", "--against", "random", "--pairs", 1)["opponents"][0]
        self.assertEqual((row["low"], row["high"]), (-1, 1))
        done = self.run_app("match", "depth:2", "random", "--pairs", 10, "--game", "draughts")
        self.assertNotIn("1200", done.stdout + done.stderr)
        self.assertIn("or more", done.stdout)

    def test_ctrl_c_ends_every_command_and_its_engines(self):
        deaf = self.engine("deaf")
        for command in [["match", "random", deaf], ["eval", deaf], ["compare", deaf, "random", "--against", "random"]]:
            with self.subTest(command[0]):
                (self.folder / "thinking").unlink(missing_ok=True)
                process = self.launch(*command, "--nodes", 10**9)
                self.wait_for("thinking")
                process.send_signal(signal.SIGINT)
                output = process.communicate(timeout=20)[0]
                if command[0] == "match":
                    self.assertTrue(json.loads(output)["interrupted"])
                deadline = time.monotonic() + 20
                while any(map(is_running, (self.folder / "pids").read_text().split())):
                    self.assertLess(time.monotonic(), deadline)

    def test_an_interrupted_match_gives_its_result_so_far(self):
        process = self.launch("match", "greedy", "random", "--pairs", 10**6, "--pgn", "games.pgn")
        self.wait_for("games.pgn")
        while (self.folder / "games.pgn").stat().st_size == 0:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate()[0])
        games = self.result("games", "games.pgn", "--summary")["games"]
        self.assertEqual((process.returncode, result["wins"] + result["draws"] + result["losses"]), (0, games))


if __name__ == "__main__":
    unittest.main()
