"""What a model keeps of its strength after a few updates by each learner that takes it."""

from pathlib import Path

from measure import RUNS, chessrl, data_file, train
from nnue import positions

ON_PIECE_SQUARES = ["td", "nnue", "online-td", "supervised"]
WITH_POLICY = ["a2c", "alphazero", "online-td", "supervised"]


def learner_flags(learner: str) -> list[object]:
    if learner == "supervised":
        return [learner, "--data", data_file("games/masters_train_1.pgn.zst"), "--max-games", 20000]
    return [learner, "--data", positions(1_000_000, 2)] if learner == "nnue" else [learner]


def parent(name: str, learner: str, *flags: object) -> Path:
    """A model that is kept for later runs."""
    if not (RUNS / name).exists():
        train(name, *learner_flags(learner), *flags)
    return RUNS / name


def fine_tuning() -> None:
    """Each learner, for 5 steps from each kind of model that it takes, against that model (15 minutes)."""
    for model, way, learners in [
        ("default", "alphabeta", ON_PIECE_SQUARES),
        (parent("of-nnue", "nnue", "--preset", "plain", "--hidden", 32, "--steps", 400), "alphabeta", ON_PIECE_SQUARES),
        (parent("of-supervised", "supervised", "--preset", "td", "--steps", 800), "alphabeta", ON_PIECE_SQUARES),
        (parent("of-online-td", "online-td", "--steps", 150), "alphabeta", ON_PIECE_SQUARES),
        (parent("of-programmed", "programmed"), "afterstate", ["td"]),
        (parent("of-a2c", "a2c", "--steps", 2500), "policy", WITH_POLICY),
        (parent("of-alphazero", "alphazero", "--steps", 60), "policy", WITH_POLICY),
        (parent("of-resnet", "supervised", "--blocks", 1, "--channels", 16, "--steps", 1500), "policy", WITH_POLICY),
    ]:
        for learner in learners:
            child = train("tuned", *learner_flags(learner), "--init", model, "--steps", 5, "--seed", 2)["model"]
            result = chessrl("match", f"{way}:{child}", f"{way}:{model}", "--nodes", 100, "--pairs", 400, "--seed", 3)
            interval = f"{result['elo_low']:+.0f} to {result['elo_high']:+.0f}"
            print(
                f"{learner} from {Path(str(model)).name}: {result['elo']:+.0f} Elo ({interval}); target -30", flush=True
            )
