"""Several ranks against one, a model of how runs scale, and what a long run costs."""

import json
import math
import re
import subprocess
import time
from functools import partial
from pathlib import Path
from typing import Any

from measure import BIN, RUNS, chessrl, compare, data_file, find_program, train

# The network that the predictions assume: 25 Gbit/s, and this long for each level of an exchange.
BYTES_A_SECOND = 3e9
LATENCY = 20e-6
EXCHANGES_A_STEP = 8


def supervised_flags() -> list[object]:
    return ["supervised", "--preset", "resnet", "--data", data_file("games/masters_valid.pgn.zst"), "--validation", 0]


def ranks() -> None:
    """Two ranks of one thread against one (4 minutes)."""
    mpirun = [find_program("mpirun"), "--allow-run-as-root", "-n"]

    def rate(count: int, flags: list[object]) -> float:
        words = [*mpirun, count, BIN / "chessrl", "train", *flags, "--threads", 1, "--out", RUNS / "ranks"]
        command = [*map(str, words), "--force", "--no-rating", "--json"]
        result = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
        return float(result["positions"] / result["seconds"])

    runs: list[list[object]] = [["td", "--steps", 50], [*supervised_flags(), "--averaging", 0, "--steps", 100]]
    for flags in runs:
        compare(f"{flags[0]} positions, 2 ranks against 1", partial(rate, 2, flags), partial(rate, 1, flags), 1.7)


def predicted_seconds(step: dict[str, float], cores: int, sliced: bool) -> float:
    """Of a step, with a rank on each core. Unless `sliced`, every rank gets and adds up every gradient."""
    parallel = max(step["longest_seconds"], math.ceil(step["chunks"] / cores) * step["chunk_seconds"] / step["chunks"])
    # A rank that ran a chunk sends out at least that chunk's whole gradient.
    own_parts = max(step["part_bytes"] / cores, step["sum_bytes"])
    traffic = step["result_bytes"] + (own_parts + step["sum_bytes"] if sliced else step["part_bytes"])
    network = traffic / BYTES_A_SECOND + EXCHANGES_A_STEP * LATENCY * math.log2(cores)
    return step["serial_seconds"] + parallel + step["sum_seconds"] / (cores if sliced else 1) + network


def scaling() -> None:
    """Measures a step's parts on one thread, and predicts 16, 128 and 1,024 cores (2 minutes)."""
    supervised = [*supervised_flags(), "--averaging", 0]
    runs: list[tuple[list[object], int, int]] = [
        (["a2c", "--eval-every", 0], 50, 200),
        (["a2c", "--eval-every", 0, "--games-per-step", 4096, "--games-per-chunk", 4], 1, 2),
        (supervised, 5, 50),
        ([*supervised, "--batch", 16384], 1, 2),
    ]
    for flags, warm, steps in runs:
        train("scaling", *flags, "--steps", warm)
        more = [
            "--resume",
            "--out",
            RUNS / "scaling",
            "--steps",
            warm + steps,
            "--threads",
            1,
            "--profile",
            "--no-rating",
        ]
        result = chessrl("train", *flags, *more)
        step: dict[str, Any] = {name: total / steps for name, total in result["costs"].items()}
        whole = result["seconds"] / steps - step["checkpoint_seconds"]
        step["serial_seconds"] = whole - step["chunk_seconds"] - step["sum_seconds"]
        print(" ".join(map(str, flags)))
        print("  measured, a step:", ", ".join(f"{name} {value:.4g}" for name, value in step.items()))
        for sliced in [True, False] if step["part_bytes"] else [True]:
            gains = (f"{whole / predicted_seconds(step, cores, sliced):.1f} on {cores}" for cores in [16, 128, 1024])
            print(f"  predicted{'' if sliced else ', with whole gradients'}:", ", ".join(gains), flush=True)


def td_cores() -> None:
    """td's work over its critical path, in its first half minute and in its tenth minute (10 minutes)."""
    flags = ["train", "td", "--threads", 2, "--out", RUNS / "cores", "--profile", "--no-rating"]
    for title, minutes, start, target in [
        ("The first half minute", 0.5, "--force", 12),
        ("Up to the ninth minute", 8.5, "--resume", None),
        ("The tenth minute", 1, "--resume", 50),
    ]:
        costs = chessrl(*flags, "--minutes", minutes, start)["costs"]
        ratio = costs["chunk_seconds"] / costs["longest_seconds"]
        print(f"{title}: work for {ratio:.1f} cores" + (f"; target {target}" if target else ""), flush=True)


def long_run() -> None:
    """Memory and checkpoints over an hour of td on one thread, with a replay buffer that is soon full."""
    words = [BIN / "chessrl", "train", "td", "--replay-limit", 500_000, "--threads", 1, "--minutes", 60, "--profile"]
    command = [*map(str, words), "--out", str(RUNS / "hour"), "--force", "--no-rating", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        for minute in range(5, 60, 5):
            time.sleep(300)
            memory = dict(re.findall(r"(Vm\w+):\s*(\d+)", Path(f"/proc/{run.pid}/status").read_text()))
            kept = (RUNS / "hour/metrics.csv").read_text().splitlines()[-1].split(",")[-1]
            sizes = f"{int(memory['VmRSS']) / 1024:.1f} MB, and {int(memory['VmHWM']) / 1024:.1f} at most"
            print(f"Minute {minute}: {sizes}, with {kept} positions kept", flush=True)
        result = json.loads(run.communicate()[0])
    print(f"Checkpoints: {result['costs']['checkpoint_seconds'] / result['seconds']:.2%} of the time; target under 2%")
