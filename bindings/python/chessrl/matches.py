"""Matches, and what is made of several: a rating against Stockfish, and a round robin."""

from collections.abc import Callable, Iterable, Mapping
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


def _options(contest: _core.Contest, players: list[Player], given: Mapping[str, Any]) -> _core.MatchOptions:
    """The library describes the keywords, as it does the command line's flags. None stands for the default."""
    values = dict(given) | {"threads": threads_for(players, given.get("threads")) or None}
    named = [
        (name, _calls.path(name, value) if name == "openings" else _calls.setting_text(name, value))
        for name, value in values.items()
        if value is not None
    ]
    return _core.MatchOptions(contest, named)


def _play(a: _core.Player, b: _core.Player, game: str, options: _core.MatchOptions) -> tuple[_core.Result, MatchResult]:
    games: list[str] = []
    played, llr, verdict = _calls.interruptible(
        lambda stop: _core.match(a, b, game, options, games.append, _calls.warn, stop)
    )
    return played, result_of(played, games, llr, verdict)


def match(first: PlayerLike, second: PlayerLike, *, game: str | None = None, **options: Any) -> MatchResult:
    """Plays each opening with both colours, as `chessrl match` does. With a Python player, threads default to 1.

    The options are that command's terms, such as `pairs=50`, `nodes`, `a_depth`, `tc`, `openings`, `seed` and
    `adjudicate_win=(400, 3)`. `sprt=(elo0, elo1)` ends the match as soon as a sequential test has a verdict, or after
    20,000 pairs.
    """
    a, b = Player(first), Player(second)
    return _play(a._player, b._player, game_for([a, b], game), _options(_core.Contest.match, [a, b], options))[1]


class Rating(NamedTuple):
    """The `UCI_Elo` of Stockfish at which the player would score 50%, and its 95% interval.

    All three are None beyond the ladder, and an end is None if the games give it none.
    """

    rung: float | None
    low: float | None
    high: float | None
    rungs: dict[int, MatchResult]


def _rated_match(player: Player) -> Callable[[_core.Player, _core.MatchOptions], _core.Result]:
    return lambda opponent, options: _play(player._player.forfeiting(), opponent, "chess", options)[0]


def rate(player: PlayerLike, **options: Any) -> Rating:
    """Finds the player's rung of Stockfish, which must be installed, as `chessrl rate` does.

    The options are `pairs` (100), `movetime` (50), `openings`, `seed` and `threads`.
    """
    own = Player(player)
    played, estimate, low, high = _core.rate_on_rungs(
        _options(_core.Contest.rate_on_rungs, [own], options), _rated_match(own)
    )
    return Rating(estimate, low, high, {rung: result_of(result) for rung, result in played.items()})


def rate_on_engines(player: PlayerLike, **options: Any) -> dict[str, MatchResult]:
    """The result against each installed engine by its name and version, as `chessrl rate --ladder engines` gives it.

    The options are `pairs` (25), `tc` ("2+0.02"), `openings`, `seed` and `threads`.
    """
    own = Player(player)
    played = _core.rate_on_engines(
        _options(_core.Contest.rate_on_engines, [own], options), _rated_match(own), _calls.warn
    )
    return {name: result_of(result) for name, result in played}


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
    players: Iterable[PlayerLike] | Mapping[str, PlayerLike], *, game: str | None = None, **options: Any
) -> Tournament:
    """Has each player meet each other, as `chessrl tournament` does. A dict gives them names.

    The other keywords are those of `match`, but for `sprt` and one side's own limits.
    A function that raises or plays an illegal move forfeits that game, with a warning.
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

    def play(a: int, b: int, terms: _core.MatchOptions) -> _core.Result:
        played, matches[a, b] = _play(entrants[a]._player.forfeiting(), entrants[b]._player.forfeiting(), game, terms)
        return played

    rows = _core.round_robin(len(entrants), _options(_core.Contest.tournament, entrants, options), play)
    return Tournament([Standing(name, *row) for name, row in zip(names, rows, strict=True)], matches)
