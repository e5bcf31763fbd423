"""Evaluation and weights. The formulas here are those of docs/model-file.md, in NumPy."""

import pickle
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor

import chessrl
import numpy as np
from nnue_formula import chess_logit, nnue_logit
from support import ROOT
from test_boards import random_boards


def dense(x, weights, name):
    return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


def nnue_values(weights, boards):
    def view(board, viewer):
        flip = 31 if viewer == "black" else 0
        return [
            (2 * (color != viewer) + (kind == "king")) * 32 + (square ^ flip)
            for color, kind, square in board.pieces().values()
        ]

    def logit(board):
        if board.game == "chess":
            return chess_logit(weights, board.fen())
        return nnue_logit(weights, view(board, board.turn), view(board, "black" if board.turn == "white" else "white"))

    return np.tanh(np.array([logit(board) for board in boards]) / 2)


class Models(unittest.TestCase):
    def test_an_nnue_is_its_formula(self):
        with tempfile.TemporaryDirectory() as folder:
            settings = {"hidden": 8, "games_per_step": 6, "nodes": 10, "batch": 64, "lr": 0.05, "progress": False}
            chessrl.train("td", steps=4, out=f"{folder}/run", **settings)
            with_every_part = chessrl.Model(f"{folder}/run")
        for model in [chessrl.Model(), chessrl.Model(ROOT / "tests/stored/v1-td"), with_every_part]:
            boards = random_boards(600, game=model.game)
            np.testing.assert_allclose(model.evaluate(boards), nnue_values(model.weights(), boards), atol=1e-5)
            self.assertEqual(model.evaluate(boards[300]), model.evaluate(iter(boards))[300])
            self.assertEqual(model.evaluate([]).shape, (0,))

    def test_an_actor_critic_is_its_formula(self):
        model = chessrl.Model(ROOT / "tests/stored/v1-a2c")
        weights, board = model.weights(), random_boards(4, game=model.game)[3]
        hidden = np.maximum(
            dense(np.maximum(dense(chessrl.encode(board, model.encoding), weights, "hidden1"), 0), weights, "hidden2"),
            0,
        )
        odds = np.exp(np.add.outer(dense(hidden, weights, "from"), dense(hidden, weights, "to"))).ravel()[
            board.legal_actions()
        ]
        np.testing.assert_allclose(model.policy(board), odds / odds.sum(), atol=1e-5)
        self.assertAlmostEqual(model.evaluate(board), np.tanh(dense(hidden, weights, "value"))[0], 5)

    def test_weights_go_both_ways(self):
        for run in (ROOT / "tests/stored").glob("v1-*"):
            model = chessrl.Model(run)
            boards = random_boards(5, game=model.game)
            for twin in [model.with_weights(model.weights()), pickle.loads(pickle.dumps(model))]:
                np.testing.assert_array_equal(twin.evaluate(boards), model.evaluate(boards))
            self.assertEqual(bytes(model), (run / "model.safetensors").read_bytes())

        rng, boards = np.random.default_rng(1), random_boards(50)
        shapes = {"hidden.weight": (5, 768), "hidden.bias": (5,), "output.weight": (1, 10)}
        small = chessrl.Model(ROOT / "tests/stored/v2-td").with_weights(
            {name: rng.normal(0, 0.2, shape).T for name, shape in shapes.items()}
        )
        weights = small.weights()
        self.assertEqual(small.recipe, {})
        self.assertRaisesRegex(ValueError, "read-only", weights["hidden.bias"].fill, 0)
        self.assertRaisesRegex(ValueError, "hidden.weight", small.with_weights, {"hidden.bias": np.zeros(6)})
        self.assertRaisesRegex(ValueError, "not finite", small.with_weights, {"output.bias": [np.nan]})
        values = small.evaluate(boards)
        del small
        np.testing.assert_allclose(values, nnue_values(weights, boards), atol=1e-5)

    def test_threads_share_a_model(self):
        model, boards = chessrl.Model(), random_boards(1000)
        with ThreadPoolExecutor(4) as pool:
            for values in pool.map(model.evaluate, 20 * [boards]):
                np.testing.assert_array_equal(values, model.evaluate(boards))
