"""Models as PyTorch modules and as ONNX, against the library's own kernels."""

import json

import chessrl
import numpy as np
import onnxruntime
import torch
from support import ROOT, AppTest
from test_boards import random_boards

STORED = ["v1-td", "v1-td-relations", "v1-a2c", "v1-online-td", "v1-programmed", "v1-supervised"]
EVERY_OTHER_LAYER = {
    "encoding": "planes-white",
    "layers": [
        {"name": "a", "type": "conv", "outputs": 6, "activation": "tanh"},
        {"type": "layer_norm"},
        {"name": "b", "type": "batch_norm", "activation": "sigmoid"},
        {"name": "c", "type": "multiply", "inputs": ["a", "b"]},
        {"type": "concat", "inputs": ["b", "c"]},
        {"type": "slice", "first": 3, "outputs": 5},
        {"name": "d", "type": "activation", "activation": "clipped_relu"},
        {"name": "from", "type": "conv", "size": 1, "outputs": 1},
        {"name": "to", "type": "dense", "input": "d", "outputs": "places"},
        {"type": "square_policy", "inputs": ["from", "to"]},
        {"type": "dense", "input": "d", "outputs": 1},
        {"type": "value"},
    ],
}
EVERY_LAYER_ON_MOVES = {
    "encoding": "board-state-white",
    "layers": [
        {"name": "places", "type": "sparse", "outputs": "places", "activation": "tanh"},
        {"name": "few", "type": "dense", "outputs": 1},
        {"type": "value"},
        {"name": "moves", "type": "moves", "outputs": 5},
        {"type": "concat", "inputs": ["few", "moves"]},
        {"type": "layer_norm", "activation": "relu"},
        {"type": "slice", "first": 0, "outputs": 4},
        {"name": "score", "type": "dense", "outputs": 1},
        {"type": "square_policy", "inputs": ["places", "places", "score"]},
    ],
}
BUCKETS = {
    "views": 2,
    "layers": [
        {"type": "sparse", "outputs": 8, "activation": "relu", "king_buckets": [0, 0, 1, 1] + [2] * 28},
        {"type": "dense", "outputs": 3, "buckets": 5},
        {"type": "dense", "outputs": 1, "buckets": 8},
        {"type": "value", "form": "logit"},
    ],
}


def outputs_of(network, boards):
    with torch.no_grad():
        outputs = network(torch.from_numpy(chessrl.encode(boards, network.encoding)))
    return [output.numpy() for output in (outputs if network.has_policy else [outputs])]


class Torch(AppTest):
    def new_model(self, learner, game, network, **settings):
        """With random weights everywhere, since some tensors start at zero."""
        data = {"data": self.some_games(game)} if learner == "supervised" else {}
        options = {"out": self.folder / "run", "force": True, "steps": 0, "progress": False}
        model = chessrl.train(learner, game=game, network=network, **options, **data, **settings).model
        random = np.random.default_rng(1)
        return model.with_weights(
            {name: x + random.uniform(-0.05, 0.05, x.shape) for name, x in model.weights().items()}
        )

    def models(self):
        yield chessrl.Model()
        yield chessrl.Model(ROOT / "models/international.safetensors")
        yield self.new_model("alphazero", "international", "resnet", widths=[8], blocks=1)
        yield from (chessrl.Model(ROOT / "tests/stored" / name) for name in STORED)
        for game in ["chess", "draughts", "connect-four"]:
            for name in ["small_resnet", "residual_mlp"]:
                yield self.new_model("alphazero", game, ROOT / f"examples/networks/{name}.json")
            yield self.new_model("alphazero", game, json.dumps(EVERY_OTHER_LAYER))
            yield self.new_model("a2c", game, json.dumps(EVERY_LAYER_ON_MOVES))
        yield self.new_model("td", "chess", "nnue")
        yield self.new_model("td", "chess", "nnue", form="plain", hidden=8, activation="crelu", mirror=True)
        layers = {"layers": [4, 3], "layer_activation": "screlu", "output_buckets": 2}
        yield self.new_model("td", "chess", "nnue", form="plain", hidden=32, activation="pairwise", **layers)
        yield self.new_model("alphazero", "chess", "actor-critic")
        yield self.new_model("alphazero", "draughts", "actor-critic", move_units=4)
        yield self.new_model("supervised", "chess", "actor-critic", channels=8, move_units=6)
        yield self.new_model("supervised", "chess", "cnn", channels=8)
        yield self.new_model("supervised", "chess", json.dumps(BUCKETS))
        yield self.new_model("online-td", "chess", "value-cnn", channels=[4, 4], hidden=4)

    def assert_same_answers(self, model, network):
        boards = random_boards(150, game=model.game)[::3]
        *logits, values = outputs_of(network, boards)
        view = "white" if "white" in model.encoding or model.encoding == "piece-planes" else "mover"
        signs = [-1 if view == "white" and board.turn == "black" else 1 for board in boards]
        np.testing.assert_allclose(values * signs, model.evaluate(boards), atol=1e-5)
        for row, board, policy in zip(logits[0], boards, model.policy(boards), strict=True) if logits else []:
            actions, first_of_twins = np.unique(board.legal_actions(view), return_index=True)
            if len(actions) == len(policy) > 0:
                np.testing.assert_allclose(torch.tensor(row[actions]).softmax(0), policy[first_of_twins], atol=1e-5)

    def test_every_architecture_goes_to_torch_and_to_onnx(self):
        for number, model in enumerate(self.models()):
            with self.subTest(f"{number}: {model}"):
                network = model.to_torch()
                self.assert_same_answers(model, network)
                for name, array in network.to_model().weights().items():
                    np.testing.assert_array_equal(array, model.weights()[name])

                model.export_onnx(self.folder / f"{number}.onnx")
                boards = random_boards(7, game=model.game)
                session = onnxruntime.InferenceSession(self.folder / f"{number}.onnx")
                outputs = session.run(None, {"inputs": chessrl.encode(boards, model.input_encoding)})
                for ours, theirs in zip(outputs_of(network, boards), outputs, strict=True):
                    np.testing.assert_allclose(theirs, ours, atol=1e-5)
        self.assertRaisesRegex(ValueError, "exists", model.export_onnx, self.folder / "0.onnx")

    def test_trained_weights_come_back_and_play(self):
        for name in ["v1-td-relations", "v1-supervised", "v1-programmed"]:
            model = chessrl.Model(ROOT / "tests/stored" / name)
            network = model.to_torch().train()
            boards = random_boards(64, game=model.game)
            optimizer = torch.optim.Adam(network.parameters(), 1e-3)
            for _ in range(3):
                outputs = network(torch.from_numpy(chessrl.encode(boards, network.encoding)))
                optimizer.zero_grad()
                ((outputs[1] if network.has_policy else outputs) - 0.5).square().mean().backward()
                optimizer.step()
            trained = network.eval().to_model()
            self.assertGreater(np.abs(trained.evaluate(boards) - model.evaluate(boards)).max(), 1e-3)
            self.assert_same_answers(trained, network)
            self.assertIn(chessrl.Player(trained).choose(boards[5], nodes=20).move, boards[5].legal_moves)

    def test_an_unknown_tensor_is_called_unknown(self):
        self.assertRaisesRegex(
            ValueError, "no tensor called 'hiden.bias'", chessrl.Model().with_weights, {"hiden.bias": [0]}
        )
