"""The headline: how td plays against full-strength engines after a given time, and the README's plot of it."""

import json
import math
import shutil
from pathlib import Path
from typing import Any

from measure import RUNS, Missing, chessrl, data_file, report_match

ENGINES = {
    "ethereal": "Ethereal 12",
    "stockfish-classical": "Stockfish 15.1 without NNUE",
    "stockfish": "Stockfish 15.1",
}
COLOURS = ["#1f6fb2", "#c8541a", "#3a7d44"]
# About what the bundled model took, on two threads of AMD Zen 5.
BUNDLED_MINUTES = 90
RESULTS = RUNS / "ladder.json"


def model_after(minutes: int) -> Path:
    return RUNS / f"td-{minutes}.safetensors"


def extend(done: int, minutes: int) -> None:
    """No schedule depends on the budget, so a longer run is a shorter one resumed."""
    flags = ["--threads", 2, "--minutes", minutes - done, "--out", RUNS / "ladder", "--no-rating"]
    run = chessrl("train", "td", *flags, "--resume" if done else "--force")
    print(f"{minutes} min: {run['steps']} steps, {run['games']} games, {run['peak_megabytes']:.0f} MB at most")
    shutil.copy(run["model"], model_after(minutes))


def timed_terms(pairs: int) -> list[object]:
    """The flags of a match under a clock. A game ends early only when both sides agree on its result."""
    flags = ["--pairs", pairs, "--time-margin", 1000, "--openings", data_file("openings/8moves_v3.epd.zst")]
    return [*flags, "--adjudicate-win", 700, 4, "--adjudicate-draw", 10, 8, 40]


def play(
    model: Path | str, opponent: Path | str, target: float | None, clock: str = "2+0.02", pairs: int = 200
) -> dict[str, Any]:
    flags = [*timed_terms(pairs), "--tc", clock, "--threads", 2]
    return report_match(f"{Path(model).stem} against {Path(opponent).stem} at {clock}", target, model, opponent, *flags)


def play_engine(minutes: int, engine: str, target: float | None, pairs: int = 200) -> None:
    """Adds a match to the results so far, and draws them again."""
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    model = "default" if minutes == BUNDLED_MINUTES else model_after(minutes)
    results.setdefault(engine, {})[str(minutes)] = play(model, f"engine:{engine}", target, pairs=pairs)
    RESULTS.write_text(json.dumps(results))
    (RUNS / "ladder.svg").write_text(plot(results))


def plot(results: dict[str, dict[str, dict[str, Any]]]) -> str:
    """The score against each engine by the minutes of training."""

    def x(minutes: float) -> int:
        return round(100 + 210 * math.log10(minutes))

    def y(score: float) -> int:
        return round(240 - 200 * score)

    def text(left: int, top: int, words: object, anchor: str = "middle", colour: str = "black") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    parts = [text(290, 22, "Score at 2 s + 0.02 s, with 95% intervals")]
    parts.append(text(290, 282, "Minutes of training on two threads"))
    for percent in range(0, 101, 25):
        parts += [f'<path d="M60 {y(percent / 100)}H540" stroke="#ddd"/>']
        parts += [text(52, y(percent / 100) + 4, f"{percent}%", "end")]
    parts += [text(x(minutes), 260, minutes) for minutes in [1, 10, 60, BUNDLED_MINUTES]]
    for (engine, title), colour in zip(ENGINES.items(), COLOURS, strict=True):
        matches = results.get(engine, {})
        points = [(x(int(minutes)), matches[minutes]) for minutes in sorted(matches, key=int)]
        for left, match in points:
            low, high = (y(match["score"] + sign * match["score_margin"]) for sign in [-1, 1])
            parts.append(f'<path d="M{left} {low}V{high}" stroke="{colour}" stroke-width="2"/>')
            parts.append(f'<circle cx="{left}" cy="{y(match["score"])}" r="4" fill="{colour}"/>')
        if points:
            line = " ".join(f"{left},{y(match['score'])}" for left, match in points)
            parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(text(70, 200 + 16 * list(ENGINES).index(engine), f"Against {title}", "start", colour))
    head = '<svg xmlns="http://www.w3.org/2000/svg" width="560" height="296" font-family="sans-serif" font-size="13">'
    return "\n".join([head, '<rect width="560" height="296" fill="white"/>', *parts, "</svg>\n"])


def ladder() -> None:
    """td against Ethereal after 1 minute and Stockfish after 10; the plot is build/bench/ladder.svg (50 minutes)."""
    RESULTS.unlink(missing_ok=True)
    extend(0, 1)
    extend(1, 10)
    play_engine(1, "ethereal", 0.75)
    play_engine(10, "stockfish-classical", 0.45)


def ladder_hour() -> None:
    """The run of `ladder`, extended to 60 minutes, against Stockfish without NNUE and itself at 10 (100 minutes)."""
    if not model_after(10).exists():
        raise Missing("it goes on from the run of the group `ladder`")
    if not model_after(60).exists() or model_after(60).stat().st_mtime < model_after(10).stat().st_mtime:
        extend(10, 60)
    play_engine(60, "stockfish-classical", 0.6)
    play(model_after(60), model_after(10), 0.64)
    play(model_after(60), "engine:stockfish-classical", None, clock="10+0.1", pairs=20)


def other_engines() -> None:
    """The bundled model against four known engines, and the model of 10 minutes from `ladder` (35 minutes)."""
    play_engine(BUNDLED_MINUTES, "stockfish", 0.35)
    play_engine(BUNDLED_MINUTES, "ethereal", None, pairs=25)
    for engine in ["glaurung", "toga2"]:
        play("default", f"engine:{engine}", None, pairs=25)
    if model_after(10).exists():
        play("default", model_after(10), None, clock="0.5+0.005")
