"""Players, of the library's or your own, and matches between them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _calls, _core
from .board import Board, games_of
from .model import Model

MoveFunction = Callable[[Board], object]
Evaluator = Callable[[list[Board]], tuple[Iterable[ArrayLike], ArrayLike]]
_DEFAULT_NODES = 5000


class Decision(NamedTuple):
    move: str
    line: list[str]
    value: float
    """The mover's expected result, from -1 to 1."""
    score: int
    mate: int | None
    """The moves to the end, below 0 for a loss."""
    depth: int
    nodes: int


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


def _limits(depth: int | None, nodes: int | None, movetime: int | None) -> tuple[int, int, int]:
    def limit(name: str, value: int | None, most: int) -> int:
        return 0 if value is None else _calls.whole(name, value, 1, most)

    return limit("depth", depth, 100), limit("nodes", nodes, 10**15), limit("movetime", movetime, 10**9)


def _checked_answer(answer: object, counts: list[int]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """An evaluator's priors, scaled to sum to 1 and end to end, and its values."""
    try:
        given_priors, given_values = answer  # type: ignore[misc]
        priors = [np.asarray(row, np.float64) for row in given_priors]  # type: ignore[has-type]
        values = np.asarray(given_values, np.float32).reshape(-1)  # type: ignore[has-type]
    except (TypeError, ValueError) as error:
        raise ValueError(f"the evaluator must return (priors, values): {error}") from error
    if len(values) != len(counts) or not (np.abs(values) <= 1).all():
        raise ValueError(f"the evaluator must give a value from -1 to 1 for each of {len(counts)} boards")
    if [row.shape for row in priors] != [(count,) for count in counts]:
        raise ValueError("the evaluator must give each board one prior for each of its legal moves")
    if not all(row.min() >= 0 and 0 < row.sum() < np.inf for row in priors):
        raise ValueError("a board's priors must be finite and not negative, and not all 0")
    return np.concatenate([row / row.sum() for row in priors], dtype=np.float32), values


class Player:
    """Something that chooses moves.

    It is made from a name as on the command line ("greedy", "depth:3", "mcts:FILE"), a `Model`, or a function from a
    `Board` to a move. `way` makes a model play in another way than its own, such as "mcts".
    """

    __slots__ = ("_calls_python", "_player")

    def __init__(self, source: PlayerLike, *, way: str | None = None) -> None:
        if way is not None and not isinstance(source, Model):
            raise ValueError("way applies only to a Model")
        self._player: _core.Player
        self._calls_python: bool = False
        if isinstance(source, Player):
            self._player, self._calls_python = source._player, source._calls_python
        elif isinstance(source, Model):
            plays = source._model.plays if way is None else _calls.text("way", way)
            self._player = _core.Player.of_model("model", source._model, plays)
        elif callable(source):
            name = _calls.text("the function's name", getattr(source, "__name__", "function"))
            self._player = _core.Player.of_function(
                name, lambda game: _calls.text("a move", str(source(Board._of(game))))
            )
            self._calls_python = True
        elif isinstance(source, str | os.PathLike):
            self._player = _core.Player.named(_calls.path("a player", source))
        else:
            raise ValueError(f"a player is a name, a Model or a function, not {type(source).__name__}")

    @staticmethod
    def mcts(evaluator: Evaluator, *, exploration: float = 1, batch_size: int = 16) -> Player:
        """The library's PUCT search on your own network.

        `evaluator(boards)` returns (priors, values): for each board a weight for each of its `legal_moves`, and its
        mover's expected result from -1 to 1. The boards have no history.
        """
        if not callable(evaluator):
            raise ValueError(f"the evaluator must be a function, not {type(evaluator).__name__}")
        player = Player.__new__(Player)
        player._calls_python = True
        player._player = _core.Player.mcts(
            "mcts",
            lambda games, counts: _checked_answer(evaluator([Board._of(game) for game in games]), counts),
            _calls.real("exploration", exploration, 0, 1000),
            _calls.whole("batch_size", batch_size, 1, 4096),
        )
        return player

    def choose(
        self,
        board: Board,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        movetime: int | None = None,
        seed: int = 1,
    ) -> Decision:
        """A search from scratch, of 5,000 nodes if no limit is given. `movetime` is in milliseconds."""
        limits = _limits(depth, nodes, movetime)
        arguments = (
            games_of([board])[0],
            limits if any(limits) else (0, _DEFAULT_NODES, 0),
            _calls.whole("seed", seed, 0, _calls.MAX_SEED),
        )
        found = _calls.interruptible(lambda stop: self._player.choose(*arguments, stop))
        return Decision(found[0][0], *found)


PlayerLike = Player | Model | str | os.PathLike[str] | MoveFunction


def match(
    first: PlayerLike,
    second: PlayerLike,
    *,
    pairs: int = 50,
    game: str | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    movetime: int | None = None,
    tc: str | None = None,
    openings: _calls.PathLike | None = None,
    chess960: bool = False,
    seed: int = 1,
    threads: int | None = None,
) -> MatchResult:
    """Plays each opening with both colours, as `chessrl match` does. With a Python player, threads default to 1."""
    a, b = Player(first), Player(second)
    if tc is not None and (nodes is not None or movetime is not None):
        raise ValueError("give tc, or nodes or movetime, and not both")
    games: list[str] = []
    arguments = (
        (a._player.game() or b._player.game() or "chess") if game is None else _calls.text("game", game),
        _calls.whole("pairs", pairs, 1, 10**7),
        _limits(depth, nodes, movetime),
        None if tc is None else _calls.text("tc", tc),
        b"" if openings is None else _calls.path("openings", openings),
        bool(chess960),
        _calls.whole("seed", seed, 0, _calls.MAX_SEED),
        _calls.threads(1 if threads is None and (a._calls_python or b._calls_python) else threads),
    )
    totals = _calls.interruptible(
        lambda stop: _core.match(a._player, b._player, *arguments, games.append, _calls.warn, stop)
    )
    return MatchResult(*totals, games)
