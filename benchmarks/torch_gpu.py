"""PyTorch's side of gpu_check.py: the 8 x 128 network in each way that may be its fastest.

Usage: torch_gpu.py DEVICE update:BATCH|inference:BATCH...

It prints a line of JSON for each figure as soon as it has it, with the slow compilations last.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from measure import exported
from torch import Tensor
from torch_resnet import TorchResnet


def repeated(inputs: dict[str, Any], batch: int) -> dict[str, Any]:
    """Our exported inputs, with their positions taken again and again until there are `batch` of them."""
    offsets = inputs["moves.offsets"].astype("int64")
    rows = np.arange(batch) % (len(offsets) - 1)
    counts = np.diff(offsets)[rows]
    moves = np.concatenate([np.arange(offsets[row], offsets[row + 1]) for row in rows])
    # A move names its cells among those of the whole batch, and a played move its place among all moves.
    shifts = np.repeat(64 * (np.arange(batch) - rows), counts)
    new_offsets = np.concatenate([[0], np.cumsum(counts)])
    return inputs | {
        **{name: inputs[name][rows] for name in ["planes", "signs", "known", "rewards"]},
        **{name: inputs[name][moves] + shifts for name in ["moves.from", "moves.to"]},
        "moves.kinds": inputs["moves.kinds"][moves],
        "moves.offsets": new_offsets,
        "played": inputs["played"][rows] - offsets[rows] + new_offsets[:-1],
    }


def rate_of(call: Callable[[], object], device: str) -> float:
    """Calls a second, from rounds that double until one takes half a second."""
    calls = 4
    while True:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        torch.zeros(1, device=device).item()
        seconds = time.perf_counter() - start
        if calls > 4 and seconds > 0.5:
            return calls / seconds
        calls *= 2


def updates(peer: TorchResnet, device: str, compiled: bool) -> Callable[[], None]:
    """In bfloat16, with the weights and the fused Adam in float32."""
    optimizer = torch.optim.Adam(peer.weights.values(), lr=1e-6, fused=True, capturable=device != "cpu")

    def loss() -> Tensor:
        with torch.autocast(device, torch.bfloat16, cache_enabled=False):
            return peer.loss()

    forward = torch.compile(loss, dynamic=False) if compiled else loss

    def update() -> None:
        optimizer.zero_grad()
        forward().backward()
        optimizer.step()

    return update


def inferences(peer: TorchResnet, device: str, compiled: bool) -> Callable[[], None]:
    """With folded weights that are already in bfloat16. The answers are copied to the host's memory, as ours are."""
    run = peer.folded(torch.bfloat16)
    forward = torch.compile(run, dynamic=False) if compiled else run
    planes = peer.planes.bfloat16()
    landings = [torch.empty_like(answer, device="cpu", pin_memory=device != "cpu") for answer in run(planes)]

    def infer() -> None:
        for landing, answer in zip(landings, forward(planes), strict=True):
            landing.copy_(answer, non_blocking=True)

    return infer


def awaited(call: Callable[[], None]) -> Callable[[], None]:
    """A search needs each batch's answers before it can choose the next batch."""

    def call_and_wait() -> None:
        call()
        torch.cuda.synchronize()

    return call_and_wait


def as_graph(update: Callable[[], None]) -> Callable[[], None]:
    """The whole call as one CUDA graph. PyTorch asks for a warm-up on another stream first."""
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            update()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        update()
    replay: Callable[[], None] = graph.replay
    return replay


def main(device: str, jobs: list[str]) -> None:
    torch.backends.cudnn.benchmark = True
    side = 8192 if device == "cuda" else 256
    a, b = torch.randn(2, side, side, device=device, dtype=torch.bfloat16)
    print(json.dumps({"flop_per_second": 2 * side**3 * rate_of(lambda: a @ b, device)}), flush=True)

    inputs = exported("resnet")
    for compiled in (False, True):
        for job in jobs:
            kind, batch = job.partition(":")[0], int(job.partition(":")[2])
            prepare = updates if kind == "update" else inferences
            call = prepare(TorchResnet(repeated(inputs, batch), device), device, compiled)
            for graphed in (False, True):
                way = ("compiled" if compiled else "eager") + (" as a CUDA graph" if graphed else "")
                result: dict[str, Any] = {"kind": kind, "batch": batch, "way": way}
                try:
                    timed = as_graph(call) if graphed else call
                    result["per_second"] = batch * rate_of(timed if kind == "update" else awaited(timed), device)
                except Exception as error:  # one way that fails must not hide the others
                    result["error"] = f"{type(error).__name__}: {str(error)[:200]}"
                print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
