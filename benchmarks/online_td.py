"""The value network of online-td beside PyTorch, and what online-td learns."""

import csv
import shlex
from functools import partial

from beside_python import best_rate, rate
from measure import BIN, RUNS, compare, data_file, micro, report_match, train

SEED = 2
CHESS_STEPS = 1000
DRAUGHTS_STEPS = 1000
MOVETIME = 3


def value_cnn() -> None:
    """The source's value network, beside PyTorch (1 minute)."""
    import torch
    from torch_value_cnn import TorchValueCnn

    peer = TorchValueCnn()
    for threads in [1, 2]:
        torch.set_num_threads(threads)
        ours = partial(micro, f"value_cnn_updates/{threads}/real_time")
        compare(f"Updates on a position and its mirror, {threads} threads", ours, partial(rate, peer.update, 1), 1.5)
    with torch.no_grad():
        for threads in [1, 2]:
            torch.set_num_threads(threads)
            ours = partial(micro, f"value_cnn_batches/{threads}/real_time")
            compare(f"Batches of 32 children, {threads} threads", ours, partial(best_rate, peer.inferences(), 1), 2)


def train_for(name: str, steps: int, *flags: object) -> str:
    """Trains the default, and prints how the heuristic's weight fell. Returns the model's file."""
    run = train(name, "online-td", *flags, "--steps", steps, "--threads", 2, "--seed", SEED)
    print(f"{name}: {run['steps']} steps, {run['games']} games, {run['positions']} nodes, {run['seconds']:.0f} s")
    with (RUNS / name / "metrics.csv").open() as file:
        rows = list(csv.DictReader(file))
    last = max((row for row in rows if float(row["heuristic_weight"]) > 0), key=lambda row: int(row["step"]))
    print(f"The heuristic had a weight until game {last['games']}, and ends at {rows[-1]['heuristic_weight']}")
    return str(run["model"])


def book() -> list[object]:
    return ["--openings", data_file("openings/8moves_v3.epd.zst"), "--seed", SEED]


def against_heuristic(model: str, *flags: object) -> None:
    for what, limit in [("depth", ["--depth", 4]), ("time", ["--movetime", MOVETIME])]:
        players = ["selective:" + model, "heuristic"]
        report_match(f"Against heuristic at equal {what}", 0.65, *players, *limit, "--pairs", 100, *flags)


def online_td() -> None:
    """The network of online-td alone, against the heuristic that taught it (6 minutes)."""
    chess = train_for("online-td", CHESS_STEPS)
    against_heuristic(chess, *book())
    players = ["alphabeta:" + chess, "material"]
    report_match("Under alpha-beta, against material", 0.85, *players, "--nodes", 5000, "--pairs", 100, *book())
    against_heuristic(train_for("online-td-draughts", DRAUGHTS_STEPS, "--game", "draughts"), "--seed", SEED)


def online_td_learn() -> None:
    """Whether 200 games with the UCI option Learn make a model of online-td better or worse (3 minutes)."""
    model = train_for("online-td-learn", CHESS_STEPS)
    learned = RUNS / "online-td-learn/learned.safetensors"
    learned.unlink(missing_ok=True)
    engine = "uci:" + shlex.join([str(BIN / "chessrl-uci"), "--model", model])
    # On one thread, one process plays all the games, and keeps what it has learned.
    options = ["--a-option", f"Learn File={learned}", "--a-option", "Learn=true", "--threads", 1]
    games = ["--depth", 3, "--pairs", 100, *book()]
    report_match("While it learns, against itself as it was", None, engine, model, *options, *games)
    report_match("Afterwards, from other openings", None, learned, model, *games[:-1], SEED + 1)
