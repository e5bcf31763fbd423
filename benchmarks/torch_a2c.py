"""The a2c network and loss in PyTorch, as the oracle for ours and as its peer."""

import torch
from measure import exported

TEMPERATURE, VALUE_WEIGHT, ENTROPY_WEIGHT = 1.2, 0.5, 0.01
LAYERS = ["hidden1", "hidden2", "from", "to", "value"]


class TorchA2c:
    """Our benchmark's weights and batch, with the legal moves padded to one length."""

    def __init__(self) -> None:
        arrays = exported("a2c")
        self.ours = {k: torch.tensor(v if v.dtype.kind == "f" else v.astype("int64")) for k, v in arrays.items()}
        ours = self.ours
        # PyTorch keeps a layer's weights as [outputs, inputs].
        self.weights = {name: ours[f"{name}.weight"].T.contiguous().requires_grad_() for name in LAYERS}
        self.biases = {name: ours[f"{name}.bias"].clone().requires_grad_() for name in LAYERS}
        rows = torch.repeat_interleave(ours["boards.offsets"].diff())
        self.boards = torch.zeros(128, 774).index_put((rows, ours["boards.columns"]), ours["boards.values"])

        def padded(values: torch.Tensor, filler: float) -> torch.Tensor:
            rows = list(values.split(ours["moves.offsets"].diff().tolist()))
            return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=filler)

        self.sources, self.targets = padded(ours["moves.from"] % 64, 0), padded(ours["moves.to"] % 64, 0)
        self.log_shares = padded(ours["moves.log_shares"], -1e9)
        self.chosen = (ours["chosen"] - ours["moves.offsets"][:-1]).unsqueeze(1)
        self.optimizer = torch.optim.Adam([*self.weights.values(), *self.biases.values()], lr=1e-6, fused=True)

    def layer(self, name: str, x: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(x, self.weights[name], self.biases[name])

    def heads(self, boards: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        hidden = self.layer("hidden2", self.layer("hidden1", boards).relu_()).relu_()
        return self.layer("from", hidden), self.layer("to", hidden), self.layer("value", hidden).tanh()

    def losses(self, literal: bool = False) -> list[torch.Tensor]:
        """The total, policy, value and entropy terms. `literal` also normalises each head, which cancels."""
        sources, targets, values = self.heads(self.boards)
        if literal:
            sources, targets = sources.log_softmax(1), targets.log_softmax(1)
        scores = sources.gather(1, self.sources) + targets.gather(1, self.targets)
        log_p = (scores / TEMPERATURE + self.log_shares).log_softmax(1)
        policy = -(log_p.gather(1, self.chosen).squeeze(1) * self.ours["advantages"]).mean()
        value = torch.nn.functional.mse_loss(values.squeeze(1) * self.ours["signs"], self.ours["value_targets"])
        entropy = -(log_p.exp() * log_p).sum() / 128
        return [policy + VALUE_WEIGHT * value - ENTROPY_WEIGHT * entropy, policy, value, entropy]

    def step(self) -> None:
        self.optimizer.zero_grad()
        self.losses()[0].backward()
        self.optimizer.step()
