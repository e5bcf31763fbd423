"""Tests and measures the CUDA backend on a card, in under eight minutes. It needs only Python's own library."""

import argparse
import contextlib
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from measure import BIN, short

TOTAL_SECONDS = 465


@dataclass(frozen=True)
class Sizes:
    """What is measured. The defaults are for a large card."""

    blocks: int = 8
    channels: int = 128
    units: int = 256
    batches: tuple[int, ...] = (128, 512, 4096)
    inference_batches: tuple[int, ...] = (1, 256)
    products: tuple[tuple[int, int, int], ...] = ((256, 128, 256), (32768, 32, 128), (128, 32, 32768), (8192,) * 3)
    games: int = 1000
    positions: int = 400_000
    seconds: float = 1
    # More settings for each learner.
    supervised: str = ""
    nnue: str = ""
    alphazero: str = "ply_cap=16"

    def forward_flop(self) -> int:
        """For one position, in the trunk of the residual network. Training on it takes three times as many."""
        return 2 * 64 * 9 * self.channels * (19 + 2 * self.blocks * self.channels)

    def network_jobs(self) -> list[tuple[str, int]]:
        return [("update", n) for n in self.batches] + [("inference", n) for n in self.inference_batches]

    def nnue_flop(self) -> int:
        """For training on one position with all 32 pieces."""
        return 2 * (2 * 2 * 32 * self.units + 3 * 2 * self.units)

    def learners(self) -> dict[str, str]:
        """Each one's file and settings."""
        resnet = f"network=resnet view=white blocks={self.blocks}"
        return {
            "supervised": f"games.pgn learner=supervised {resnet} channels={self.channels} {self.supervised}",
            "nnue": f"positions.vf learner=nnue preset=plain hidden={self.units} {self.nnue}",
            "alphazero": f"- learner=alphazero {resnet} widths={self.channels} relations=false {self.alphazero}",
        }


TINY = Sizes(
    blocks=0,
    channels=2,
    units=8,
    batches=(1,),
    inference_batches=(1,),
    products=((16, 16, 16),),
    games=2,
    positions=200,
    seconds=0,
    supervised="batch=2 chunk=1",
    nnue="batch=8 shuffle_buffer=1024",
    alphazero="ply_cap=1 parallel_games=1 moves_per_step=1 simulations=2 reuse=1 batch=1",
)


class Failed(Exception):
    """Ends one stage."""


@dataclass
class Outcome:
    """A program's exit status, or None if its time ran out, and what it printed."""

    status: int | None
    output: str
    errors: str

    def lines(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines() if line.startswith("{") and line.endswith("}")]

    def cause(self) -> str:
        ending = "its time ran out" if self.status is None else f"exit status {self.status}"
        return "\n    ".join([ending, *(self.output + self.errors).splitlines()[-30:]])


def with_nvidia_libraries() -> dict[str, str]:
    """The environment, in which our programs also find the cuDNN and cuBLASLt that come with PyTorch or the toolkit."""
    package = importlib.util.find_spec("nvidia")
    roots = (package.submodule_search_locations or []) if package else []
    folders = [str(folder) for root in roots for folder in sorted(Path(root).glob("*/lib"))]
    folders = [os.environ.get("LD_LIBRARY_PATH", ""), *folders, "/usr/local/cuda/lib64"]
    return os.environ | {"LD_LIBRARY_PATH": ":".join(filter(None, folders))}


