"""`chessrl data` and `chessrl datagen`, as an engine author uses them."""

import gzip
import json
import shutil
import signal
import subprocess
import sys
import time
import unittest

from support import BIN, CASES, AppTest

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
QUICK = ["material", "--nodes", 30]
ENDINGS = ["txt", "bf", "vf", "binpack", "pgn"]
SILENT_ENGINE = """
import sys
moves = iter("a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 d2d3 d7d6 e2e3 e7e6 f2f3 f7f6 g2g3 g7g6 h2h3 h7h6".split()
             + "a1a2 a8a7 a2a1 a7a8".split() * 9)
for line in sys.stdin:
    word = line.split()[0]
    if word in ("uci", "isready", "go"):
        print({"uci": "uciok", "isready": "readyok"}.get(word) or "bestmove " + next(moves), flush=True)
"""
ONE_GAME = ["--openings", CASES / "positions/start.epd", "--depth", 6, "--positions", 1, "--threads", 1, "--seed", 1]
ONE_GAME += ["--max-opening-score", 0, "--all-positions"]


def scripted(name):
    return f"uci:sh '{CASES}/positions/{name}.sh'"


class DataTest(AppTest):
    def generate(self, name, positions=600, *flags, seed=1):
        return self.result("datagen", *QUICK, "--out", name, "--positions", positions, "--seed", seed, *flags)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def lines(self, *arguments):
        self.result("data", *arguments, "--out", "lines.txt", "--force")
        return self.read("lines.txt").decode().splitlines()


