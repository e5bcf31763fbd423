"""Self-play on a network in Python, the measurements beside their commands, and the manual's study."""

import os
import pickle
import re
import shutil
import unittest
from unittest import mock

import chessrl
import numpy as np
from support import CASES, ROOT, SMALL_TD, AppTest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from test_runs import SMALL

COLUMNS = {"encoding": "piece-squares", "action_space": "columns"}


def even(inputs):
    return np.zeros((len(inputs), 7)), np.zeros(len(inputs))


def first_move(board):
    return board.legal_moves[0]


class OwnNetwork(unittest.TestCase):
    def test_self_play_gives_whole_games_in_full_batches(self):
        sizes = []

        def evaluate(inputs):
            sizes.append(len(inputs))
            return even(inputs)

        def self_play():
            return chessrl.SelfPlay(game="connect-four", simulations=8, parallel_games=32, **COLUMNS)

        samples = self_play().play(evaluate, 50)
        np.testing.assert_equal(samples, self_play().play(even, 50))
        self.assertGreater(np.mean(sizes), 30)
        self.assertGreaterEqual(samples.games[-1] + 1, 50)
        np.testing.assert_allclose((samples.policies * samples.action_mask).sum(1), 1, atol=1e-5)
        for game in range(50):
            rows = np.flatnonzero(samples.games == game)
            self.assertEqual(samples.inputs[rows].sum(1).tolist(), list(range(len(rows))))
            self.assertEqual(samples.results[rows[-1]], 0 if samples.values[rows[-1]] < 0.99 else 1)
            np.testing.assert_array_equal(samples.results[rows[1:]], -samples.results[rows[:-1]])

    def test_a_module_searches_as_its_model_does(self):
        import torch

        model = chessrl.Model(ROOT / "tests/stored/v1-a2c")
        network = model.to_torch().requires_grad_(False)
        own = chessrl.Player.mcts(lambda inputs: network(torch.from_numpy(inputs)), encoding=network.encoding)
        board = chessrl.Board(game=model.game)
        self.assertEqual(
            own.choose(board, nodes=60).line, chessrl.Player(model, way="mcts").choose(board, nodes=60).line
        )

    def test_a_bad_answer_is_named_and_loses_no_game(self):
        self_play = chessrl.SelfPlay(game="connect-four", parallel_games=2, **COLUMNS)
        for answer, cause in [
            (None, "must return"),
            ((np.zeros((2, 6)), np.zeros(2)), r"shape \(2, 7\)"),
            ((np.full((2, 7), np.nan), np.zeros(2)), "not a number"),
            ((np.zeros((2, 7)), np.full(2, 3)), "from -1 to 1"),
        ]:
            self.assertRaisesRegex(ValueError, cause, self_play.play, lambda _, answer=answer: answer, 1)
        self.assertTrue(self_play.play(even, 1).has_result.all())

    def test_players_pickle(self):
        board = chessrl.Board(game="connect-four")
        for player in [
            chessrl.Player("depth:2"),
            chessrl.Player(first_move),
            chessrl.Player.mcts(even, noise=0.5, **COLUMNS),
        ]:
            self.assertEqual(pickle.loads(pickle.dumps(player)).choose(board, nodes=50), player.choose(board, nodes=50))


