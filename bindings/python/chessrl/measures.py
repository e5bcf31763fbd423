"""The work of the commands `score`, `compare` and `datagen`, for any player."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from . import _calls, _core
from .matches import MatchResult, result_of
from .players import DEFAULT_LIMITS, Player, PlayerLike, game_for, threads_for


class Score(NamedTuple):
    share: float
    """Of the moves that it matched, or of the puzzles that it solved."""
    low: float
    """The lower end of its 95% interval."""
    high: float
    tried: int
    bands: dict[int, "Score"]
    """By the lowest rating of each band of 200."""

    @property
    def margin(self) -> float:
        """Half the width of the interval."""
        return (self.high - self.low) / 2


def score(
    player: PlayerLike,
    *,
    games: _calls.PathLike | Iterable[_calls.PathLike] | None = None,
    puzzles: _calls.PathLike | None = None,
    limit: int | None = None,
    min_rating: int = 0,
    max_rating: int = 0,
    moves_of: str = "",
    depth: int | None = None,
    nodes: int | None = None,
    movetime: int | None = None,
    chess960: bool = False,
    seed: int = 1,
    threads: int | None = None,
) -> Score:
    """Measures a player on recorded games or on puzzles, at most `limit` of them. `moves_of` is a name in the games."""
    if (games is None) == (puzzles is None):
        raise ValueError("give either games or puzzles")
    if chess960 and puzzles is None:
        raise ValueError("chess960 applies to puzzles; a game says so in its Variant tag")
    own, limits = Player(player), _calls.limits(depth, nodes, movetime)
    ratings = _calls.whole("min_rating", min_rating, 0, 9999), _calls.whole("max_rating", max_rating, 0, 9999)
    arguments = (
        [] if games is None else _calls.paths("games", games),
        b"" if puzzles is None else _calls.path("puzzles", puzzles),
        bool(chess960),
        limits if any(limits) else DEFAULT_LIMITS,
        10**15 if limit is None else _calls.whole("limit", limit, 1, 10**15),
        _calls.seed(seed),
        threads_for([own], threads),
        (*ratings, _calls.text("moves_of", moves_of)),
    )
    total, bands = _calls.interruptible(lambda stop: _core.score(own._player, *arguments, _calls.warn, stop))
    return Score(*total, {rating: Score(*hits, {}) for rating, hits in bands.items()})


class OpponentRow(NamedTuple):
    """The difference is the first player's score less the second's, with its paired 95% interval."""

    opponent: str
    first: MatchResult
    second: MatchResult
    difference: float
    low: float
    high: float
    adjusted_low: float
    """This wider interval holds for all the opponents together."""
    adjusted_high: float


@dataclass(frozen=True)
class Comparison:
    opponents: list[OpponentRow]
    disagreement_rate: float
    log: str = field(repr=False)
    """All the games, as `chessrl replay` reads them."""


def compare(
    first: PlayerLike,
    second: PlayerLike,
    against: PlayerLike | list[PlayerLike],
    *,
    pairs: int = 128,
    game: str | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    movetime: int | None = None,
    chess960: bool = False,
    seed: int = 1,
    threads: int | None = None,
) -> Comparison:
    """Has two players meet the same opponents from the same starts, as `chessrl compare` does."""
    players = [Player(player) for player in [first, second, *(against if isinstance(against, list) else [against])]]
    log: list[str] = []
    arguments = (
        [player._player.forfeiting() for player in players],
        game_for(players, game),
        _calls.whole("pairs", pairs, 1, 10**7),
        _calls.limits(depth, nodes, movetime),
        bool(chess960),
        _calls.seed(seed),
        threads_for(players, threads),
    )
    rows, rate = _calls.interruptible(lambda stop: _core.compare(*arguments, log.append, _calls.warn, stop))
    table = [OpponentRow(row[0], result_of(row[1]), result_of(row[2]), *row[3:]) for row in rows]
    return Comparison(table, rate, "".join(log))


class Generated(NamedTuple):
    """Totals of the whole file."""

    positions: int
    games: int
    seed: int


def datagen(
    player: PlayerLike,
    out: _calls.PathLike,
    positions: int,
    *,
    nodes: int = 5000,
    random_plies: int | None = None,
    openings: _calls.PathLike | None = None,
    chess960: bool = False,
    all_positions: bool = False,
    seed: int | None = None,
    adjudicate_win: tuple[int, int] | None = None,
    threads: int | None = None,
    resume: bool = False,
    force: bool = False,
) -> Generated:
    """Writes scored chess positions, as `chessrl datagen` does. The player must give scores, as a search does."""
    own = Player(player)
    arguments = (
        _calls.path("out", out),
        _calls.whole("positions", positions, 1, 10**15),
        _calls.whole("nodes", nodes, 1, 10**9),
        None if random_plies is None else _calls.whole("random_plies", random_plies, 0, 100),
        b"" if openings is None else _calls.path("openings", openings),
        bool(chess960),
        bool(all_positions),
        None if seed is None else _calls.seed(seed),
        [0] if adjudicate_win is None else [_calls.whole("adjudicate_win", n, 1, 30000) for n in adjudicate_win],
        threads_for([own], threads),
        bool(resume),
        bool(force),
    )
    return Generated(*_calls.interruptible(lambda stop: _core.datagen(own._player, *arguments, _calls.warn, stop)))
