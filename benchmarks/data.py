"""Making, converting and shuffling scored positions."""

import tempfile
import time
from functools import partial
from pathlib import Path

from beside_stockfish import bench_rate
from measure import BIN, chessrl, compare, short


def datagen() -> None:
    """Nodes a second of datagen, beside the search's own."""
    shares: list[float] = []

    def rate(threads: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            arguments = ["--out", Path(folder) / "a.vf", "--positions", 1500 * threads, "--threads", threads]
            result = chessrl("datagen", *arguments, "--seed", len(shares))
        shares.append(result["search_seconds"] / threads / result["seconds"])
        return float(result["nodes"] / result["seconds"] / threads)

    engine = partial(bench_rate, str(BIN / "chessrl-uci"), r"(\d+) nps")
    for threads in [1, 2]:
        compare(f"datagen's nodes for each of {threads} threads, against bench", partial(rate, threads), engine, 0.9)
        print(f"  Time inside the search: {min(shares[-5:]):.1%} to {max(shares[-5:]):.1%}", flush=True)


def conversion() -> None:
    """Reading each format of scored positions, and shuffling more of them than fit in memory."""

    def report(what: str, *arguments: object) -> None:
        start = time.perf_counter()
        result = chessrl("data", *arguments)
        rate = result["positions"] / (time.perf_counter() - start)
        print(f"{what}: {short(rate)} positions/s in {result['peak_megabytes']:.0f} MB", flush=True)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        count = chessrl("datagen", "--out", folder / "games.vf", "--positions", 200_000, "--nodes", 50, "--seed", 1)
        for ending in ["txt", "bf", "vf", "binpack", "pgn"]:
            path = folder / f"a.{ending}"
            chessrl("data", folder / "games.vf", "--out", path)
            report(f"Reading .{ending} of {path.stat().st_size / count['positions']:.1f} bytes each", *[path] * 10)
        for copies in [10, 100]:
            arguments = ["--shuffle", "--memory", 32, "--out", folder / "b.bf", "--force"]
            report(f"Shuffling {copies // 5} million with --memory 32", *[folder / "a.bf"] * copies, *arguments)
