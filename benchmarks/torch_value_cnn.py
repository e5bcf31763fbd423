"""The value network of online-td in PyTorch, as the oracle for ours and as its peer."""

from collections.abc import Callable
from typing import Any

import torch
from measure import exported
from torch import Tensor
from torch.nn import functional
from torch_resnet import as_torch, eager_and_traced


class TorchValueCnn:
    """Our benchmark's weights and boards, channels last."""

    def __init__(self) -> None:
        ours = self.ours = {name: torch.tensor(values) for name, values in exported("value-cnn").items()}
        names = [key.removeprefix("mean.") for key in ours if key.startswith("mean.")]
        self.weights = {name: as_torch(name, ours[name]).requires_grad_() for name in names}
        self.filters = sorted({name.split(".")[0] for name in names if name.startswith("conv")})
        self.children = ours["planes"][:-1].permute(0, 3, 1, 2)
        self.pair = ours["planes"][[0, -1]].permute(0, 3, 1, 2)
        self.white_chance = (1 + ours["signs"][[0, -1]] * ours["target"]) / 2
        self.optimizer = torch.optim.Adam(self.weights.values(), lr=1e-4, fused=True)

    def white_logits(self, x: Tensor) -> Tensor:
        def layer(name: str) -> tuple[Tensor, Tensor]:
            return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

        for name in self.filters:
            x = functional.conv2d(x, *layer(name), padding=1).relu_()
        hidden = functional.linear(x.mean((2, 3)), *layer("hidden")).relu_()
        return functional.linear(hidden, *layer("output")).squeeze(1)

    def update(self) -> None:
        self.optimizer.zero_grad()
        functional.mse_loss(self.white_logits(self.pair).sigmoid(), self.white_chance).backward()
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1, foreach=True)
        self.optimizer.step()

    def inferences(self) -> list[Callable[[], Any]]:
        """It ends all training."""
        self.weights = {name: weight.detach() for name, weight in self.weights.items()}
        return eager_and_traced(self.white_logits, self.children)
