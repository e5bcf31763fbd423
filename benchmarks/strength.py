"""The strength of a2c, of the programmed networks, of td on draughts, and of all learners side by side."""

from measure import RUNS, chessrl, data_file, report_match, train

# Development used seeds from 100.
SEED = 2
# a2c is measured by what its policy has learned, so no rule finds its mates for it.
BARE_POLICY = ["--a-option", "sees_endings=false"]


def a2c() -> None:
    """Ten minutes of a2c, against random and greedy (11 minutes)."""
    run = train("a2c-10", "a2c", "--threads", 2, "--minutes", 10)
    plies, games = (run[count] / run["seconds"] for count in ["positions", "games"])
    print(f"a2c, {run['steps']} steps: {plies:.0f} plies/s and {games:.0f} episodes/s")
    for opponent, target in [("random", 0.99), ("greedy", 0.97)]:
        report_match(
            f"a2c against {opponent}", target, run["model"], opponent, "--pairs", 200, "--seed", SEED, *BARE_POLICY
        )


def a2c_choices() -> None:
    """Twenty seconds of a2c on one thread, with each choice of the default taken back (4 minutes)."""
    for flags in [
        "",
        "--move-units 0",
        "--view white",
        "--games-per-step 1 --games-per-chunk 1",
        "--material-reward 0",
        "--gamma 0.99 --lambda 0.95",
        "--greedy-share 0 --random-share 0",
        "--opening-plies 0",
        "--entropy-weight 0.01",
        "--averaging 0",
        "--preset cjc",
    ]:
        model = train("a2c-choice", "a2c", *flags.split(), "--threads", 1, "--minutes", 1 / 3, "--seed", SEED)["model"]
        for opponent in ["random", "greedy"]:
            match = [model, opponent, "--pairs", 200, "--seed", SEED, "--threads", 1, *BARE_POLICY]
            report_match(f"a2c {flags or 'default'} against {opponent}", None, *match)


def programmed() -> None:
    """The programmed networks, from random starts and from balanced ones (1 minute)."""
    presets = ["v1", "v2", "v2-ablated", "default"]
    models = {name: train(name, "programmed", "--game", "draughts", "--preset", name)["model"] for name in presets}
    models["chess"] = train("chess", "programmed")["model"]

    log = RUNS / "ablation.pdn"
    log.unlink(missing_ok=True)
    flags = ["--against", "depth:3", "--pairs", 1024, "--seed", SEED, "--log", log]
    result = chessrl("compare", models["v2"], models["v2-ablated"], *flags)
    row = result["opponents"][0]
    print(f"v2 - v2-ablated against depth:3: {row['difference']:+.2%} ({row['low']:+.2%} to {row['high']:+.2%})")
    promotions = " and ".join(f"{result[side]['promotions_per_100_moves']:.2f}" for side in "ab")
    print(f"Their best moves differ in {result['disagreement_rate']:.1%}; promotions in 100 moves: {promotions}")

    for name, opponent, target in [
        ("v1", "depth:3", None),
        ("v2", "depth:3", None),
        ("default", "depth:3", 0.4),
        ("default", "random", 0.9),
        ("default", "greedy", 0.85),
        ("chess", "random", 0.9),
        ("chess", "greedy", 0.6),
    ]:
        for starts, flag in [("random", ["--random-starts"]), ("balanced", [])]:
            what = f"{name} against {opponent}, {starts} starts"
            report_match(what, target, models[name], opponent, "--pairs", 512, "--seed", SEED, *flag)


def td_draughts() -> None:
    """Five minutes of td on draughts, against depth:5 (8 minutes)."""
    model = train("td-draughts", "td", "--game", "draughts", "--threads", 2, "--minutes", 5)["model"]
    flags = ["--pairs", 50, "--movetime", 50, "--threads", 2, "--seed", SEED]
    report_match("td on draughts against depth:5", 0.85, model, "depth:5", *flags)


def learners() -> None:
    """Half a minute of each learner, against the same opponents (5 minutes)."""
    data: dict[str, list[object]] = {"supervised": ["--data", data_file("games/masters_train_1.pgn.zst")]}
    flags = ["--nodes", 1000, "--pairs", 50, "--seed", SEED, "--openings", data_file("openings/8moves_v3.epd.zst")]
    for name in ["td", "online-td", "supervised", "a2c", "programmed"]:
        model = train(f"{name}-1", name, *data.get(name, []), "--threads", 2, "--minutes", 0.5, "--seed", SEED)["model"]
        for opponent in ["greedy", "heuristic", "material"]:
            report_match(f"{name} against {opponent}", None, model, opponent, *flags)
