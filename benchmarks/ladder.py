"""The headline: the rung of Stockfish that td reaches in a given time, and the README's plot of it."""

import json
import math
from typing import Any

from measure import RUNS, data_file, report_match, train

# Minutes of training, and the rung at which it should score 50%.
TARGETS = {1: 2100, 10: 2500, 60: 2700}


def climb(minutes: int) -> None:
    openings, rung = data_file("openings/8moves_v3.epd.zst"), TARGETS[minutes]
    run = train(f"td-{minutes}", "td", "--threads", 2, "--minutes", minutes)
    print(f"{minutes} min: {run['steps']} steps, {run['games']} games, {run['peak_megabytes']:.0f} MB at most")
    flags = ["--pairs", 200, "--movetime", 50, "--threads", 2, "--openings", openings]
    result = report_match(f"{minutes} min against rung {rung}", 0.5, run["model"], f"stockfish:{rung}", *flags)
    (RUNS / f"td-{minutes}/match.json").write_text(json.dumps(result))
    files = {minutes: RUNS / f"td-{minutes}/match.json" for minutes in TARGETS}
    (RUNS / "ladder.svg").write_text(
        plot({m: json.loads(file.read_text()) for m, file in files.items() if file.exists()})
    )
    print(f"The plot is {RUNS / 'ladder.svg'}", flush=True)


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
    """One and ten minutes of td, against Stockfish's rungs 2100 and 2500 (1 hour)."""
    climb(1)
    climb(10)


def ladder_hour() -> None:
    """An hour of td, against rung 2700 (90 minutes)."""
    climb(60)
