"""The plain network in PyTorch, on positions from a file in bulletformat."""

from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

PADDING = 768


class Positions:
    """Each side's inputs [positions, 32], padded with an index that has no weights, and the targets."""

    def __init__(self, path: Path, wdl: float, scale: float = 400) -> None:
        records = np.fromfile(path, np.uint8).reshape(-1, 32)
        occupied = np.unpackbits(records[:, :8], axis=1, bitorder="little")
        squares = np.argsort(1 - occupied, axis=1, kind="stable")[:, :32].astype(np.int16)
        codes = np.stack([records[:, 8:24] & 15, records[:, 8:24] >> 4], axis=2).reshape(-1, 32).astype(np.int16)
        present = np.arange(32) < occupied.sum(axis=1, keepdims=True)
        kinds, theirs = codes & 7, codes >> 3
        views = [384 * theirs + 64 * kinds + squares, 384 * (1 - theirs) + 64 * kinds + (squares ^ 56)]
        self.views = torch.from_numpy(
            np.stack([np.where(present, view, PADDING) for view in views], axis=1).astype(np.int16)
        )
        scores = torch.from_numpy(records[:, 24:26].copy().view(np.int16)[:, 0]).float()
        self.targets = wdl * torch.from_numpy(records[:, 26]).float() / 2 + (1 - wdl) * torch.sigmoid(scores / scale)

    def batch(self, rows: torch.Tensor, dense: bool) -> tuple[tuple[torch.Tensor, ...], torch.Tensor]:
        """Two rows of inputs for each position, as a matrix of zeros and ones or as indices and offsets."""
        indices = self.views[rows].reshape(-1, 32).long()
        if dense:
            matrix = torch.zeros(len(indices), PADDING + 1).scatter_(1, indices, 1.0)[:, :PADDING].contiguous()
            return (matrix,), self.targets[rows]
        counts = (indices != PADDING).sum(1)
        return (indices[indices != PADDING], counts.cumsum(0) - counts), self.targets[rows]


class TorchNnue:
    def __init__(self, tensors: dict[str, torch.Tensor]) -> None:
        self.weights = {name: tensor.clone().requires_grad_() for name, tensor in tensors.items()}
        self.optimizer = torch.optim.AdamW(self.weights.values(), weight_decay=0.01, fused=True)

    def loss(self, inputs: tuple[torch.Tensor, ...], targets: torch.Tensor) -> torch.Tensor:
        weight, bias = self.weights["hidden.weight"], self.weights["hidden.bias"]
        if len(inputs) == 1:
            sums = torch.addmm(bias, inputs[0], weight)
        else:
            sums = functional.embedding_bag(inputs[0], weight, inputs[1], mode="sum") + bias
        units = sums.clamp(0, 1).square().reshape(len(targets), -1)
        output = torch.addmm(self.weights["output.bias"], units, self.weights["output.weight"])
        return functional.mse_loss(torch.sigmoid(output[:, 0]), targets)

    def update(self, inputs: tuple[torch.Tensor, ...], targets: torch.Tensor, rate: float) -> float:
        self.optimizer.param_groups[0]["lr"] = rate
        self.optimizer.zero_grad()
        loss = self.loss(inputs, targets)
        loss.backward()
        self.optimizer.step()
        with torch.no_grad():
            for weight in self.weights.values():
                weight.clamp_(-1.98, 1.98)
        return float(loss.item())
