"""The rules, the search and the td learner, beside Stockfish."""

import re
import subprocess
import tempfile
import time
from functools import partial

from measure import BIN, ROOT, chessrl, compare, find_program, report_match, train

PERFTS = {
    "start position": ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    "Kiwipete": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
}


def our_perft(fen: str, depth: int) -> float:
    result = chessrl("perft", "--fen", fen, "--depth", depth)
    return float(result["nodes"] / result["seconds"])


def stockfish_perft(fen: str, depth: int) -> float:
    """Leaves a second, without the engine's start-up."""
    program = find_program("stockfish")
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as engine:
        assert engine.stdin and engine.stdout
        engine.stdin.write(f"position fen {fen}\nisready\n")
        next(line for line in engine.stdout if line.startswith("readyok"))
        start = time.perf_counter()
        engine.stdin.write(f"go perft {depth}\n")
        total = next(line for line in engine.stdout if line.startswith("Nodes searched"))
        return int(total.split()[-1]) / (time.perf_counter() - start)


def bench_rate(program: str, pattern: str) -> float:
    output = subprocess.check_output([program, "bench"], stderr=subprocess.STDOUT, text=True)
    return float(re.findall(pattern, output)[-1])


def perft() -> None:
    """Perft on one thread."""
    for name, case in PERFTS.items():
        compare(f"Perft, {name}", partial(our_perft, *case), partial(stockfish_perft, *case), 2.5)


def search() -> None:
    """Nodes a second with the default network."""
    ours = partial(bench_rate, str(BIN / "chessrl-uci"), r"(\d+) nps")
    compare("Search nodes", ours, partial(bench_rate, find_program("stockfish"), r"Nodes/second\s*: (\d+)"), 3)


def threads() -> None:
    """The same td run on two threads and on one."""

    def rate(count: int) -> float:
        result = train("threads", "td", "--steps", 40, "--threads", count)
        return float(result["positions"] / result["seconds"])

    compare("td positions, 2 threads against 1", partial(rate, 2), partial(rate, 1), 1.8)


def td_short() -> None:
    """The default two minutes of td, against material (3 minutes)."""
    model = train("td-2", "td", "--threads", 2)["model"]
    report_match("2 minutes against material, 5000 nodes", 0.85, model, "material", "--pairs", 200, "--seed", 2)


def build() -> None:
    """A clean build on two cores (4 minutes)."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.check_output(["cmake", "-S", str(ROOT), "--preset", "release", "-B", folder])
        for what, targets in [("the library and programs", ["chessrl_app", "uci_app"]), ("with all tests", ["all"])]:
            subprocess.check_output(["ninja", "-C", folder, "-j2", *targets])
            print(f"Clean build, {what}: {time.perf_counter() - start:.0f} s", flush=True)
