"""The headline: the rung of Stockfish that td reaches in a given time, and the README's plot of it."""

import math
import shutil
from typing import Any

from measure import RUNS, chessrl, data_file, report_match

# Minutes of training, and the rung at which it should score 50%.
TARGETS = {1: 2100, 10: 2500, 60: 2700}


def extend(minutes: int) -> None:
    """No schedule depends on the budget, so a longer run is a shorter one resumed."""
    done = max((budget for budget in TARGETS if budget < minutes), default=0)
    flags = ["--threads", 2, "--minutes", minutes - done, "--out", RUNS / "ladder", "--no-rating"]
    run = chessrl("train", "td", *flags, "--resume" if done else "--force")
    print(f"{minutes} min: {run['steps']} steps, {run['games']} games, {run['peak_megabytes']:.0f} MB at most")
    shutil.copy(run["model"], RUNS / f"td-{minutes}.safetensors")


def play(minutes: int) -> dict[str, Any]:
    model, rung = RUNS / f"td-{minutes}.safetensors", TARGETS[minutes]
    flags = ["--pairs", 200, "--movetime", 50, "--threads", 2, "--openings", data_file("openings/8moves_v3.epd.zst")]
    return report_match(f"{minutes} min against rung {rung}", 0.5, model, f"stockfish:{rung}", *flags)


def plot(matches: dict[int, dict[str, Any]]) -> str:
    """A match's Elo is added to its opponent's rung, as `rate` does."""

    def x(minutes: float) -> int:
        return round(100 + 225 * math.log10(minutes))

    def y(rung: float) -> int:
        return round(240 - (rung - 2000) / 4.5)

    def text(left: int, top: int, words: object, anchor: str = "middle") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}">{words}</text>'

    parts = [text(290, 22, "Rung of Stockfish, with 95% intervals; rings are the targets")]
    parts.append(text(290, 282, "Minutes of training on two threads"))
    for rung in range(2000, 2901, 200):
        parts += [f'<path d="M60 {y(rung)}H540" stroke="#ddd"/>', text(52, y(rung) + 4, rung, "end")]
    for minutes, rung in TARGETS.items():
        parts += [
            text(x(minutes), 260, minutes),
            f'<circle cx="{x(minutes)}" cy="{y(rung)}" r="5" fill="none" stroke="#777"/>',
        ]
    points = []
    for minutes, match in matches.items():
        middle, low, high = (y(TARGETS[minutes] + match[key]) for key in ["elo", "elo_low", "elo_high"])
        points.append(f"{x(minutes)},{middle}")
        parts.append(f'<path d="M{x(minutes)} {low}V{high}" stroke="#1f6fb2" stroke-width="2"/>')
        parts.append(f'<circle cx="{x(minutes)}" cy="{middle}" r="4" fill="#1f6fb2"/>')
    parts.append(f'<polyline points="{" ".join(points)}" fill="none" stroke="#1f6fb2" stroke-width="2"/>')
    head = '<svg xmlns="http://www.w3.org/2000/svg" width="560" height="296" font-family="sans-serif" font-size="13">'
    return "\n".join([head, '<rect width="560" height="296" fill="white"/>', *parts, "</svg>\n"])


def ladder() -> None:
    """td against rungs 2100, 2500 and 2700 after 1, 10 and 60 minutes (results after 25, 55 and 130 minutes)."""
    matches = {}
    for minutes in TARGETS:
        extend(minutes)
        matches[minutes] = play(minutes)
        (RUNS / "ladder.svg").write_text(plot(matches))
        print(f"The plot is {RUNS / 'ladder.svg'}", flush=True)