class Data(DataTest):
    def test_every_format_converts_to_every_other(self):
        count = self.generate("games.vf")["positions"]
        self.result("data", "games.vf", "--out", "expected.bf")
        for first in ENDINGS:
            self.result("data", "games.vf", "--out", f"a.{first}")
            for second in ENDINGS:
                with self.subTest(first=first, second=second):
                    result = self.result("data", f"a.{first}", "--out", f"b.{second}.gz", "--force")
                    self.assertEqual((result["positions"], result["skipped"]), (count, 0))
                    self.result("data", f"b.{second}.gz", "--out", "back.bf", "--force")
                    self.assertEqual(self.read("back.bf"), self.read("expected.bf"))
        self.assertEqual(gzip.decompress(self.read("b.bf.gz")), self.read("expected.bf"))

    def test_a_wrong_or_damaged_file_is_named(self):
        self.generate("a.vf")
        names = dict(zip(ENDINGS, ["text", "bulletformat", "viriformat", "binpack", "PGN"], strict=True))
        for real in ENDINGS:
            self.result("data", "a.vf", "--out", f"real.{real}")
            for claimed in set(ENDINGS) - {real}:
                shutil.copy(self.folder / f"real.{real}", self.folder / f"wrong.{claimed}")
                self.assert_refused(f"it seems to be {names[real]}", "data", f"wrong.{claimed}")
                self.result("data", f"wrong.{claimed}", "--format", real)
            with (self.folder / f"real.{real}").open("rb") as file:
                self.assertEqual(self.result("data", "-", stdin=file), self.result("data", f"real.{real}"))
        for ending, place in [("bf", "byte 96:"), ("vf", "byte 100:"), ("binpack", "byte 0:"), ("txt", "line 2:")]:
            (self.folder / f"cut.{ending}").write_bytes(self.read(f"real.{ending}")[:102])
            self.assert_refused(place, "data", f"cut.{ending}", "--out", "out.bf")
        self.assertEqual(list(self.folder.glob("*out.bf*")), [])
        (self.folder / "bare.pgn").write_text("1. e4 e5 1-0\n")
        self.assert_refused("no position has a score", "data", "bare.pgn")

    def test_no_file_is_replaced_unasked(self):
        self.generate("a.bf")
        before = self.read("a.bf")
        self.assert_refused("input", "data", "a.bf", "--out", "./a.bf", "--shuffle", "--force")
        self.assert_refused("standard output", "data", "a.bf", "--out", "-", "--format", "txt")
        (self.folder / "b.txt").write_text("mine")
        self.assert_refused("--force", "data", "a.bf", "--out", "b.txt")
        self.assertEqual((self.read("a.bf"), self.read("b.txt")), (before, b"mine"))

    def test_text_as_people_write_it(self):
        after = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
        text = f'\ufeffFEN | score | result\r\n\r\n{after}|+35|1-0\r\n"{after} | 35.0 | [1.0]"\r\n{after};35;1,0;\r\n'
        (self.folder / "a.txt").write_text(text)
        self.assertEqual(self.lines("a.txt"), [f"{after} | 35 | 1.0"] * 3)
        self.assertEqual(self.result("data", "a.txt")["losses"], 3)
        for line, cause in [(f"{START} | 0.35 | 1", "centipawns"), (f"{START} | 35 | -1", "result")]:
            (self.folder / "a.txt").write_text(line)
            self.assert_refused(cause, "data", "a.txt")

    def test_filters(self):
        self.generate("a.vf")
        whole = self.result("data", "a.vf")
        self.assertEqual(whole["skipped"], 0)
        self.assertEqual(self.result("data", "a.vf", "--skip-checks")["skipped"], whole["in_check"])
        self.assertEqual(self.result("data", "a.vf", "--skip-captures")["skipped"], whole["captures"])
        lines = self.lines("a.vf")
        small = [line for line in lines if abs(int(line.split("|")[1])) <= 100]
        self.assertEqual(self.lines("a.vf", "--max-score", 100), small)
        self.assertEqual(self.lines("a.vf", "--min-ply", 20), [line for line in lines if int(line.split()[5]) > 10])
        self.assertEqual(self.lines("a.vf", "--limit", 5), lines[:5])
        self.result("data", "a.vf", "--out", "a.bf")
        for flags, cause in [(["--min-ply", 9], "no move numbers"), (["--min-rating", 1], "who played")]:
            self.assert_refused(cause, "data", "a.bf", *flags)
        self.result("data", "a.bf", "--out", "uncounted.txt")
        self.assert_refused("no move numbers", "data", "uncounted.txt", "--min-ply", 9)
        (self.folder / "a.pgn").write_text('[White "A"]\n1. e4 {+0.10/1} e5 {-0.20/1} 2. d4 {+0.30/1} 1-0')
        self.assertEqual([line.split("|")[1] for line in self.lines("a.pgn", "--player", "a")], [" 10 ", " 30 "])

    def test_without_moves_the_capture_filter_goes_by_the_board(self):
        quiet = [START, "4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 9", "4k3/8/2p5/3n4/8/4N3/8/4K3 w - - 0 9"]
        quiet += ["7r/P7/8/4k3/8/8/8/4K3 w - - 0 9"]
        loud = [
            "4k3/8/8/3p4/8/8/8/3QK3 w - - 0 9",
            "4k3/8/8/3r4/4P3/8/8/4K3 w - - 0 9",
            "8/8/8/4k3/8/8/p7/4K3 b - - 0 9",
        ]
        (self.folder / "a.txt").write_text("".join(f"{fen} | {n} | 0.5\n" for n, fen in enumerate(quiet + loud)))
        for ending in ["bf", "vf", "binpack", "pgn"]:
            self.result("data", "a.txt", "--out", f"a.{ending}")
        for ending in ENDINGS:
            kept = [int(line.split("|")[1]) for line in self.lines(f"a.{ending}", "--skip-captures")]
            self.assertEqual(kept, [0, 1, 2, 3], ending)

    def test_a_killed_conversion_leaves_no_file(self):
        command = [BIN / "chessrl", "data", "-", "--out", "out.bf"]
        with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdin.write(f"{START} | 35 | 0.5\n".encode() * 20_000)  # more than the pipe holds
            process.stdin.flush()
            process.kill()
        self.result("data", CASES / "positions/entries.plain", "--out", "out.bf")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["out.bf"])

    def test_shuffling_and_interleaving(self):
        for name, sign, count in [("a.txt", 1, 30_000), ("b.txt", -1, 10_000)]:
            (self.folder / name).write_text("".join(f"{START} | {sign * n} | 0.5\n" for n in range(1, count + 1)))

        def scores(*flags):
            return [int(line.split("|")[1]) for line in self.lines("a.txt", "b.txt", *flags)]

        shuffled = scores("--shuffle", "--memory", 1)  # more than one megabyte of them
        self.assertEqual(shuffled, scores("--shuffle", "--memory", 1))
        mixed = scores("--interleave")
        self.assertEqual([score for score in mixed if score > 0], list(range(1, 30_001)))
        for order in [shuffled, mixed]:
            self.assertEqual(sorted(order), sorted(scores()))
            self.assertAlmostEqual(sum(score < 0 for score in order[:4000]), 1000, delta=100)
        games = self.generate("a.vf")["games"] + self.generate("b.binpack", seed=2)["games"]
        self.assertEqual(self.result("data", "a.vf", "b.binpack", "--interleave", "--out", "c.vf")["games"], games)

    def test_unique_keeps_the_first_of_each_position_in_any_memory(self):
        self.generate("a.vf", 20_000, "--random-plies", 2)
        lines = self.lines("a.vf", "a.vf")
        firsts = {}
        for line in lines:
            firsts.setdefault(tuple(line.split()[:4]), line)
        self.assertLess(len(firsts), len(lines) / 2)
        for memory in [1, 64]:
            self.assertEqual(self.lines("a.vf", "a.vf", "--unique", "--memory", memory), list(firsts.values()))
        self.assertEqual(sorted(self.lines("a.vf", "--unique", "--shuffle")), sorted(firsts.values()))
        self.assertEqual(self.result("data", "a.vf", "a.vf", "--unique")["repeats"], len(lines) - len(firsts))


