"""The work of the command `analyse`."""

from collections.abc import Iterable
from typing import NamedTuple

from tqdm.auto import tqdm

from . import _calls, _core
from .players import Player, PlayerLike, threads_for


class SideAnalysis(NamedTuple):
    """How well one side played a game."""

    name: str
    moves: int
    accuracy: float
    """From 0 to 100."""
    inaccuracies: int
    mistakes: int
    blunders: int


class Analysis(NamedTuple):
    games: int
    moves: int
    blunders: int
    skipped: int
    """Bad games, which the output lacks."""
    sides: list[tuple[SideAnalysis, SideAnalysis]]
    """White and Black of each game."""


def analyse(
    games: _calls.PathLike | Iterable[_calls.PathLike],
    player: PlayerLike = "default",
    *,
    out: _calls.PathLike,
    game: str | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    movetime: int | None = None,
    threads: int | None = None,
    force: bool = False,
    progress: bool = True,
) -> Analysis:
    """Writes the games of PGN or PDN files to `out` with scores, marks and better lines, as `chessrl analyse` does."""
    own = Player(player)
    arguments = (
        _calls.paths("games", games),
        _calls.path("out", out),
        None if game is None else _calls.text("game", game),
        _calls.limits(depth, nodes, movetime),
        threads_for([own], threads),
        bool(force),
    )
    with tqdm(disable=not progress, unit=" positions", leave=False) as bar:

        def on_progress(_games: int, positions: int) -> None:
            bar.update(positions - bar.n)

        rows, skipped = _calls.interruptible(
            lambda stop: _core.analyse(own._player, *arguments, on_progress, _calls.warn, stop)
        )
    sides = [(SideAnalysis(*white), SideAnalysis(*black)) for white, black in rows]
    all_sides = [side for pair in sides for side in pair]
    return Analysis(
        len(sides), sum(side.moves for side in all_sides), sum(side.blunders for side in all_sides), skipped, sides
    )
