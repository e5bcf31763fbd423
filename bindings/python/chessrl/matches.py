"""Matches, and what is made of several: ratings, and tournaments."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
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
        (name, _calls.path(name, value) if name in ("openings", "out") else _calls.setting_text(name, value))
        for name, value in values.items()
        if value is not None
    ]
    return _core.MatchOptions(contest, named)


@contextlib.contextmanager
def _journalled(
    contest: _core.Contest, players: list[Player], game: str, given: Mapping[str, Any]
) -> Iterator[_core.MatchOptions]:
    options = _options(contest, players, given)
    options.open_journal(game, [player._player for player in players])
    try:
        yield options
    finally:
        options.close_journal()


def _entrants(players: Iterable[PlayerLike] | Mapping[str, PlayerLike]) -> tuple[list[Player], list[str] | None]:
    """The players, and their names if a dict gives them."""
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise ValueError(f"players must be a list or a dict, not {type(players).__name__}")
    if isinstance(players, Mapping):
        return [Player(player) for player in players.values()], list(map(str, players))
    return [Player(player) for player in players], None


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
    20,000 pairs. `out` names a journal, from which `resume=True` goes on.
    """
    a, b = Player(first), Player(second)
    game = game_for([a, b], game)
    with _journalled(_core.Contest.match, [a, b], game, options) as terms:
        return _play(a._player, b._player, game, terms)[1]


class RatedPlayer(NamedTuple):
    """Elo above random play. An end of its 95% interval is None if the games give it none, and so is the Elo then."""

    name: str
    games: int
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    best_rank: int
    worst_rank: int
    tied_with: list[str]
    """The players that the games have not shown to be stronger or weaker."""


def rate_on_levels(
    players: Iterable[PlayerLike] | Mapping[str, PlayerLike],
    *,
    game: str | None = None,
    keep: _calls.PathLike | None = None,
    **options: Any,
) -> list[RatedPlayer]:
    """Puts players on their game's one scale, as `chessrl rate --ladder levels` does. A dict gives them names.

    The options are `pairs` (at most 250 for each), `nodes`, `movetime`, `depth`, `seed` and `threads`. The file `keep`
    holds the results, so that later ratings need not play them again.
    """
    entrants, names = _entrants(players)
    arguments = (
        [player._player.forfeiting() for player in entrants],
        game_for(entrants, game),
        _options(_core.Contest.rate_on_levels, entrants, options),
        b"" if keep is None else _calls.path("keep", keep),
    )
    rows = _calls.interruptible(lambda stop: _core.rate_on_levels(*arguments, _calls.warn, stop))
    shown = names or [row[0] for row in rows]
    return [RatedPlayer(shown[i], *row[1:7], [shown[other] for other in row[7]]) for i, row in enumerate(rows)]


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

    The other keywords are those of `match`, but for `sprt` and one side's own limits. With `gauntlet=N`, the first N
    players each meet all the rest, and no others meet.
    A function that raises or plays an illegal move forfeits that game, with a warning.
    """
    if "sprt" in options:
        raise ValueError("a sequential test is for one match, and would bias a tournament's Elo")
    entrants, given_names = _entrants(players)
    names = given_names or _core.distinct_names([player._player for player in entrants])
    game = game_for(entrants, game)
    for player in entrants:
        player._player.check(game)
    matches: dict[tuple[int, int], MatchResult] = {}

    def play(a: int, b: int, terms: _core.MatchOptions) -> _core.Result:
        played, matches[a, b] = _play(entrants[a]._player.forfeiting(), entrants[b]._player.forfeiting(), game, terms)
        return played

    with _journalled(_core.Contest.tournament, entrants, game, options) as terms:
        rows = _core.round_robin(len(entrants), terms, play)
    return Tournament([Standing(name, *row) for name, row in zip(names, rows, strict=True)], matches)
