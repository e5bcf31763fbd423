"""Matches, and what is made of several: a rating against Stockfish, and a round robin."""

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _calls, _core
from .players import Player, PlayerLike, game_for, threads_for


@dataclass(frozen=True)
class MatchResult:
    """For the first player, with the 95% interval of its Elo."""

    wins: int
    draws: int
    losses: int
    score: float
    elo: float
    elo_low: float
    elo_high: float
    games: list[str] = field(repr=False)
    """Each as PGN or PDN."""
    elo_bounded: bool = field(default=True, repr=False)
    """If not, an end of the interval is ±1200, which stands for no end."""
    forfeits: tuple[int, int] = field(default=(0, 0), repr=False)
    repeated_pairs: int = field(default=0, repr=False)
    llr: float | None = field(default=None, repr=False)
    verdict: str | None = None
    """Of a sequential test: "h0" for the lower bound, "h1" for the upper, or "open"."""


def result_of(
    played: _core.Result, games: list[str] | None = None, llr: float | None = None, verdict: str | None = None
) -> MatchResult:
    return MatchResult(*played.totals(), games or [], *played.remarks(), llr, verdict)


def _play(
    a: Player,
    b: Player,
    series: _core.BookCache | None = None,
    /,
    *,
    pairs: int | None = None,
    game: str | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    movetime: int | None = None,
    tc: str | None = None,
    openings: _calls.PathLike | None = None,
    chess960: bool = False,
    seed: int = 1,
    threads: int | None = None,
    sprt: tuple[float, float] | None = None,
) -> tuple[_core.Result, MatchResult]:
    """The matches of a `series` share their book, and in them a Python player's fault loses it only that game."""
    if tc is not None and (nodes is not None or movetime is not None):
        raise ValueError("give tc, or nodes or movetime, and not both")
    if sprt is not None:
        if not isinstance(sprt, tuple | list) or len(sprt) != 2:
            raise ValueError(f"sprt must be two Elo bounds, such as (0, 5), not {sprt!r}")
        sprt = (_calls.real("sprt", sprt[0], -1000, 1000), _calls.real("sprt", sprt[1], -1000, 1000))
    games: list[str] = []
    arguments = (
        game_for([a, b], game),
        (20000 if sprt else 50) if pairs is None else _calls.whole("pairs", pairs, 1, 10**7),
        _calls.limits(depth, nodes, movetime),
        None if tc is None else _calls.text("tc", tc),
        b"" if openings is None else _calls.path("openings", openings),
        bool(chess960),
        _calls.seed(seed),
        threads_for([a, b], threads),
        sprt,
    )
    first, second = (player._player if series is None else player._player.forfeiting() for player in (a, b))
    played, llr, verdict = _calls.interruptible(
        lambda stop: _core.match(first, second, *arguments, series, games.append, _calls.warn, stop)
    )
    return played, result_of(played, games, llr, verdict)


def match(first: PlayerLike, second: PlayerLike, **options: Any) -> MatchResult:
    """Plays each opening with both colours, as `chessrl match` does. With a Python player, threads default to 1.

    The options are `pairs` (50), `game`, `depth`, `nodes`, `movetime`, `tc`, `openings`, `chess960`, `seed` and
    `threads`. `sprt=(elo0, elo1)` ends the match as soon as a sequential test has a verdict, or after 20,000 pairs.
    """
    return _play(Player(first), Player(second), **options)[1]


class Rating(NamedTuple):
    """The `UCI_Elo` of Stockfish at which the player would score 50%, and its 95% interval.

    All three are None beyond the ladder, and an end is None if the games give it none.
    """

    rung: float | None
    low: float | None
    high: float | None
    rungs: dict[int, MatchResult]


def rate(
    player: PlayerLike,
    *,
    pairs: int = 100,
    movetime: int = 50,
    openings: _calls.PathLike | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> Rating:
    """Finds the player's rung of Stockfish, which must be installed, as `chessrl rate` does."""
    own, seeds, series = Player(player), random.Random(_calls.seed(seed)), _core.BookCache()

    def play(rung: int, pairs: int) -> _core.Result:
        opponent, seed = Player(f"builtin:stockfish:{rung}"), seeds.getrandbits(64)
        return _play(
            own, opponent, series, pairs=pairs, movetime=movetime, openings=openings, seed=seed, threads=threads
        )[0]

    played, estimate, low, high = _core.climb(play, _calls.whole("pairs", pairs, 1, 10**7))
    return Rating(estimate, low, high, {rung: result_of(result) for rung, result in played.items()})


class Standing(NamedTuple):
    """The Elo is counted from the first player's. An end of its 95% interval is None if the games give it none."""

    name: str
    games: int
    score: float
    elo: float | None
    elo_low: float | None
    elo_high: float | None


class Tournament(NamedTuple):
    standings: list[Standing]
    """In the order in which the players were given."""
    matches: dict[tuple[int, int], MatchResult]
    """By the numbers of the two players."""


def tournament(
    players: Iterable[PlayerLike] | Mapping[str, PlayerLike], *, game: str | None = None, seed: int = 1, **options: Any
) -> Tournament:
    """Has each player meet each other, as `chessrl tournament` does. A dict gives them names.

    The other keywords are those of `match`, but for `sprt`. A function that raises or plays an illegal move forfeits
    that game, with a warning.
    """
    if "sprt" in options:
        raise ValueError("a sequential test is for one match, and would bias a tournament's Elo")
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise ValueError(f"players must be a list or a dict, not {type(players).__name__}")
    entrants = [Player(player) for player in (players.values() if isinstance(players, Mapping) else players)]
    names = list(map(str, players)) if isinstance(players, Mapping) else [player.name for player in entrants]
    game = game_for(entrants, game)
    for player in entrants:
        player._player.check(game)
    matches: dict[tuple[int, int], MatchResult] = {}
    series = _core.BookCache()

    def play(a: int, b: int, seed: int) -> _core.Result:
        played, matches[a, b] = _play(entrants[a], entrants[b], series, game=game, seed=seed, **options)
        return played

    rows = _core.round_robin(len(entrants), _calls.seed(seed), play)
    return Tournament([Standing(name, *row) for name, row in zip(names, rows, strict=True)], matches)