class Measurements(AppTest):
    def test_a_sequential_test_is_the_commands(self):
        ours = chessrl.match("depth:1", "random", sprt=(0, 50))
        theirs = self.result("match", "depth:1", "random", "--sprt", 0, 50)
        self.assertEqual((ours.verdict, ours.llr, ours.wins), ("h1", theirs["llr"], theirs["wins"]))

    def test_score_and_compare_are_the_commands_and_take_a_function(self):
        games, puzzles = self.some_games(), CASES / "reports/mate_suite.epd"
        self.assertEqual(
            chessrl.score("greedy", games=games).share, self.result("score", "greedy", "--games", games)["top1"]
        )
        self.assertEqual(chessrl.score("default", puzzles=puzzles).share, 1)
        self.assertLess(chessrl.score(first_move, games=games, limit=3).share, 0.3)

        ours = chessrl.compare("greedy", first_move, "random", pairs=6, game="draughts")
        (self.folder / "log.pdn").write_text(ours.log)
        theirs = self.result("replay", "log.pdn")
        self.assertEqual(
            (ours.opponents[0].low, ours.disagreement_rate),
            (theirs["opponents"][0]["low"], theirs["disagreement_rate"]),
        )

    @unittest.skipUnless(
        shutil.which("stockfish", path=os.environ["PATH"] + ":/usr/games"), "Stockfish is not installed"
    )
    def test_rate_takes_a_function(self):
        with mock.patch.dict(os.environ, self.engines_at_depth(["stockfish"], 3)):
            rating = chessrl.rate(first_move, pairs=1, movetime=600_000)
        self.assertEqual((rating.rung, [result.losses for result in rating.rungs.values()]), (None, [2]))

    def test_a_tournament_is_the_commands(self):
        players = ["greedy", "depth:1", "depth:2"]
        ours = chessrl.tournament(players, game="draughts", pairs=10)
        theirs = self.result("tournament", *players, "--game", "draughts", "--pairs", 10)["players"]
        self.assertEqual([standing._asdict() for standing in ours.standings], theirs)
        self.assertEqual(sum(len(result.games) for result in ours.matches.values()), 60)

    def test_a_match_takes_the_commands_terms(self):
        terms = {
            "a_nodes": 300,
            "b_depth": 1,
            "adjudicate_win": (300, 2),
            "sprt": (-2.5, 90),
            "sprt_scale": "normalised",
        }
        ours = chessrl.match("default", "material", pairs=4, random_starts=True, **terms)
        flags = [word for name, value in terms.items() for word in [f"--{name.replace('_', '-')}", *np.ravel(value)]]
        theirs = self.result("match", "default", "material", "--pairs", 4, "--random-starts", *flags)
        self.assertEqual((ours.score, ours.llr), (theirs["score"], theirs["llr"]))
        for cause, bad in [
            ("time_margin needs a clock", {"time_margin": 5}),
            ("SCORE MOVES", {"adjudicate_win": [300]}),
            ("unknown setting", {"pears": 2}),
        ]:
            self.assertRaisesRegex(ValueError, cause, chessrl.match, "random", "random", **bad)
        self.assertRaisesRegex(ValueError, "a_nodes", chessrl.tournament, ["random", "greedy"], a_nodes=5)

    def test_a_rating_on_engines(self):
        engines = self.engines_at_depth(["glaurung", "toga2", "ethereal-chess", "stockfish"], 4)
        with mock.patch.dict(os.environ, engines):
            results = chessrl.rate_on_engines(first_move, pairs=1, tc="3600+60")
        self.assertEqual([result.losses for result in results.values()], [2] * 5)

    def test_a_sweep_is_the_commands_and_logs_for_tensorboard(self):
        common = {"seeds": 2, "steps": 3, "pairs": 2, "match_nodes": 30, "against": "greedy"}
        ours = chessrl.sweep(
            vary={"lr": [0.001, 0.01]}, out=self.folder / "ours", tensorboard=self.folder / "logs", **common, **SMALL
        )
        flags = [word for name, value in common.items() for word in [f"--{name.replace('_', '-')}", value]]
        self.result("sweep", *SMALL_TD[:-1], "--vary", "lr=0.001,0.01", "--out", "theirs", *flags)
        self.assertEqual(ours.table.read_text(), (self.folder / "theirs/sweep.csv").read_text())
        self.assertEqual([row.settings for row in ours.rows], [{"lr": 0.001}, {"lr": 0.01}])

        logged = EventAccumulator(str(self.folder / "logs/lr=0.01/seed-2")).Reload().Tensors("loss")
        self.assertEqual([event.step for event in logged], [2, 3])

    def test_the_manuals_study(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        names = {}
        for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
            exec(code, names)
        self.assertGreater(names["league"].standings[-1].score, names["league"].standings[1].score)
        self.assertTrue((self.folder / "tuned.onnx").exists())
