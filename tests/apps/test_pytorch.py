"""Losses and gradients against PyTorch's, on fixed batches of real positions."""

import sys
import unittest

from support import ROOT, oracle

torch = oracle("torch")
sys.path.append(str(ROOT / "benchmarks"))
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
        self.peer = torch_resnet.TorchResnet("small-resnet")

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


if __name__ == "__main__":
    unittest.main()
