"""Runs programs, and prints a measurement beside its target."""

import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("CHESSRL_BIN", ROOT / "build/bin"))
RUNS = ROOT / "build/bench"
ROUNDS = 5


class Missing(Exception):
    """Something that a group needs."""


def find_program(name: str) -> str:
    if path := shutil.which(name, path=os.environ["PATH"] + ":/usr/games"):
        return path
    raise Missing(f"{name} is not installed; `./run peers` installs it")


def data_file(name: str) -> Path:
    if "CHESSRL_DATA" not in os.environ:
        raise Missing(f"it needs {name} from the folder that CHESSRL_DATA names")
    return Path(os.environ["CHESSRL_DATA"]) / name


def new_pgn(name: str) -> Path:
    """A place for a match's games. A match adds to its file, so the games of the last one are removed."""
    RUNS.mkdir(parents=True, exist_ok=True)
    path = RUNS / f"{name}.pgn"
    path.unlink(missing_ok=True)
    return path


def chessrl(*arguments: object) -> dict[str, Any]:
    """A command's JSON result, with its peak memory added."""
    command = [str(BIN / "chessrl"), *map(str, arguments), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return {**json.loads(output), "peak_megabytes": usage.ru_maxrss / 1024}


def train(name: str, *arguments: object) -> dict[str, Any]:
    return chessrl("train", *arguments, "--out", RUNS / name, "--force", "--no-rating")


def exported(what: str) -> dict[str, Any]:
    """The inputs of one of our benchmarks, and our answers, as NumPy arrays."""
    from safetensors.numpy import load_file

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "inputs.safetensors"
        subprocess.check_call([BIN / "export_inputs", what, path])
        return dict(load_file(path))


def micro(name: str, counter: str = "items_per_second") -> float:
    """One figure of one microbenchmark."""
    flags = [f"--benchmark_filter=^{name}$", "--benchmark_format=json"]
    report = json.loads(subprocess.check_output([str(BIN / "benchmarks"), *flags]))
    return float(report["benchmarks"][0][counter])


def short(value: float) -> str:
    """Three digits and a prefix."""
    thousands = min(max(int(math.log10(value) // 3), 0), 3)
    return f"{value / 1000**thousands:.3g}{['', 'k', 'M', 'G'][thousands]}"


def compare(what: str, ours: Callable[[], float], peer: Callable[[], float], target: float | None) -> None:
    """Measures the two rates in turn, and prints the medians and the range of their ratio."""
    rounds = [(ours(), peer()) for _ in range(ROUNDS)]
    ratios = sorted(a / b for a, b in rounds)
    a, b = (short(statistics.median(side)) for side in zip(*rounds, strict=True))
    line = f"{what}: {a}/s against {b}/s, {statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    print(line + (f"; target {target}" if target else ""), flush=True)


def report_match(what: str, target: float | None, *arguments: object) -> dict[str, Any]:
    result = chessrl("match", *arguments)
    games = f"+{result['wins']} ={result['draws']} -{result['losses']}"
    line = f"{what}: {result['score']:.1%} ± {result['score_margin']:.1%} ({games})"
    print(line + (f"; target {target:.0%}" if target else ""), flush=True)
    return result