class Check:
    """The stages, in their order. Each has a limit, and none goes past the limit of all."""

    STAGES = ("tests", "repeats", "ops", "resnet", "learners", "sanitizer", "pytorch")

    def __init__(self, sizes: Sizes, folder: Path, peak: float | None) -> None:
        self.sizes, self.folder, self.given_peak = sizes, folder, peak
        self.environment = with_nvidia_libraries()
        self.deadline = time.monotonic() + TOTAL_SECONDS
        self.product_rates: list[float] = []
        # Samples a second for each job on the residual network, such as ("update", 128).
        self.our_rates: dict[tuple[str, int], float] = {}
        # A description, and the operations a second that it stands for.
        self.results: list[tuple[str, float]] = []

    def run(self, limit: float, *command: object, environment: dict[str, str] | None = None) -> Outcome:
        limit = min(limit, self.deadline - time.monotonic())
        if limit <= 0:
            return Outcome(None, "", "")
        text_file = partial(tempfile.TemporaryFile, "w+", errors="replace")
        with text_file() as out, text_file() as err:
            words, env = [str(word) for word in command], environment or self.environment
            process = subprocess.Popen(words, cwd=self.folder, env=env, stdout=out, stderr=err, start_new_session=True)
            try:
                status = process.wait(limit)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                if process.returncode is None:
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
            out.seek(0)
            err.seek(0)
            return Outcome(status, out.read(), err.read())

    def succeed(self, limit: float, *command: object) -> Outcome:
        outcome = self.run(limit, *command)
        if outcome.status != 0:
            raise Failed(outcome.cause())
        return outcome

    def measure(self, jobs: list[str], seconds: float, own: bool = False) -> list[dict[str, Any]]:
        device = "cuda:own" if own else "cuda"
        return self.succeed(40, BIN / "gpu_rates", device, seconds * self.sizes.seconds, *jobs).lines()

    def both_ways(self, jobs: list[str], seconds: float) -> list[tuple[float, float]]:
        """The rates with the libraries where the rule picks them, and with our own kernels only."""
        usual, own = ([line["per_second"] for line in self.measure(jobs, seconds, own)] for own in (False, True))
        return list(zip(usual, own, strict=True))

    def make_data(self) -> None:
        if (self.folder / "positions.vf").exists():
            return
        pairs, positions = self.sizes.games // 2, self.sizes.positions
        self.succeed(20, BIN / "chessrl", "match", "greedy", "random", "--pairs", pairs, "--pgn", "games.pgn")
        flags = ["--nodes", 30, "--positions", positions, "--seed", 1, "--out", "positions.vf"]
        self.succeed(30, BIN / "chessrl", "datagen", *flags)

    def tests(self) -> None:
        """The tests that compare the card with the CPU"""
        outcome = self.succeed(70, BIN / "unit_tests", "--gtest_filter=Gpu.*", "--gtest_brief=1")
        if "SKIPPED" in outcome.output:
            raise Failed(outcome.cause())
        print(" ", outcome.output.splitlines()[-1])

    def repeats(self) -> None:
        """The same bytes from two processes, on four threads and on seven"""
        self.make_data()
        learners = replace(self.sizes, alphazero=f"simulations=8 {self.sizes.alphazero}").learners()
        runs = [self.measure([f"model 4 {threads} {job}" for job in learners.values()], 0) for threads in (4, 7)]
        for name, first, second in zip(learners, *runs, strict=True):
            print(f"  {name}: {'the same' if first == second else 'DIFFERENT'}, {first['sha256'][:16]}")
        if runs[0] != runs[1]:
            raise Failed("the models differ")

    def ops(self) -> None:
        """Single products, by the fixed rule and with our own kernels only"""
        jobs = {f"product {m} {n} {k}": 2 * m * n * k for m, n, k in self.sizes.products}
        for (job, flop), rates in zip(jobs.items(), self.both_ways(list(jobs), 0.3), strict=True):
            usual, own = (f"{1e6 / rate:,.1f} us ({rate * flop / 1e12:.3g} TFLOP/s)" for rate in rates)
            print(f"  {job}: {usual} and {own}")

    def resnet(self) -> None:
        """The residual network on an encoded batch, by the fixed rule and with our own kernels only"""
        sizes = self.sizes
        jobs = sizes.network_jobs()
        rates = self.both_ways([f"{kind} {sizes.blocks} {sizes.channels} {batch}" for kind, batch in jobs], 1)
        for (kind, batch), (usual, own) in zip(jobs, rates, strict=True):
            print(f"  {kind}, batch {batch}: {short(usual)} and {short(own)} samples/s")
            self.our_rates[kind, batch] = usual
        best = max(self.our_rates["update", batch] for batch in sizes.batches)
        what = f"{sizes.blocks} x {sizes.channels} network: {short(best)} samples/s"
        self.results.append((what, best * 3 * sizes.forward_flop()))

    def learners(self) -> None:
        """Whole learners, with their sizes for a GPU"""
        self.make_data()
        forward = self.sizes.forward_flop()
        for name, job in self.sizes.learners().items():
            [rates] = self.measure([f"learner {job}"], 5)
            what = f"{name}: {short(max(rates['samples'], 1))} samples/s"
            if rates["evaluations"]:
                what += f", {short(rates['evaluations'])} evaluations/s and {short(rates['positions'])} moves/s"
            print(" ", what)
            training = self.sizes.nnue_flop() if name == "nnue" else 3 * forward
            self.results.append((what, rates["samples"] * training + rates["evaluations"] * forward))

    def sanitizer(self) -> None:
        """The tests again, under compute-sanitizer"""
        program = shutil.which("compute-sanitizer", path=os.environ.get("PATH", "") + ":/usr/local/cuda/bin")
        if program is None:
            print("  left out: it is not installed")
            return
        faults = []
        # Only the large ops use shared memory. One test runs out of memory on purpose, which is an error of the API.
        for tool, tests, limit in [("memcheck", "Gpu.*", 60), ("racecheck", "Gpu.LargeOps*", 30)]:
            flags = ["--tool", tool, "--error-exitcode", 1, "--report-api-errors", "no", "--target-processes", "all"]
            outcome = self.run(limit, program, *flags, BIN / "unit_tests", f"--gtest_filter={tests}")
            reports = [line for line in outcome.output.splitlines() if line.startswith("=========")]
            if "not supported" in outcome.output + outcome.errors and "[       OK ]" not in outcome.output:
                print(f"  {tool}: left out, since it does not support this machine")
            elif outcome.status == 0:
                print(f"  {tool}: no fault")
            elif outcome.status is None and len(reports) <= 1:
                print(f"  {tool}: no fault in {outcome.output.count('[       OK ]')} tests, and then its time ran out")
            else:
                faults.append("\n    ".join([tool, *reports[:30], outcome.cause()]))
        if faults:
            raise Failed("\n  ".join(faults))

    def pytorch(self) -> None:
        """The same network in PyTorch"""
        if not all(importlib.util.find_spec(name) for name in ("torch", "safetensors")):
            print("  left out: torch and safetensors are not both installed")
            return
        jobs = self.sizes.network_jobs()
        command = [sys.executable, "-B", Path(__file__).with_name("torch_gpu.py"), "cuda"]
        outcome = self.run(240, *command, *(f"{kind}:{batch}" for kind, batch in jobs), environment=dict(os.environ))
        lines = outcome.lines()
        self.product_rates += [line["flop_per_second"] for line in lines if "flop_per_second" in line]
        timed = [line for line in lines if "per_second" in line]
        for job in jobs:
            ways = [line for line in lines if (line.get("kind"), line.get("batch")) == job]
            print(f"  {job[0]}, batch {job[1]}")
            for line in ways:
                figure = f"{short(line['per_second'])} samples/s" if "per_second" in line else line["error"]
                print(f"    {line['way']}: {figure}")
            best = max((line.get("per_second", 0) for line in ways), default=0)
            if best and job in self.our_rates:
                print(f"    Ours is {self.our_rates[job] / best:.2f} times its best")
        updates = [line["per_second"] for line in timed if line["kind"] == "update"]
        if not updates:
            raise Failed(outcome.cause())
        what = f"PyTorch's best: {short(max(updates))} samples/s"
        self.results.append((what, max(updates) * 3 * self.sizes.forward_flop()))
        if not any("compiled" in line["way"] for line in timed):
            print("  torch.compile gave no figure, so PyTorch's true best is probably higher")

    def summarise(self) -> None:
        peak = self.given_peak * 1e12 if self.given_peak else max(self.product_rates, default=0)
        if self.results and peak:
            source = "as given" if self.given_peak else "by a large product in PyTorch"
            print(f"Shares of the card's peak, which is {peak / 1e12:.3g} TFLOP/s in bfloat16 {source}")
        elif self.results:
            print("Results. Shares of the card's peak need PyTorch, or --peak")
        for what, flop in self.results:
            print(f"  {what}, {flop / 1e12:.3g} TFLOP/s" + (f", {flop / peak:.2%}" if peak else ""))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", help=f"of {', '.join(Check.STAGES)}; all by default")
    parser.add_argument("--peak", type=float, metavar="TFLOPS", help="the card's, in place of measuring it")
    parser.add_argument("--tiny", action="store_true", help="try the check itself, at sizes that measure nothing")
    arguments = parser.parse_args()
    if unknown := set(arguments.stages) - set(Check.STAGES):
        parser.error(f"there is no stage {min(unknown)}")
    if arguments.peak is not None and not arguments.peak > 0:
        parser.error("--peak must be above 0")
    if arguments.tiny and (not arguments.stages or "pytorch" in arguments.stages):
        parser.error("with --tiny, name some stages other than pytorch, whose network has one size")

    start, failures = time.monotonic(), []
    with tempfile.TemporaryDirectory() as folder:
        check = Check(TINY if arguments.tiny else Sizes(), Path(folder), arguments.peak)
        first = check.run(40, BIN / "gpu_rates", "cuda", 0, "describe")
        if first.status != 0:
            print(first.errors.strip() or first.cause(), file=sys.stderr)
            return 2
        print(f"On {first.lines()[0]['description']}")
        for name in arguments.stages or Check.STAGES:
            stage = getattr(check, name)
            print(f"{stage.__doc__} (at {time.monotonic() - start:.0f} s)", flush=True)
            try:
                stage()
            except Failed as failure:
                failures.append(name)
                print(f"  FAILED: {failure}")
        check.summarise()
    verdict = f"Failed: {', '.join(failures)}" if failures else "Nothing failed"
    print(f"{verdict}. That took {time.monotonic() - start:.0f} s.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
