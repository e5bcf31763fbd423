"""The networks and the rules, beside PyTorch, SciPy and python-chess on one thread.

Each group imports its own peer, so that the others run without it.
"""

import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from measure import compare, exported, micro


def rate(work: Callable[[], object], items: float, at_least: float = 0.5) -> float:
    """Items a second over some seconds, after a warm-up."""
    work()
    start, calls = time.perf_counter(), 0
    while (seconds := time.perf_counter() - start) < at_least:
        work()
        calls += 1
    return calls * items / seconds


def best_rate(ways: list[Callable[[], object]], items: float) -> float:
    return max(rate(way, items) for way in ways)


def pytorch() -> None:
    """The a2c network and dense products."""
    import torch
    from torch_a2c import TorchA2c

    torch.set_num_threads(1)
    peer = TorchA2c()
    compare("Training samples, batch 128", partial(micro, "a2c_training_samples"), partial(rate, peer.step, 128), 10)
    with torch.inference_mode():
        infer = partial(peer.heads, peer.boards[:1])
        compare("Inferences, batch 1", partial(micro, "a2c_single_inferences"), partial(rate, infer, 1), 20)
        for n in [128, 512, 1024]:
            product = partial(torch.mm, torch.rand(n, n), torch.rand(n, n), out=torch.empty(n, n))
            ours = partial(micro, f"square_product_flops/{n}")
            compare(f"FLOP in a product of {n} x {n}", ours, partial(rate, product, 2 * n**3), 1)


def graph() -> None:
    """What fusing layers and skipping dead nodes bring."""
    for name, what in [("unfused", "unfused layers"), ("unskipped", "no skipping")]:
        compare(
            f"Steps, against {what}", partial(micro, "layer_steps/fused"), partial(micro, f"layer_steps/{name}"), None
        )


def playouts() -> None:
    """Random games, beside python-chess."""
    import chess

    def peer() -> float:
        rng, plies, start = random.Random(1), 0, time.perf_counter()
        for _ in range(50):
            board = chess.Board()
            while board.ply() < 200 and (moves := list(board.legal_moves)):
                if board.is_insufficient_material() or board.halfmove_clock >= 100 or board.is_repetition():
                    break
                board.push(rng.choice(moves))
            plies += board.ply()
        return plies / (time.perf_counter() - start)

    compare("Playout plies, the rules alone", partial(micro, "playout_plies"), peer, 400)
    compare("Playout plies, the vector environment", partial(micro, "vector_env_plies"), peer, 100)


def scipy() -> None:
    """A decision of v2, beside SciPy's CSR products on afterstates that are already encoded."""
    import numpy as np
    from scipy.sparse import csr_array

    data = exported("afterstates")
    layers, width = [], 128
    for name in sorted(key.removesuffix(".bias") for key in data if key.endswith(".bias")):
        bias = data[f"{name}.bias"]
        arrays = (data[f"{name}.weight"], *(data[f"{name}.{part}"].astype("int32") for part in ["columns", "offsets"]))
        layers.append((csr_array(arrays, shape=(len(bias), width)), bias[:, None]))
        width = len(bias)
    batches = [np.ascontiguousarray(x.T) for x in np.split(data["inputs"].reshape(-1, 128), data["offsets"][1:-1])]

    def run(x: Any) -> Any:
        for weights, bias in layers:
            x = weights @ x
            x += bias
            if len(bias) > 1:
                np.maximum(x, 0, out=x)
        return x[0]

    assert np.array_equal(np.concatenate([run(x) for x in batches]), data["logits"])

    def seconds(x: Any) -> float:
        start = time.perf_counter()
        run(x)
        return time.perf_counter() - start

    def peer(percent: int) -> float:
        typical = sorted(statistics.median(seconds(x) for _ in range(3)) for x in batches)
        return 1 / typical[len(typical) * percent // 100]

    def ours(counter: str) -> float:
        return 1 / micro("v2_decisions", counter)

    compare("Decisions of v2, at the median time", partial(ours, "median_seconds"), partial(peer, 50), 10)
    compare("Decisions of v2, at the 95th percentile", partial(ours, "p95_seconds"), partial(peer, 95), 10)
