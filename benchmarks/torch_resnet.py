"""The residual network and its loss in PyTorch, as the oracle for ours and as its peer."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def as_torch(name: str, ours: Tensor) -> Tensor:
    """A tensor in PyTorch's order of dimensions."""
    if ours.dim() == 4:
        return ours.permute(3, 2, 0, 1).contiguous(memory_format=torch.channels_last)
    return ours.T.contiguous() if name.endswith(".weight") else ours.clone()


def eager_and_traced(run: Callable[[Tensor], Any], inputs: Tensor) -> list[Callable[[], Any]]:
    """Inference in two ways: as it is, and traced with oneDNN's packed weights."""
    module = torch.nn.Module()
    module.forward = run
    traced = torch.jit.optimize_for_inference(torch.jit.trace(module.eval(), inputs, check_trace=False))
    for _ in range(3):
        traced(inputs)
    return [lambda: run(inputs), lambda: traced(inputs)]


class TorchResnet:
    """Our benchmark's weights and batch, channels last, with the legal moves padded to one length."""

    def __init__(self, inputs: dict[str, Any], device: str = "cpu") -> None:
        arrays = {name: array if array.dtype.kind == "f" else array.astype("int64") for name, array in inputs.items()}
        ours = {name: torch.tensor(array, device=device) for name, array in arrays.items()}
        self.ours = ours
        names = [key.removeprefix("gradient.") for key in ours if key.startswith("gradient.")]
        self.weights = {name: as_torch(name, ours[name]).requires_grad_() for name in names}
        self.trunk = sorted(name.removesuffix(".scale") for name in names if name.endswith(".scale"))
        self.moments = {name: ours[f"{name}.moments"].clone() for name in self.trunk}
        self.planes = ours["planes"].permute(0, 3, 1, 2)

        def padded(values: Tensor) -> Tensor:
            rows = list(values.split(ours["moves.offsets"].diff().tolist()))
            return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)

        self.legal = padded(torch.ones_like(ours["moves.to"])).bool()
        self.starts, self.ends, self.kinds = (padded(ours[f"moves.{part}"]) for part in ["from", "to", "kinds"])
        self.optimizer = torch.optim.Adam(self.weights.values(), lr=1e-6, fused=True)

    def normalised(self, name: str, x: Tensor, training: bool) -> Tensor:
        """With a momentum of 1, training leaves the batch's moments in `moments`."""
        w = self.weights
        x = functional.conv2d(x, w[f"{name}.weight"], padding=1)
        mean, variance = self.moments[name]
        return functional.batch_norm(x, mean, variance, w[f"{name}.scale"], w[f"{name}.bias"], training, momentum=1)

    def forward(self, planes: Tensor, layer: Callable[[str, Tensor], Tensor]) -> tuple[Tensor, Tensor]:
        """The legal moves' logits, and the movers' values."""
        w, n = self.weights, len(planes)
        x = layer(self.trunk[0], planes).relu_()
        for first, second in zip(self.trunk[1::2], self.trunk[2::2], strict=True):
            x = (layer(second, layer(first, x).relu_()) + x).relu_()

        def cells(name: str) -> Tensor:
            return functional.conv2d(x, w[f"{name}.weight"], w[f"{name}.bias"])

        def linear(name: str, y: Tensor) -> Tensor:
            return functional.linear(y, w[f"{name}.weight"], w[f"{name}.bias"])

        starts, ends = (cells(f"policy.{name}").permute(0, 2, 3, 1).flatten(0, 2) for name in ["starts", "ends"])
        vectors = functional.embedding(self.starts[:n], starts) + functional.embedding(
            self.kinds[:n], w["policy.kinds"]
        )
        logits = (vectors * functional.embedding(self.ends[:n], ends)).sum(2).masked_fill(~self.legal[:n], -1e9)
        values = linear("value.output", linear("value.hidden", cells("value.cells").relu_().mean((2, 3))).relu_())
        return logits, values.tanh().squeeze(1) * self.ours["signs"][:n]

    def loss(self) -> Tensor:
        ours = self.ours
        logits, values = self.forward(self.planes, lambda name, x: self.normalised(name, x, True))
        policy = functional.cross_entropy(logits, ours["played"] - ours["moves.offsets"][:-1])
        return policy + 0.5 * (ours["known"] * (values - ours["rewards"]).square()).mean()

    def step(self) -> None:
        self.optimizer.zero_grad()
        self.loss().backward()
        self.optimizer.step()

    def folded(self, dtype: torch.dtype = torch.float32) -> Callable[[Tensor], tuple[Tensor, Tensor]]:
        """Inference with the normalisations folded into the convolutions. It ends all training."""
        w = {name: weight.detach() for name, weight in self.weights.items()}
        self.weights = {name: weight.to(dtype) for name, weight in w.items()}
        folded = {
            name: [
                part.detach().to(dtype)
                for part in torch.nn.utils.fuse_conv_bn_weights(
                    w[f"{name}.weight"], None, *self.moments[name], 1e-5, w[f"{name}.scale"], w[f"{name}.bias"]
                )
            ]
            for name in self.trunk
        }

        def run(planes: Tensor) -> tuple[Tensor, Tensor]:
            logits, values = self.forward(planes, lambda name, x: functional.conv2d(x, *folded[name], padding=1))
            return logits.softmax(1), values

        return run

    def inferences(self, batch: int) -> list[Callable[[], Any]]:
        return eager_and_traced(self.folded(), self.planes[:batch])
