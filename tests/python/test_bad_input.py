"""Whatever is passed, the answer is a result or a ValueError."""

import contextlib
import os

import chessrl
import numpy as np
from support import AppTest

JUNK = [
    None,
    -1,
    0,
    2**70,
    1.5,
    float("nan"),
    "",
    "junk",
    "\udc80",
    "\0",
    "é" * 999,
    b"\xff",
    [],
    [None],
    {},
    {1: 2},
    object(),
    np.zeros((2, 2)),
    chessrl.Board(game="draughts"),
]


class BadInput(AppTest):
    def test_junk_in_each_argument(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        board, model, env = chessrl.Board(), chessrl.Model(), chessrl.VectorEnv(1)

        def load(**options):
            return list(chessrl.GameLoader(**options))

        match = {
            "first": "random",
            "second": "random",
            "pairs": 1,
            "game": None,
            "depth": None,
            "nodes": None,
            "movetime": None,
            "tc": None,
            "openings": None,
            "seed": 1,
            "threads": 1,
        }
        train = {
            "learner": "td",
            "out": "run",
            "force": True,
            "steps": 0,
            "minutes": None,
            "threads": 1,
            "init": None,
            "data": None,
            "callback": None,
            "hidden": 8,
            "game": "chess",
            "preset": "default",
        }
        for function, good in [
            (chessrl.Board, {"fen": None, "game": "chess", "chess960": False}),
            (chessrl.Board.from_python_chess, {"board": None}),
            (board.push, {"move": None}),
            (board.san, {"move": None}),
            (board.legal_actions, {"view": None, "action_space": "from-to"}),
            (lambda action: board.copy().push_action(action), {"action": None}),
            (chessrl.action_count, {"game": "chess", "action_space": "from-to"}),
            (chessrl.SelfPlay, {"game": "chess", "encoding": "planes", "simulations": 2, "seed": 1, "rule": "puct"}),
            (lambda **options: env.reset(options=options), {"reset_mask": None, "boards": None}),
            (lambda **options: chessrl.tournament(pairs=1, **options), {"players": ["random"] * 2, "game": None}),
            (chessrl.encode, {"boards": [board], "encoding": "planes"}),
            (chessrl.Model, {"source": None}),
            (chessrl.Model.from_bytes, {"contents": None}),
            (model.evaluate, {"boards": None}),
            (model.policy, {"board": None}),
            (model.with_weights, {"weights": None}),
            (lambda values: model.with_weights({"output.bias": values}), {"values": None}),
            (chessrl.VectorEnv, {"num_envs": 1, "game": "chess", "view": "mover", "ply_cap": 9, "opening_plies": 0}),
            (env.reset, {"seed": 1, "options": None}),
            (env.step, {"actions": None}),
            (env.board, {"index": 0}),
            (
                load,
                {
                    "files": self.some_games(),
                    "batch_size": 999,
                    "encoding": "planes",
                    "game": None,
                    "shuffle": 0,
                    "seed": 1,
                    "min_rating": 0,
                },
            ),
            (chessrl.Player, {"source": model, "way": None}),
            (chessrl.Player.mcts, {"evaluator": print, "exploration": 1, "batch_size": 1}),
            (chessrl.Player("greedy").choose, {"board": board, "depth": 1, "nodes": 1, "movetime": 1, "seed": 1}),
            (chessrl.match, match),
            (lambda **options: chessrl.train(progress=False, **options), train),
            (chessrl.settings, {"learner": None}),
        ]:
            for name in good:
                for index, junk in enumerate(JUNK):
                    if name == "steps" and junk is None:
                        continue  # which would be a whole run
                    with self.subTest((function, name, index)), contextlib.suppress(ValueError):
                        function(**good | {name: junk})
        self.assertEqual(board.moves, [])

    def test_the_cause_is_named(self):
        for cause, work in [
            ("king", lambda: chessrl.Board("8/8/8/8/8/8/8/8 w - - 0 1")),
            ("e5", lambda: chessrl.Board().push("e5")),
            ("no move to take back", lambda: chessrl.Board().pop()),
            ("No such file", lambda: chessrl.Model(self.folder / "missing")),
            ("not of chess", lambda: chessrl.Model().evaluate([chessrl.Board(game="draughts")])),
            ("unknown setting", lambda: chessrl.train(hiden=8, progress=False)),
            ("lambda must be", lambda: chessrl.train(progress=False, **{"lambda": 2})),
            ("no legal move", lambda: chessrl.Player("random").choose(chessrl.Board("7k/5Q2/6K1/8/8/8/8/8 b"))),
        ]:
            self.assertRaisesRegex(ValueError, cause, work)
