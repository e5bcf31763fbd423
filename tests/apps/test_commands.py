"""Each command, and its answers to bad input."""

import hashlib
import sys
import unittest

from support import BIN, GAMES, ROOT, SMALL_TD, AppTest

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/3R2K1 w - - 0 1"

BAD_ENGINE = """
import sys, time
for line in sys.stdin:
    word = line.split()[0]
    if word == "go" and sys.argv[1] == "crash": sys.exit(1)
    if word == "go" and sys.argv[1] == "hang": time.sleep(600)
    while word == "go" and sys.argv[1] == "babble": print("info string on and on")
    print({"uci": "uciok", "isready": "readyok", "go": "bestmove a1a1"}.get(word, ""), flush=True)
"""


class Commands(AppTest):
    def test_bad_usage_gets_one_line(self):
        model = (ROOT / "models/default.safetensors").read_bytes()
        (self.folder / "cut.safetensors").write_bytes(model[:5000])
        (self.folder / "text.safetensors").write_text("this is no model at all")
        for cause, *arguments in [
            ["command"],
            ["frobnicate", "frobnicate"],
            ["--depth", "perft"],
            ["--depth", "perft", "--depth", "-1"],
            ["--wat", "position", "--wat"],
            ["illegal move 'e2e5'", "position", "--moves", "e2e5"],
            ["not a move", "position", "--moves", "a\x07b"],
            ["unknown game", "position", "--game", "go"],
            ["unknown player", "match", "random", "randon"],
            ["depth:N", "match", "random", "depth:0"],
            ["--pairs", "match", "random", "random", "--pairs", "0"],
            ["time control", "match", "random", "random", "--tc", "fast"],
            ["excludes", "match", "random", "random", "--nodes", "5", "--movetime", "5"],
            ["no such file", "match", "random", "random", "--openings", "missing.epd"],
            ["cannot write", "match", "random", "random", "--pgn", "missing/games.pgn"],
            ["cannot find the program", "match", "random", "uci:no-such-engine"],
            ["truncated", "inspect", "cut.safetensors"],
            ["not a safetensors", "eval", "text.safetensors"],
            ["no latest", "eval", "latest"],
            ["--color", "play", "--color", "green"],
        ]:
            with self.subTest(arguments):
                self.assert_refused(cause, *arguments)
        self.assert_refused("CHESSRL_SIMD", "position", env={"CHESSRL_SIMD": "mmx"})

    def test_eval(self):
        result = self.result("eval", "--fen", MATE_IN_ONE)
        self.assertEqual((result["best"], result["value"], result["mate"]), ("d1d8", 1, 1))
        result = self.result("eval", "--fen", MATE_IN_ONE, "--moves", "Rd8")
        self.assertEqual((result["best"], result["value"]), (None, -1))

    def test_inspect(self):
        path = ROOT / "models/default.safetensors"
        for name in ["default", path]:
            self.assertEqual(self.result("inspect", name)["sha256"], hashlib.sha256(path.read_bytes()).hexdigest())

    def test_play_survives_mistakes_and_takes_moves_back(self):
        done = self.run_app("play", "--nodes", 100, "--fen", MATE_IN_ONE, input="Rd9\nundo\nKh1\nundo\nRd8\n")
        self.assertEqual(done.returncode, 0)
        self.assertIn("'Rd9' is not a move", done.stdout)
        self.assertIn("1. Rd8# {checkmate} 1-0", done.stdout)
        self.assertIn("default plays", self.run_app("play", "--color", "black", "--nodes", 100, input="").stdout)

    def test_default_is_the_bundled_model_of_the_game(self):
        flags = ["--game", "draughts", "--pairs", 15, "--nodes", 1000]
        result = self.result("match", "default", "material", *flags)
        self.assertGreater(result["score"], 0.7)
        self.assertEqual(result, self.result("match", ROOT / "models/draughts.safetensors", "material", *flags))
        self.result("train", "--game", "draughts", "--init", "default", "--steps", 0, "--no-rating", "--out", "run")
        self.result("train", "--config", "run/config.json", "--steps", 0, "--no-rating", "--out", "again")
        self.assertEqual(self.model_bytes("again"), self.model_bytes("run"))
        self.assert_refused("bundled model", "eval", "default", "--game", "connect-four")

    def test_the_default_model_beats_material(self):
        result = self.result("match", "default", "material", "--pairs", 15, "--nodes", 1000)
        self.assertEqual(result["wins"] + result["draws"] + result["losses"], 30)
        self.assertGreater(result["score"], 0.8)
        self.assertLess(result["elo_low"], result["elo"])

    def test_games_are_appended(self):
        for _ in range(2):
            self.result("match", "random", "greedy", "--pairs", 1, "--pgn", "games.pgn")
        self.assertEqual((self.folder / "games.pgn").read_text().count("[Event "), 4)

    def test_an_outside_engine_plays_like_the_same_engine_inside(self):
        for mode in [[], ["--chess960"]]:
            result = self.result("match", "default", f"uci:{BIN / 'chessrl-uci'}", "--pairs", 3, "--nodes", 300, *mode)
            self.assertEqual(result["pairs"], [0, 0, 3, 0, 0])

    def test_an_engine_that_misbehaves_loses_and_the_match_goes_on(self):
        (self.folder / "bad engine.py").write_text(BAD_ENGINE)
        faults = {"crash": "crashed", "hang": "hung", "babble": "hung", "cheat": "illegal move 'a1a1'"}
        for fault, message in faults.items():
            with self.subTest(fault):
                engine = f"uci:'{sys.executable}' 'bad engine.py' {fault}"
                patience = 0.5 if message == "hung" else 10
                done = self.run_app(
                    "match", "random", engine, "--pairs", 2, "--movetime", 1, "--engine-timeout", patience
                )
                self.assertEqual(done.returncode, 0)
                self.assertRegex(done.stdout, r"\+4 =0 -0.* 4 won by forfeit")
                self.assertEqual(done.stderr.count(message), 4, done.stderr)

    def test_the_referee_keeps_the_clock(self):
        done = self.run_app("match", "random", "depth:4", "--pairs", 1, "--tc", "0.001")
        self.assertIn("ran out of time", done.stderr)

    def test_compare_logs_its_games_and_replay_agrees(self):
        for game in GAMES:
            result = self.result("compare", "depth:1", "random", "--against", "greedy", "--pairs", 4, "--game", game)
            log = result.pop("log")
            self.assertEqual(self.result("replay", log), result)
            self.assert_refused("there already", "compare", "random", "random", "--against", "random", "--log", log)

    def test_play_draughts(self):
        done = self.run_app("play", "greedy", "--game", "draughts", "--fen", "W:Wc3:Bd4", input="c3-b4\nc3xe5\n")
        self.assertIn("a capture must be made", done.stdout)
        self.assertIn("1. c3:e5 {no_moves} *", done.stdout)

    def test_the_settings_page_is_current(self):
        self.assertEqual(self.run_app("settings").stdout, (ROOT / "docs/settings.md").read_text())

    def test_cuda_works_or_is_refused_in_one_line_before_anything_is_written(self):
        train = ["train", *SMALL_TD, "--steps", 2, "--device", "cuda", "--out", "run"]
        if self.run_app(*train).returncode == 0:
            self.assertEqual(self.steps("run"), [1, 2])
        else:
            self.assert_refused("device cuda: ", *train)
            self.assertFalse((self.folder / "run").exists())


if __name__ == "__main__":
    unittest.main()
