"""alphazero's strength in the three games, its self-play beside its network alone, and its default beside classic."""

import subprocess

from measure import BIN, chessrl, compare, data_file, micro, report_match, train

# Development used seeds from 100.
SEED = 2
MATCH = ["--nodes", 600, "--pairs", 100, "--seed", SEED]


def trained(game: str, minutes: float, *flags: object) -> str:
    run = train(f"alphazero-{game}", "alphazero", "--game", game, "--threads", 2, "--minutes", minutes, *flags)
    print(f"alphazero on {game} for {minutes} minutes: {run['steps']} steps, {run['games']} games")
    return str(run["model"])


def self_play() -> None:
    """The positions that self-play evaluates a second, beside the network's own batched rate."""
    for game in ["Connect4", "Draughts", "Chess"]:

        def rate(name: str, game: str = game) -> float:
            return micro(f"{name}_evaluations<{game}>")

        compare(f"Self-play in {game}", lambda: rate("self_play"), lambda: rate("batched"), 0.7)


def connect_four() -> None:
    """alphazero on Connect Four: 2 minutes against depth:6, and 30 against an exact solver (40 minutes)."""
    sets = {"easy": ("R1", "321", 0.01), "medium": ("R2", "21", 0.03), "hard": ("R3", "1", 0.1)}
    data_file("connect-four")  # the last 100 of the 500 positions in each file were used for tuning
    report_match("Against depth:6", 0.75, trained("connect-four", 2, "--seed", SEED), "depth:6", *MATCH)
    model = trained("connect-four", 30, "--seed", SEED)
    for name, (rating, stages, target) in sets.items():
        files = [data_file(f"connect-four/Test_L{stage}_{rating}") for stage in stages]
        lines = subprocess.check_output([BIN / "connect_four_errors", model, "600", "400", *files], text=True)
        errors, positions = (sum(int(line.split()[column]) for line in lines.splitlines()) for column in [1, 2])
        print(f"Errors in the {name} sets: {errors} of {positions}, {errors / positions:.1%}; target {target:.0%}")


def alphazero() -> None:
    """Thirty minutes of alphazero on draughts, and on chess (65 minutes)."""
    for game, opponent, target in [("draughts", "depth:5", 0.6), ("chess", "depth:2", 0.5)]:
        report_match(f"{game} against {opponent}", target, trained(game, 30, "--seed", SEED), opponent, *MATCH)


def alphazero_classic() -> None:
    """alphazero's default beside classic on Connect Four, for half a minute with each of three seeds (5 minutes)."""
    for seed in [2, 3, 4]:
        flags = ["alphazero", "--game", "connect-four", "--threads", 2, "--minutes", 0.5, "--seed", seed]
        ours, classic = (train(f"alphazero-{name}", *flags, "--preset", name) for name in ["default", "classic"])
        result = chessrl("match", ours["model"], classic["model"], "--nodes", 600, "--pairs", 50, "--seed", SEED)
        games = f"{ours['games']} games against {classic['games']}"
        print(f"Seed {seed}: the default scores {result['score']:.1%} ± {result['score_margin']:.1%}, from {games}")
