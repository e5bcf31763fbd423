"""The numbers inside the UCI engine that come from its games: its levels, and its model of wins and draws."""

import itertools
import math
import re
from pathlib import Path

from measure import ROOT, RUNS, chessrl, data_file, new_pgn

LEVELS = range(400, 2801, 200)
# The level that plays this rung of Stockfish evenly gets the rung's number.
ANCHOR = 1400


def levels() -> None:
    """Each level against the next, and the anchor against Stockfish; prints corrected efforts (3 minutes)."""
    import numpy as np

    flags = ["--openings", data_file("openings/8moves_v3.epd.zst"), "--adjudicate-win", 1000, 4, "--seed", 2]
    ratings, variances = {LEVELS[0]: 0.0}, []
    for low, high in itertools.pairwise(LEVELS):
        result = chessrl("match", f"level:{high}", f"level:{low}", "--pairs", 200, "--nodes", 10**6, *flags)
        ratings[high] = ratings[low] + result["elo"]
        variances.append(((result["elo_high"] - result["elo_low"]) / 2) ** 2)
        print(f"level:{high} is {result['elo']:.0f} ± {math.sqrt(variances[-1]):.0f} above level:{low}", flush=True)
    result = chessrl("match", f"level:{ANCHOR}", f"stockfish:{ANCHOR}", "--pairs", 100, "--movetime", 10, *flags)
    interval = f"{result['elo_low']:+.0f} to {result['elo_high']:+.0f}"
    print(f"level:{ANCHOR} against rung {ANCHOR}: {result['elo']:+.0f} ({interval})")

    source = (ROOT / "libchessrl/src/search/levels.cpp").read_text()
    efforts = [float(text) for text in re.findall(r"(-?[\d.]+)F", source.split("level_efforts{")[1].split("}")[0])]
    measured = [rating - ratings[ANCHOR] + ANCHOR + result["elo"] for rating in ratings.values()]
    print("Measured:", ", ".join(f"{rating:.0f}" for rating in measured))
    print("Efforts that would give the labels:", ", ".join(f"{x:.2f}F" for x in np.interp(LEVELS, measured, efforts)))


def fit_win_rate(games: Path) -> None:
    """Fits the curve of apps/uci/win_rate.cpp to the scores in a match's PGN, by maximum likelihood."""
    import numpy as np
    from scipy.optimize import minimize
    from scipy.special import expit

    chessrl("data", games, "--max-score", 1500, "--out", RUNS / "win-rate.txt", "--force")
    rows = [line.split("|") for line in (RUNS / "win-rate.txt").read_text().splitlines()]
    fullness = np.array([(sum(map(str.isalpha, fen.split()[0])) - 2) / 30 for fen, _, _ in rows])
    scores, results = (np.array([float(row[column]) for row in rows]) for column in [1, 2])

    def chances(numbers: np.ndarray) -> np.ndarray:
        midpoint, width = (np.interp(fullness, [0, 1], ends) for ends in [numbers[:2], numbers[2:]])
        wins, losses = expit((scores - midpoint) / width), expit((-scores - midpoint) / width)
        return np.stack([losses, 1 - wins - losses, wins])

    def loss(numbers: np.ndarray) -> float:
        return float(-np.log(chances(numbers)[(2 * results).astype(int), np.arange(len(rows))] + 1e-9).mean())

    best = minimize(loss, np.array([200.0, 200, 100, 100]), method="Nelder-Mead", bounds=[(1, 2000)] * 4).x
    print(f"{len(rows)} positions: midpoints {best[0]:.0f} and {best[1]:.0f}, widths {best[2]:.0f} and {best[3]:.0f}")
    expected = chances(best)[2]
    tenths = np.minimum(10 * expected, 9).astype(int)
    worst = max(abs(expected[tenths == k].mean() - (results[tenths == k] == 1).mean()) for k in np.unique(tenths))
    print(f"In each tenth of the predicted chance to win, the true share is within {worst:.1%} of it")


def win_rate() -> None:
    """400 games of the bundled model against itself, and the curve for UCI_ShowWDL (4 minutes)."""
    games = new_pgn("win-rate")
    book = data_file("openings/8moves_v3.epd.zst")
    chessrl("match", "default", "default", "--nodes", 10_000, "--pairs", 200, "--openings", book, "--pgn", games)
    fit_win_rate(games)