class Datagen(DataTest):
    def test_the_bytes_depend_only_on_the_seed(self):
        for ending in [*ENDINGS, "bf.zst"]:
            with self.subTest(ending):
                result = self.generate(f"a.{ending}", 2000, "--threads", 1)
                self.assertEqual(self.result("data", f"a.{ending}")["positions"], result["positions"])
                self.generate(f"b.{ending}", 500, "--threads", 3)
                self.generate(f"b.{ending}", 2000, "--threads", 2, "--resume")
                self.assertEqual(self.read(f"a.{ending}"), self.read(f"b.{ending}"))
        unseeded = [self.result("datagen", *QUICK, "--out", f"{name}.bf", "--positions", 200) for name in "cd"]
        self.assertNotEqual(self.read("c.bf"), self.read("d.bf"))
        self.result("datagen", *QUICK, "--out", "c.bf", "--positions", 900, "--resume")
        self.generate("e.bf", 900, seed=unseeded[0]["seed"])
        self.assertEqual(self.read("c.bf"), self.read("e.bf"))

    def test_games_end_by_the_rules_with_their_true_results(self):
        self.result("datagen", "--nodes", 100, "--out", "a.pgn", "--positions", 5000, "--seed", 1, "--chess960")
        *games, _ = map(json.loads, self.run_app("games", "a.pgn", "--json").stdout.splitlines())
        for game in games:
            outcome = self.result("position", "--chess960", "--fen", game["fen"])["outcome"]
            mated = "0-1" if " w " in game["fen"] else "1-0"
            self.assertEqual(game["result"], mated if outcome == "checkmate" else "1/2-1/2")
        self.assertGreater(self.result("data", "a.pgn")["agreement"], 0.8)
        self.generate("quiet.bf")
        self.generate("all.bf", 600, "--all-positions")
        self.assertEqual([self.result("data", name)["in_check"] > 0 for name in ["quiet.bf", "all.bf"]], [False, True])

    def test_decided_games_can_end_early(self):
        whole = self.generate("whole.vf", 8000)
        early = self.generate("early.pgn", 8000, "--adjudicate-win", 500, 2)
        self.assertGreater(early["games"], 1.3 * whole["games"])
        won = [game for game in self.read("early.pgn").decode().split("[Event")[1:] if "1/2" not in game]
        self.assertGreater(len(won), 50)
        for game in won:
            last_score = game.rpartition("[%eval ")[2].partition("]")[0]
            self.assertEqual("-" in last_score, '"0-1"' in game)
            self.assertTrue("#" in last_score or abs(float(last_score)) >= 5, game)
        self.assert_refused("above 0", "datagen", "--out", "a.vf", "--positions", 1, "--adjudicate-win", 500, 0)

    def test_a_short_book_gives_no_game_twice(self):
        book = CASES / "reports/chess960_book.epd"
        self.generate("a.pgn", 2000, "--openings", book, "--chess960")
        games = self.read("a.pgn").decode().split("[Event")[1:]
        self.assertIn(book.read_text().strip(), games[0])
        self.assertEqual(len(set(games)), len(games))

    def test_a_killed_or_stopped_run_resumes_to_the_same_bytes(self):
        for name, how in [("killed.vf", signal.SIGKILL), ("stopped.vf", signal.SIGINT)]:
            command = [BIN / "chessrl", "datagen", "material", "--nodes", "1", "--out", name, "--seed", "1"]
            endless = [*command, "--positions", "1e9", "--threads", "1"]
            with subprocess.Popen(
                endless, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as process:
                while not (self.folder / name).exists() or not self.read(name):
                    self.assertIsNone(process.poll())
                    time.sleep(0.005)
                self.assert_refused("another program", *command[1:], "--positions", 1, "--resume")
                process.send_signal(how)
                process.communicate()
            wanted = self.result("data", name)["positions"] + 500
            for out, flag in [(name, "--resume"), ("whole.vf", "--force")]:
                self.result("datagen", "material", "--nodes", 1, "--seed", 1, "--out", out, "--positions", wanted, flag)
            self.assertEqual(self.read(name)[: len(self.read("whole.vf"))], self.read("whole.vf"))

    def test_a_write_that_was_cut_short_is_completed(self):
        self.generate("a.vf")
        whole = self.read("a.vf")
        (self.folder / "a.vf").write_bytes(whole[:-7])
        self.generate("a.vf", 600, "--resume")
        self.assertEqual(self.read("a.vf"), whole)

    def test_refusals_lose_nothing(self):
        self.generate("a.bf")
        (self.folder / "mine.bf").write_text("mine")
        arguments = ["datagen", *QUICK, "--positions", 900, "--out"]
        for cause, more in [
            ("--resume", ["a.bf"]),
            ("seed", ["a.bf", "--resume", "--seed", 2]),
            ("no checkpoint", ["mine.bf", "--force"]),
            ("no checkpoint", ["mine.bf", "--resume"]),
            ("Chess960", ["b.binpack", "--chess960"]),
            ("--format", ["b.data"]),
        ]:
            self.assert_refused(cause, *arguments, *more)
        longer = self.read("a.bf") * 2
        (self.folder / "a.bf").write_bytes(longer)
        self.assert_refused("datagen left it with", *arguments, "a.bf", "--resume")
        self.assertEqual((self.read("a.bf"), self.read("mine.bf")), (longer, b"mine"))

    def test_force_replaces_only_its_own_file_and_only_with_games(self):
        self.generate("a.bf")
        before = self.read("a.bf"), self.read("a.bf.checkpoint")
        arguments = ["--out", "a.bf", "--positions", 1, "--force"]
        self.assert_refused("did not start", "datagen", "uci:false", *arguments)
        self.assert_refused("has no option", "datagen", scripted("mate_zero"), "--option", "Bonus=1", *arguments)
        self.assertEqual((self.read("a.bf"), self.read("a.bf.checkpoint")), before)
        for foreign in [b"mine", before[0][::-1], before[0] * 2]:
            (self.folder / "a.bf").write_bytes(foreign)
            self.assert_refused("not the file that datagen wrote", "datagen", *QUICK, *arguments)
            self.assertEqual(self.read("a.bf"), foreign)
        (self.folder / "a.bf").write_bytes(before[0])
        self.generate("a.bf", 100, "--force", seed=2)
        self.generate("b.bf", 100, seed=2)
        self.assertEqual(self.read("a.bf"), self.read("b.bf"))

    def test_only_an_engines_exact_scores_are_stored(self):
        for name, flags, expected in [
            ("last_score_is_bound", [], [25, -62, -95, -900]),
            ("mate_zero", [], [25, -62, -95, -900]),
            ("needs_option", ["--option", "Bonus=40"], [65, -102, -55, -940]),
        ]:
            self.result("datagen", scripted(name), *flags, *ONE_GAME, "--out", f"{name}.txt")
            self.assertEqual([int(line.split("|")[1]) for line in self.lines(f"{name}.txt")], expected)

    def test_resume_needs_the_same_player(self):
        script = shutil.copy(CASES / "positions/needs_option.sh", self.folder / "engine.sh")
        bonus = ["--option", "Bonus=40"]
        arguments = [*ONE_GAME, "--out", "a.txt", "--resume"]
        self.result("datagen", "uci:sh engine.sh secret", *bonus, *arguments)
        self.assertNotIn(b"secret", self.read("a.txt.checkpoint"))
        self.assert_refused("another player", "datagen", "uci:sh engine.sh other", *bonus, *arguments)
        self.assert_refused("another player", "datagen", "uci:sh engine.sh secret", *arguments)
        self.result("datagen", f"uci:sh {script} secret", "--option", "bonus=40", *arguments)
        script.write_text(script.read_text() + "# another version\n")
        self.assert_refused("another player", "datagen", "uci:sh engine.sh secret", *bonus, *arguments)
        arguments = ["--nodes", 20, "--positions", 1, "--out", "b.vf", "--resume"]
        self.result("datagen", "level:800", *arguments)
        self.assert_refused("another player", "datagen", "level:1000", *arguments)

    def test_outside_engines(self):
        engine = f"uci:{BIN / 'chessrl-uci'}"
        self.result("datagen", engine, "--nodes", 100, "--out", "a.vf", "--positions", 300, "--seed", 1)
        self.assertGreater(self.result("data", "a.vf")["mean_absolute_score"], 10)
        by_depth = [self.result("datagen", engine, "--depth", n, "--out", f"{n}.vf", "--positions", 1) for n in [1, 4]]
        self.assertGreater(*(result["nodes"] / result["positions"] for result in reversed(by_depth)))
        self.assert_refused("outside engines", "datagen", "--movetime", 1, "--out", "c.vf", "--positions", 1)
        (self.folder / "silent.py").write_text(SILENT_ENGINE)
        arguments = ["--positions", 1, "--threads", 1, "--random-plies", 0, "--out", "b.vf"]
        self.assert_refused("no scores", "datagen", f"uci:{sys.executable} silent.py", *arguments)


if __name__ == "__main__":
    unittest.main()
