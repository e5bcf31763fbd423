"""Each side's own name and limit, clocks, adjudication, and what a match writes into PGN."""

import datetime
import io
import re
import sys
import unittest

from support import BIN, AppTest, oracle

oracle("chess")
pgn = oracle("chess.pgn")
ENGINE = f"uci:{BIN / 'chessrl-uci'}"

# The real engine, which notes each `go` and then searches one ply.
LISTENER = """
import subprocess, sys
engine = subprocess.Popen(sys.argv[1], stdin=subprocess.PIPE, text=True)
for line in sys.stdin:
    if line.startswith("go"): open("heard", "a").write(line); line = "go depth 1\\n"
    print(line, end="", file=engine.stdin, flush=True)
"""


class MatchTerms(AppTest):
    def games(self, *arguments):
        path = self.folder / "games.pgn"
        path.unlink(missing_ok=True)
        self.played = self.result("match", *arguments, "--pgn", path)
        text = io.StringIO(path.read_text())
        return list(iter(lambda: pgn.read_game(text), None))

    def test_one_engine_plays_itself_under_two_names_and_limits(self):
        sides = ["--a-name", "deep", "--b-name", "shallow", "--a-depth", 5, "--b-option", "Hash=1"]
        for game in self.games(ENGINE, ENGINE, *sides, "--depth", 1, "--pairs", 2):
            tags = game.headers
            self.assertEqual((tags["TimeControl"], tags["Termination"], game.errors), ("-", "normal", []))
            day = datetime.datetime.strptime(tags["Date"], "%Y.%m.%d").date()
            self.assertLessEqual(abs(day - datetime.date.today()).days, 1)
            nodes = list(game.mainline())
            self.assertEqual([node.comment for node in nodes[:8]], ["book"] * 8)
            for node in nodes[8:]:
                depth = {"deep": 5, "shallow": 1}[tags["Black" if node.turn() else "White"]]
                self.assertRegex(node.comment, rf"^[+-](\d+\.\d\d|M\d+)/{depth} \d+\.\d{{3}}s")
        self.assertGreater(self.played["score"], 0.7)
        self.assertEqual(self.result("data", "games.pgn")["unscored"], 4 * 8)

    def test_a_player_without_scores_writes_none(self):
        self.games("random", "random", "--pairs", 1)
        self.assert_refused("no position has a score", "data", "games.pgn")

    def test_an_engine_is_told_both_clocks_and_the_moves_to_go(self):
        (self.folder / "listener.py").write_text(LISTENER)
        listener = f"uci:{sys.executable} listener.py {BIN / 'chessrl-uci'}"
        first, _ = self.games(listener, "random", "--a-tc", "3/1:40+1", "--b-tc", "0:20+0.5", "--pairs", 1)
        tags = [first.headers[f"{side}TimeControl"] for side in ["", "White", "Black"]]
        self.assertEqual(tags, ["?", "3/100+1", "20+0.5"])
        heard = (self.folder / "heard").read_text().splitlines()
        self.assertEqual(heard[0], "go wtime 100000 btime 20000 winc 1000 binc 500 movestogo 3")
        self.assertEqual([line[-1] for line in heard[:4]], list("3213"))
        self.assertGreater(int(heard[3].split()[2]), 150_000)

    def test_adjudication(self):
        games = self.games("default", "material", "--nodes", 500, "--adjudicate-win", 300, 2, "--pairs", 3)
        unmated = [game for game in games if not game.end().board().is_checkmate()]
        self.assertGreater(len(unmated), 2)
        for game in unmated:
            self.assertEqual(game.headers["Termination"], "adjudication")
            last = [float(node.comment.split("/")[0].replace("M", "99")) for node in list(game.mainline())[-4:]]
            self.assertTrue(all(abs(score) >= 3 for score in last) and last[0] * last[1] < 0, last)
        for game in self.games("default", "default", "--depth", 2, "--adjudicate-draw", 19000, 1, 9, "--pairs", 1):
            self.assertEqual((game.headers["Result"], game.headers["Termination"]), ("1/2-1/2", "adjudication"))
            self.assertIn(game.end().board().fullmove_number, range(9, 14))
        unscored = self.games("random", "random", "--adjudicate-draw", 10, 1, 0, "--pairs", 1)
        self.assertEqual({game.headers["Termination"] for game in unscored}, {"normal"})

    def test_bad_terms_are_refused(self):
        for cause, *flags in [
            ["time control", "--tc", "0/10"],
            ["time control", "--b-tc", "1:2:3"],
            ["needs a clock", "--time-margin", 5],
            ["--a-nodes excludes --a-tc", "--a-nodes", 5, "--a-tc", 1],
            ["--nodes must be", "--nodes", 0],
            ["--adjudicate-win must be", "--adjudicate-win", "x", 3],
            ["two Elo bounds", "--sprt", 0, "x"],
            ["no effect", "--a-nodes", 5, "--b-nodes", 9, "--nodes", 7],
            ["score above 0", "--adjudicate-win", 0, 3],
            ["logistic or normalised", "--sprt", 0, 5, "--sprt-scale", "bayes"],
            ["--sprt", "--sprt-scale", "logistic"],
        ]:
            self.assert_refused(cause, "match", "random", "random", *flags)
        self.assert_refused("glaurung, toga2", "match", "random", "engine:crafty")
        self.assert_refused("from 400 to", "match", "random", "level:100")

    def test_levels_rise_and_vary(self):
        result = self.result("match", "level:1400", "level:1000", "--pairs", 20)
        self.assertGreater(result["score"], 0.7)
        self.assertGreater(len({self.result("eval", "--elo", 400, "--seed", seed)["best"] for seed in range(8)}), 1)
        self.assert_refused("only a model", "play", "random", "--elo", 800)

    def test_eval_ranks_moves(self):
        for flags in [["default"], ["material", "--game", "draughts"], ["depth:2"]]:
            result = self.result("eval", *flags, "--lines", 4, "--nodes", 3000)
            scores = [move["score"] for move in result["moves"]]
            self.assertEqual((len({move["move"] for move in result["moves"]}), scores), (4, sorted(scores)[::-1]))
            self.assertEqual((result["best"], result["score"]), (result["moves"][0]["move"], scores[0]))

    def test_the_ladder_of_engines_names_each_with_its_version(self):
        engines = self.engines_at_depth(["glaurung", "toga2", "ethereal-chess", "stockfish"], 4)
        result = self.result("rate", "random", "--ladder", "engines", "--pairs", 1, "--tc", "3600+60", env=engines)
        names = [re.sub(r"\d[\d.]*", "N", row["name"]) for row in result["opponents"]]
        self.assertEqual(
            names, ["Glaurung N", "Toga II N", "Ethereal N", "Stockfish N without its network", "Stockfish N"]
        )
        self.assertEqual({(row["losses"], row["forfeits"]) for row in result["opponents"]}, {(2, 0)})


if __name__ == "__main__":
    unittest.main()
