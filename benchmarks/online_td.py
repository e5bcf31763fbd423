"""The value network of online-td beside PyTorch, and what online-td learns."""

from functools import partial

from beside_python import best_rate, rate
from measure import compare, data_file, micro, report_match, train

SEED = 2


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


def online_td() -> None:
    """Twenty minutes of online-td, with the network alone (30 minutes)."""
    openings = ["--openings", data_file("openings/8moves_v3.epd.zst"), "--seed", SEED]
    untrained = "selective:" + train("online-td-0", "online-td", "--steps", 0, "--seed", SEED)["model"]
    run = train("online-td", "online-td", "--threads", 2, "--minutes", 20, "--seed", SEED)
    print(f"20 minutes: {run['steps']} moves, {run['games']} games, {run['positions']} nodes")
    player = "selective:" + run["model"]
    for name, opponent, target in [("its untrained self", untrained, 0.75), ("heuristic", "heuristic", 0.5)]:
        report_match(f"Against {name}", target, player, opponent, "--depth", 4, "--pairs", 100, *openings)
    report_match("Against rung 1350", None, player, "stockfish:1350", "--movetime", 50, "--pairs", 25, *openings)
