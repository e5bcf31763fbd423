"""What the time manager and a second thread gain, in matches of the engine against itself."""

import re
from collections import defaultdict
from pathlib import Path

from ladder import timed_terms
from measure import BIN, new_pgn, report_match


def clock() -> None:
    """The time manager against a fixed time for each move, which adds up to about as much (2 minutes)."""
    games = new_pgn("clock")
    sides = ["--a-name", "clock", "--a-tc", "0.5+0.005", "--b-name", "fixed", "--b-movetime", 8]
    flags = [*timed_terms(100), *sides, "--threads", 2, "--pgn", games]
    report_match("0.5 s + 0.005 s against 8 ms a move", None, "default", "default", *flags)
    for name, seconds in seconds_used(games).items():
        print(f"{name} used {seconds:.0f} s in all")


def seconds_used(games: Path) -> dict[str, float]:
    """The thinking time of each player in a match's PGN."""
    import chess.pgn

    used = defaultdict[str, float](float)
    with games.open() as file:
        while game := chess.pgn.read_game(file):
            for node in game.mainline():
                if time := re.search(r"([\d.]+)s$", node.comment):
                    used[game.headers["Black" if node.turn() else "White"]] += float(time[1])
    return used


def search_threads() -> None:
    """The engine on two threads against itself on one (5 minutes)."""
    engine = f"uci:{BIN / 'chessrl-uci'}"
    sides = ["--a-option", "Threads=2", "--a-name", "two", "--b-name", "one"]
    flags = [*timed_terms(100), *sides, "--tc", "0.5+0.005", "--threads", 1]
    report_match("Two threads against one at 0.5 s + 0.005 s", None, engine, engine, *flags)
