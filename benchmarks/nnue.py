"""The nnue learner beside PyTorch and the branch `legacy` of bullet."""

import os
import shutil
import subprocess
import time
from functools import partial
from pathlib import Path
from typing import Any

from measure import RUNS, chessrl, compare, train

BATCH = 16384
# The target, the decay and the positions are those of the PyTorch trainer.
PLAIN = ["nnue", "--preset", "plain", "--batch", BATCH, "--wdl", 0.25, "--weight-decay", 0.01, "--prefiltered"]


def positions(count: int, seed: int) -> Path:
    """A file of the bundled model's quiet positions, which is kept for later runs."""
    path = RUNS / f"positions-{count}-{seed}.bf"
    if not path.exists():
        RUNS.mkdir(parents=True, exist_ok=True)
        raw = RUNS / f"games-{count}-{seed}.vf"
        chessrl("datagen", "--nodes", 50, "--positions", count, "--seed", seed, "--out", raw)
        chessrl("data", raw, "--skip-checks", "--skip-captures", "--max-score", 10000, "--shuffle", "--out", path)
    return path


def our_rate(data: Path, units: int, threads: int, steps: int) -> float:
    """Over the whole process, so the first pass over the file, the shuffling and the validations are all counted."""
    start = time.perf_counter()
    result = train("nnue", *PLAIN, "--data", data, "--hidden", units, "--threads", threads, "--steps", steps)
    return float(result["samples"]) / (time.perf_counter() - start)


def bullet_rate(program: str, data: Path, threads: int, steps: int) -> float:
    """Without the time that it takes to start."""

    def seconds(batches: int) -> float:
        start = time.perf_counter()
        subprocess.run([program, data, str(threads), str(batches)], cwd=RUNS, check=True, capture_output=True)
        return time.perf_counter() - start

    return steps * BATCH / (seconds(steps + 1) - seconds(1))


def first_weights(data: Path, units: int) -> dict[str, Any]:
    from safetensors.torch import load_file

    return dict(load_file(train("nnue", *PLAIN, "--data", data, "--hidden", units, "--steps", 0)["model"]))


def torch_rate(peer: Any, batches: list[Any], threads: int) -> float:
    """The better of a dense product and `embedding_bag`, on a batch that is in memory."""
    import torch

    torch.set_num_threads(threads)
    seconds = []
    for batch in batches:
        start = time.perf_counter()
        peer.update(*batch, 1e-3)
        seconds.append(time.perf_counter() - start)
    return BATCH / min(seconds)


def nnue_speed() -> None:
    """Training the plain network beside PyTorch, and beside bullet if BULLET_LEGACY_256 and _1024 name its programs."""
    import torch
    from torch_nnue import Positions, TorchNnue

    data = positions(4_000_000, 2)
    held = Positions(positions(200_000, 3), wdl=0.25)
    batches = [held.batch(torch.arange(BATCH), dense) for dense in (False, False, True)]
    for units, steps in [(256, 240), (1024, 80)]:
        peer = TorchNnue(first_weights(data, units))
        for threads in (1, 2):
            what, ours = f"{units} units, {threads} threads", partial(our_rate, data, units, threads, steps)
            compare(f"{what}, beside PyTorch", ours, partial(torch_rate, peer, batches, threads), 30)
            # Such a program has HL_SIZE set to the units, and takes a file, the threads and the number of batches.
            if program := os.environ.get(f"BULLET_LEGACY_{units}"):
                compare(f"{what}, beside bullet", ours, partial(bullet_rate, program, data, threads, steps // 4), 4)
        two, one = (partial(our_rate, data, units, threads, steps) for threads in (2, 1))
        compare(f"{units} units, two threads against one", two, one, 1.8)


def nnue_loss() -> None:
    """The loss on other games after the same training from the same weights, beside PyTorch (3 minutes)."""
    import torch
    from safetensors.torch import load_file
    from torch_nnue import Positions, TorchNnue

    data, steps, rates = positions(4_000_000, 2), 300, (3e-3, 1e-5)
    flags = ["--lr", rates[0], "--final-lr", rates[1], "--lr-schedule", "linear", "--schedule-steps", steps]
    run = train(
        "nnue-loss", *PLAIN, "--data", data, *flags, "--steps", steps, "--averaging", 0, "--validation-positions", 0
    )
    ours, peer = TorchNnue(load_file(run["model"])), TorchNnue(first_weights(data, 256))

    training = Positions(data, wdl=0.25)
    torch.manual_seed(1)
    order = torch.cat(
        [torch.randperm(len(training.targets)) for _ in range(steps * BATCH // len(training.targets) + 1)]
    )
    for step, rows in enumerate(order.split(BATCH)[:steps]):
        peer.update(*training.batch(rows, dense=False), rates[0] + (rates[1] - rates[0]) * step / steps)

    held = Positions(positions(200_000, 3), wdl=0.25)
    batch = held.batch(torch.arange(len(held.targets)), dense=False)
    with torch.no_grad():
        first, second = (network.loss(*batch).item() for network in (ours, peer))
    print(f"Validation loss: {first:.6f} against PyTorch's {second:.6f}, {first / second - 1:+.2%}; target within 1%")


def nnue_memory() -> None:
    """The trainer's peak memory on 10 and 100 million positions (4 GB of disk)."""
    data, repeated = positions(4_000_000, 2), RUNS / "repeated.bf"
    for count in (10_000_000, 100_000_000):
        with repeated.open("wb") as out:
            while out.tell() < 32 * count:
                with data.open("rb") as part:
                    shutil.copyfileobj(part, out)
            out.truncate(32 * count)
        peak = train("nnue", *PLAIN, "--data", repeated, "--steps", 300)["peak_megabytes"]
        print(f"Peak memory on {count:,} positions: {peak:.0f} MB", flush=True)
    repeated.unlink()
