"""The a2c loss and its gradients against PyTorch's, on a fixed batch of real positions."""

import sys
import unittest

from support import ROOT, oracle

torch = oracle("torch")
sys.path.append(str(ROOT / "benchmarks"))
torch_a2c = oracle("torch_a2c")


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


if __name__ == "__main__":
    unittest.main()
