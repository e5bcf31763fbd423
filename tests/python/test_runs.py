"""Training, players and matches."""

import contextlib
import io
import itertools
import os
import signal
import sys
import threading
import time

import chessrl
import numpy as np
from support import SMALL_ONLINE, SMALL_TD, AppTest

SMALL = {"hidden": 8, "games_per_step": 6, "nodes": 10, "batch": np.int64(64), "progress": False}
SMALL |= {"reuse": 4, "ply_cap": 50}


class Runs(AppTest):
    def test_train_gives_the_commands_bytes(self):
        self.result("train", *SMALL_TD, "--steps", 5, "--out", "command")
        seen = []
        run = chessrl.train(
            out=self.folder / "run", callback=lambda step: seen.append(step) or step.steps == 3, **SMALL
        )
        self.assertEqual(([step.games for step in seen], run.stopped), ([6, 12, 18], True))
        self.assertGreater(seen[-1].metrics["loss"], 0)
        with self.assertRaises(ZeroDivisionError):
            chessrl.train(out=run.folder, resume=True, callback=lambda step: 1 / 0, progress=False)
        with contextlib.redirect_stderr(io.StringIO()) as bar:
            run = chessrl.train(out=run.folder, resume=True, steps=5)
        self.assertIn("%|", bar.getvalue())
        self.assertEqual(bytes(run.model), self.model_bytes("command"))
        self.assertEqual(self.outcome_of("run"), self.outcome_of("command"))

        self.result("train", *SMALL_ONLINE, "--steps", 2, "--out", "online", "--init", "run")
        online = chessrl.train(
            "online-td",
            out=self.folder / "again",
            steps=2,
            init=run.model,
            depth=2,
            top_n=[3, 2],
            lr=3e-3,
            parallel_games=3,
            moves_per_step=2,
            batch=4,
            progress=False,
        )
        self.assertEqual(bytes(online.model), self.model_bytes("online"))
        self.assertEqual(chessrl.settings("td")["hidden"].default, "32")

    def test_a_match_is_the_commands(self):
        ours = chessrl.match(chessrl.Model(), "depth:1", pairs=3, nodes=200, seed=4)
        theirs = self.result("match", "default", "depth:1", "--pairs", 3, "--nodes", 200, "--seed", 4)
        self.assertEqual((ours.wins, ours.elo_low, len(ours.games)), (theirs["wins"], theirs["elo_low"], 6))

    def test_a_function_plays(self):
        def searcher(board):
            return chessrl.Player("depth:3").choose(board).move

        result = chessrl.match(searcher, "random", game="draughts", pairs=4, threads=2)
        self.assertGreater(result.score, 0.8)
        self.assertIn('[White "searcher"]', result.games[0])
        self.assertRaisesRegex(ValueError, "function.*a1a1", chessrl.match, lambda board: "a1a1", "random")
        self.assertRaises(ZeroDivisionError, chessrl.match, lambda board: 1 / 0, "random", threads=2)

    def test_a_fault_in_a_tournament_loses_one_game(self):
        moves = itertools.count()

        def flaky(board):
            number = next(moves)
            return "a1a1" if number == 30 else 1 / 0 if number == 60 else board.legal_moves[0]

        players = [flaky, "random", chessrl.Player.mcts(lambda boards: 1 / 0)]
        with self.assertLogs("chessrl") as logged:
            league = chessrl.tournament(players[:2], game="connect-four", pairs=20)
            broken = chessrl.tournament(players[1:], game="connect-four", pairs=2)
        self.assertEqual((league.matches[0, 1].forfeits, league.standings[0].games), ((2, 0), 40))
        self.assertEqual(broken.matches[0, 1].forfeits, (0, 4))
        self.assertRegex("\n".join(logged.output[:2]), "a1a1.*loses\n.*raised ZeroDivisionError")
        self.assertRaises(SystemExit, chessrl.tournament, [lambda board: sys.exit(), "random"])

    def test_a_function_evaluates_under_mcts(self):
        model, sizes = chessrl.Model(), []

        def evaluate(boards):
            sizes.append(len(boards))
            return [np.ones(len(board.legal_moves)) for board in boards], model.evaluate(boards)

        hanging_queen = chessrl.Board("rnb1kbnr/pppp1ppp/8/4p1q1/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3")
        decision = chessrl.Player.mcts(evaluate, batch_size=8).choose(hanging_queen, nodes=600)
        self.assertEqual((decision.move, decision.nodes, max(sizes)), ("f3g5", 600, 8))
        for answer, cause in [(None, "must return"), (([[1]], [0]), "one prior"), (([], [np.nan]), "from -1 to 1")]:
            player = chessrl.Player.mcts(lambda boards, answer=answer: answer)
            self.assertRaisesRegex(ValueError, cause, player.choose, hanging_queen)

    def test_ctrl_c_ends_long_calls_while_other_threads_run(self):
        board = chessrl.Board()
        large = chessrl.train(
            "supervised",
            data=self.some_games(),
            steps=0,
            blocks=8,
            channels=128,
            out=self.folder / "large",
            progress=False,
        ).model
        practised = chessrl.Player("default")
        practised.choose(board, nodes=100)
        for work in [
            lambda: chessrl.train(out=self.folder / "run", minutes=100, **SMALL),
            lambda: chessrl.match("default", "depth:20", pairs=1000),
            lambda: chessrl.Player("default").choose(board, depth=100),
            lambda: practised.choose(board, nodes=10**10),
            lambda: large.evaluate(300_000 * [board]),
        ]:
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            began = time.perf_counter()
            self.assertRaises(KeyboardInterrupt, work)
            self.assertLess(time.perf_counter() - began, 60)  # each would take many minutes
        self.assertEqual(chessrl.Model(self.folder / "run").recipe["steps"], len(self.steps("run")))
