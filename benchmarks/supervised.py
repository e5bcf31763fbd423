"""Reading games beside pgn-extract, the residual network beside PyTorch, and what supervised learns."""

import csv
import shutil
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from beside_python import best_rate, rate
from measure import RUNS, chessrl, compare, data_file, exported, find_program, micro, report_match, train

SEED = 2


def reading() -> None:
    """Master games read and replayed on one thread, beside pgn-extract."""
    RUNS.mkdir(parents=True, exist_ok=True)
    plain = subprocess.check_output(["zstd", "-dc", data_file("games/masters_valid.pgn.zst")])
    few, many = RUNS / "few.pgn", RUNS / "many.pgn"
    few.write_bytes(4 * plain)
    many.write_bytes(40 * plain)
    games = chessrl("games", few, "--summary")["games"]

    def games_a_second(work: Callable[[], object], count: int) -> float:
        start = time.perf_counter()
        work()
        return count / (time.perf_counter() - start)

    def ours(path: Path, count: int) -> float:
        return games_a_second(partial(chessrl, "games", path, "--summary"), count)

    peer = partial(subprocess.run, [find_program("pgn-extract"), "-r", "-s", few], capture_output=True, check=True)
    compare("Games read", partial(ours, few, games), partial(games_a_second, peer, games), 8)
    compare("Games read, from ten times as many", partial(ours, many, 10 * games), partial(ours, few, games), 0.91)
    few.unlink()
    many.unlink()


def resnet() -> None:
    """The 8 x 128 network, beside PyTorch (2 minutes)."""
    import torch
    from torch_resnet import TorchResnet

    RUNS.mkdir(parents=True, exist_ok=True)
    games = RUNS / "random.pgn"
    games.unlink(missing_ok=True)
    chessrl("match", "random", "greedy", "--pgn", games)

    def training() -> float:
        """The whole learner, from its second step on."""
        run = Path(
            train("resnet", "supervised", "--preset", "v2", "--data", games, "--steps", 12, "--threads", 2)["model"]
        )
        rows = list(csv.DictReader(run.with_name("metrics.csv").read_text().splitlines()))[1:]
        shutil.rmtree(run.parent)
        return 128 * (len(rows) - 1) / (float(rows[-1]["seconds"]) - float(rows[0]["seconds"]))

    peer = TorchResnet(exported("resnet"))
    torch.set_num_threads(2)
    compare("Training samples, batch 128, 2 threads", training, partial(rate, peer.step, 128, 2), 2)

    with torch.no_grad():
        for batch in [1, 128]:
            for threads in [1, 2]:
                torch.set_num_threads(threads)
                ours = partial(micro, f"resnet_inferences/{batch}/{threads}/real_time")
                theirs = partial(best_rate, peer.inferences(batch), batch)
                compare(f"Inferences, batch {batch}, {threads} threads", ours, theirs, 2)


def supervised() -> None:
    """Twenty minutes of supervised on the master games (22 minutes)."""
    files = [data_file(f"games/masters_train_{part}.pgn.zst") for part in [1, 2, 3]]
    run = train("supervised", "supervised", "--data", *files, "--threads", 2, "--minutes", 20, "--seed", SEED)
    print(f"20 minutes: {run['steps']} steps, {run['positions']} positions, {run['peak_megabytes']:.0f} MB at most")
    score = chessrl("score", run["model"], "--games", data_file("games/masters_valid.pgn.zst"))
    print(f"Top-1 on masters_valid: {score['top1']:.2%} ± {score['margin']:.2%}; target 47%", flush=True)


def supervised_play() -> None:
    """The model of the group supervised, as policy: and mcts: (20 minutes)."""
    policy, mcts = (f"{way}:{RUNS / 'supervised'}" for way in ["policy", "mcts"])
    flags = ["--openings", data_file("openings/8moves_v3.epd.zst"), "--seed", SEED]
    bare = "sees_endings=false"
    match: list[object] = [mcts, policy, "--b-option", bare, "--nodes", 800, "--pairs", 30, *flags]
    report_match("mcts: at 800 nodes against policy:", 0.85, *match)
    for name, player, option, rung in [("policy:", policy, bare, 1350), ("mcts:", mcts, "temperature=0", 1500)]:
        puzzles = ["--puzzles", data_file("puzzles/lichess_puzzles_5000.csv.zst"), "--limit", 400]
        score = chessrl("score", player, *puzzles, "--nodes", 800, "--option", option)
        print(f"{name} solves {score['solved']:.1%} ± {score['margin']:.1%} of the puzzles", flush=True)
        match = [player, f"stockfish:{rung}", "--a-option", option, "--movetime", 50, "--pairs", 25, *flags]
        report_match(f"{name} against rung {rung}", None, *match)
