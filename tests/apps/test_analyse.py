"""`chessrl analyse`, with python-chess as the reader of what it writes."""

import io
import math
import shutil
import statistics
import unittest

from support import AppTest, oracle

chess = oracle("chess")
pgn = oracle("chess.pgn")

ANNOTATED = """[Event "A \\"friendly\\" game"]
[White "Zo\u00eb"]
[Black "B"]
[Result "1-0"]
[Opening "Mine"]

{Before it all \u2014 \u00bd a page} 1. e4 {[%clk 0:03:00] [%eval 9.99]} e5 $10 (1... c5 {the
Sicilian} 2. Nf3 (2. c3 d5) d6) 2. Qh5!? ; a hasty {one}
Nc6 3. Bc4 Nf6 (3... g6) {Oh no} 4. Qxf7# 1-0 {A short one}

[Event "Bad"]

1. e4 e4 *

[Event "From a position"]
[SetUp "1"]
[FEN "4k3/8/8/3q4/8/8/3R4/4K3 b - - 0 40"]

40... Qd6 41. Kf1? Qxd2 *
"""


def games_in(text):
    stream = io.StringIO(text)
    return list(iter(lambda: pgn.read_game(stream), None))


def accuracy(game, side):
    """By the formulas that Lichess has published."""
    scores = [node.eval().white().score(mate_score=32000) if node.eval() else None for node in game.mainline()]
    percents = [100 / (1 + math.exp(-0.00368208 * max(-1000, min(1000, score)))) for score in [0, *scores]]
    size = max(2, min(8, len(scores) // 10))
    windows = [percents[:size]] * (size - 2) + [percents[i : i + size] for i in range(len(percents) - size + 1)]
    sign = 1 if side == chess.WHITE else -1
    plies = range(0 if side == chess.WHITE else 1, len(scores), 2)
    weights = [max(0.5, min(12, statistics.pstdev(windows[ply]))) for ply in plies]
    losses = [max(0, sign * (percents[ply] - percents[ply + 1])) for ply in plies]
    each = [max(0, min(100, 103.1668 * math.exp(-0.04354 * lost) - 2.1669)) for lost in losses]
    return (statistics.fmean(each, weights) + statistics.harmonic_mean([max(1, one) for one in each])) / 2


class Analyse(AppTest):
    def analyse(self, name, *flags, out="out.pgn"):
        result = self.result("analyse", name, *flags, "--nodes", 3000, "--out", out, "--force")
        return result, (self.folder / out).read_text()

    def test_all_that_the_user_wrote_is_kept(self):
        (self.folder / "in.pgn").write_text(ANNOTATED)
        result, text = self.analyse("in.pgn")
        self.assertEqual([result[key] for key in ["games", "moves", "skipped", "blunders"]], [2, 10, 1, 3])
        first, second = games_in(text)
        self.assertEqual(first.errors + second.errors, [])
        self.assertIn(ANNOTATED.split("\n\n")[0], text)
        self.assertEqual(first.comment, "Before it all \u2014 \u00bd a page")
        e4, e5, qh5, _, bc4, nf6, mate = first.mainline()
        self.assertEqual(e4.clock(), 180)
        self.assertLess(abs(e4.eval().white().score()), 100)
        self.assertEqual((e5.nags, qh5.nags, nf6.nags), ({10}, {pgn.NAG_SPECULATIVE_MOVE}, {pgn.NAG_BLUNDER}))
        self.assertIn("(1... c5 {the\nSicilian} 2. Nf3 (2. c3 d5) d6)", text)
        self.assertIn("a hasty {one)", qh5.comment)
        self.assertRegex(nf6.comment, r"^\[%eval #1\] Blunder. \S+ was best.")
        self.assertEqual([line.san() for line in bc4.variations][:2], ["Nf6", "g6"])
        self.assertIn("Oh no", text)
        self.assertEqual((mate.eval(), mate.comment), (None, "A short one"))
        # The user's mark stands, and the better line takes the queen.
        qd6, kf1, _ = second.mainline()
        self.assertEqual((qd6.nags, kf1.nags), ({pgn.NAG_BLUNDER}, {pgn.NAG_MISTAKE}))
        self.assertEqual(qd6.variations[1].san(), "Rxd6")
        self.assertIn("40... Qd6??", text)
        # A second analysis of the result changes only the breaks of its lines.
        self.assertEqual(self.analyse("out.pgn", out="again.pgn")[1].split(), text.split())

    def test_marks_and_accuracy_follow_from_the_scores_on_any_threads(self):
        self.result("match", "level:1000", "level:1400", "--pairs", 2, "--pgn", "whole.pgn")
        cut = [chess.Board() for _ in range(4)]
        for board, game in zip(cut, games_in((self.folder / "whole.pgn").read_text()), strict=True):
            for move in list(game.mainline_moves())[:-1][:50]:
                board.push(move)
        (self.folder / "in.pgn").write_text("\n\n".join(str(pgn.Game.from_board(board)) for board in cut))
        result, text = self.analyse("in.pgn", "--threads", 1)
        self.assertEqual(self.analyse("in.pgn", "--threads", 3), (result, text))
        games = games_in(text)
        self.assertEqual([list(game.mainline_moves()) for game in games], [board.move_stack for board in cut])
        marked = [node for game in games for node in game.mainline() if node.nags]
        self.assertEqual(sum(pgn.NAG_BLUNDER in node.nags for node in marked), result["blunders"])
        self.assertEqual(len(marked), result["inaccuracies"] + result["mistakes"] + result["blunders"])
        self.assertGreater(len(marked), 10)
        for node in marked:
            if node.ply() > 1:
                self.assertLess(node.eval().pov(node.parent.turn()), node.parent.eval().pov(node.parent.turn()))
            self.assertIn(f"{node.parent.variations[1].san()} was best", node.comment)
        for game, sides in zip(games, result["sides"], strict=True):
            self.assertAlmostEqual(sides["white"]["accuracy"], accuracy(game, chess.WHITE), delta=0.5)
            self.assertAlmostEqual(sides["black"]["accuracy"], accuracy(game, chess.BLACK), delta=0.5)

    def test_other_games_and_players(self):
        for game, name, player in [("draughts", "in.pdn", "default"), ("connect-four", "in.pgn", "depth:3")]:
            self.result("match", "greedy", "random", "--game", game, "--pairs", 1, "--pgn", name)
            result, text = self.analyse(name, player, out=f"out.{name}")
            self.assertGreater(result["blunders"], 0)
            self.assertIn("was best.}", text)
            self.assertEqual(*(self.run_app("games", file, "--json").stdout for file in [name, f"out.{name}"]))

    def test_stockfish_as_the_judge(self):
        stockfish = shutil.which("stockfish", path="/usr/games")
        if stockfish is None:
            self.skipTest("needs stockfish; ./run peers installs it")
        (self.folder / "in.pgn").write_text(ANNOTATED)
        self.assertIn("3... Nf6?? {[%eval #1]}", " ".join(self.analyse("in.pgn", f"uci:{stockfish}")[1].split()))

    def test_refusals_lose_nothing(self):
        (self.folder / "in.pgn").write_text(ANNOTATED.split('[Event "Bad"]')[0])
        (self.folder / "mine").write_text("mine")
        for cause, arguments in [
            ("--force", ["in.pgn", "--out", "mine"]),
            ("input", ["in.pgn", "--out", "in.pgn", "--force"]),
            ("no scores", ["in.pgn", "random", "--out", "mine", "--force"]),
            ("missing.pgn", ["missing.pgn", "--out", "mine", "--force"]),
        ]:
            self.assert_refused(cause, "analyse", *arguments)
        self.assertEqual((self.folder / "mine").read_text(), "mine")


if __name__ == "__main__":
    unittest.main()
