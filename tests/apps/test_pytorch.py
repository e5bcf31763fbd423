"""Losses and gradients against PyTorch's, on fixed batches of real positions."""

import sys
import unittest

from support import ROOT, oracle

torch = oracle("torch")
sys.path.append(str(ROOT / "benchmarks"))
measure = oracle("measure")
torch_a2c = oracle("torch_a2c")
torch_resnet = oracle("torch_resnet")
torch_value_cnn = oracle("torch_value_cnn")


class PyTorch(unittest.TestCase):
    def test_losses_and_gradients_agree(self):
        peer = torch_a2c.TorchA2c()
        losses = peer.losses(literal=True)
        losses[0].backward()
        pairs = [(peer.ours["losses"], torch.stack(losses).detach())]
        for name in torch_a2c.LAYERS:
            pairs.append((peer.ours[f"gradient.{name}.weight"], peer.weights[name].grad.T))
            pairs.append((peer.ours[f"gradient.{name}.bias"], peer.biases[name].grad))
        for ours, theirs in pairs:
            # Within 1e-5 of the tensor's largest element, which is stricter than 1e-5 outright for the gradients.
            torch.testing.assert_close(ours, theirs, rtol=0, atol=1e-5 * min(1, theirs.abs().max().item()))


class Resnet(unittest.TestCase):
    """Convolutions of both sizes, normalisation, the residual add, pooling and the masked cross-entropy."""

    def setUp(self):
        self.peer = torch_resnet.TorchResnet(measure.exported("small-resnet"))

    def assert_close(self, ours, theirs):
        torch.testing.assert_close(ours, theirs.detach(), rtol=0, atol=1e-4 * theirs.abs().max().item() + 1e-8)

    def test_training_agrees(self):
        peer = self.peer
        loss = peer.loss()
        loss.backward()
        self.assert_close(peer.ours["loss"][0], loss)
        for name, weight in peer.weights.items():
            with self.subTest(name):
                self.assert_close(torch_resnet.as_torch(name, peer.ours[f"gradient.{name}"]), weight.grad)
        cells = 64 * len(peer.planes)
        for name, (mean, unbiased) in peer.moments.items():
            self.assert_close(peer.ours[f"batch.{name}.moments"], torch.stack([mean, unbiased * (cells - 1) / cells]))

    def test_folded_inference_agrees_with_running_statistics(self):
        peer = self.peer
        logits, values = peer.forward(peer.planes, lambda name, x: peer.normalised(name, x, False))
        self.assert_close(peer.ours["log_probabilities"], logits.log_softmax(1)[peer.legal])
        self.assert_close(peer.ours["values"], values)


class ValueCnn(unittest.TestCase):
    def test_values_and_an_online_update_agree(self):
        peer = torch_value_cnn.TorchValueCnn()
        logits = peer.white_logits(peer.children).detach() * peer.ours["signs"][:-1]
        torch.testing.assert_close(peer.ours["logits"], logits, rtol=0, atol=1e-5)
        peer.update()
        for name, weight in peer.weights.items():
            with self.subTest(name):
                theirs = peer.optimizer.state[weight]["exp_avg"]
                ours = torch_resnet.as_torch(name, peer.ours[f"mean.{name}"])
                torch.testing.assert_close(ours, theirs, rtol=0, atol=1e-3 * theirs.abs().max().item())


class LayerGraph(unittest.TestCase):
    """The graph and the loss of `export_inputs layer-graph`, written out layer by layer."""

    def logits(self, w, planes, training):
        f = torch.nn.functional

        def conv(name, x):
            return f.conv2d(x.movedim(3, 1), w[f"{name}.weight"].permute(3, 2, 0, 1), padding=1).movedim(1, 3)

        def dense(name, x):
            return x @ w[f"{name}.weight"] + w[f"{name}.bias"]

        def normalised(name, x):
            mean, variance = w[f"{name}.moments"].detach().clone()
            return f.batch_norm(
                x.movedim(-1, 1), mean, variance, w[f"{name}.scale"], w[f"{name}.bias"], training
            ).movedim(1, -1)

        a = normalised("a", conv("a", planes)).relu()
        b = (conv("b", a) + w["b.bias"] + a).tanh()
        c = b * dense("c.excite", dense("c.squeeze", b.mean((1, 2))).relu()).sigmoid()[:, None, None]
        g = f.layer_norm(b * torch.cat([a, c], 3)[..., 2:7], [5], w["g.scale"], w["g.bias"]).clamp(0, 1)
        return dense("l", normalised("k", 2 * g.mean((1, 2)) - dense("i", g.flatten(1))).sigmoid())[:, 0]

    def test_training_and_folded_inference_agree(self):
        ours = {
            name: torch.from_numpy(array).requires_grad_() for name, array in measure.exported("layer-graph").items()
        }
        torch.testing.assert_close(ours["folded"], self.logits(ours, ours["planes"], False), rtol=0, atol=1e-4)
        x = self.logits(ours, ours["planes"], True)
        loss = (((x - x.mean()).abs() + 0.5).log() / (2 + (x * x).clamp(0, 0.5)).sqrt()).sum()
        loss.backward()
        torch.testing.assert_close(ours["loss"][0], loss, rtol=0, atol=1e-4)
        names = [name.removeprefix("gradient.") for name in ours if name.startswith("gradient.")]
        self.assertEqual(len(names), 17)
        for name in names:
            with self.subTest(name):
                torch.testing.assert_close(ours[f"gradient.{name}"], ours[name].grad, rtol=1e-3, atol=2e-4)


if __name__ == "__main__":
    unittest.main()
