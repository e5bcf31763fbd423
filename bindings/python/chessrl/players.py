"""Players, of the library's or your own."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _calls, _core
from .board import Board, games_of
from .model import Model

MoveFunction = Callable[[Board], object]
Evaluator = Callable[[list[Board]], tuple[Iterable[ArrayLike], ArrayLike]]
ArrayEvaluator = Callable[[NDArray[np.float32]], tuple[ArrayLike, ArrayLike]]
DEFAULT_LIMITS = (0, 5000, 0)
# Ctrl-C can wait this many seconds for a search.
_BRIEF = 0.1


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


def as_arrays(answer: object) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The logits and the values that an evaluator of arrays has returned."""
    try:
        logits, values = answer  # type: ignore[misc]
        return np.asarray(logits, np.float32), np.asarray(values, np.float32)  # type: ignore[has-type]
    except (TypeError, ValueError) as error:
        raise ValueError(f"the evaluator must return (logits, values): {error}") from error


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
    `Board` to a move. `way` makes a model play in another way than its own, such as "mcts". `options` are those of an
    outside engine or of the MCTS. Each search starts from scratch, though an engine keeps running for as long as its
    player lives. A player can be copied, and pickled if its function can;
    a pickle holds its model, and needs no file.
    """

    __slots__ = ("_calls_python", "_player", "_remake", "_seconds_a_node")

    def __init__(
        self, source: PlayerLike, *, way: str | None = None, options: Mapping[str, object] | None = None
    ) -> None:
        self._seconds_a_node = math.inf
        if way is not None and not isinstance(source, Model):
            raise ValueError("way applies only to a Model")
        if isinstance(source, Player):
            if options:
                raise ValueError("give the options when you first make the player")
            self._player: _core.Player = source._player
            self._calls_python: bool = source._calls_python
            self._remake: Callable[[], Player] = source._remake
            return
        self._calls_python = callable(source)
        if isinstance(source, Model):
            plays = source._model.plays if way is None else _calls.text("way", way)
            self._player = _core.Player.of_model("model", source._model, plays)
        elif callable(source):
            name = _calls.text("the function's name", getattr(source, "__name__", "function"))
            self._player = _core.Player.of_function(
                name, lambda game: _calls.text("a move", str(source(Board._of(game))))
            )
        elif isinstance(source, str | os.PathLike):
            self._player = _core.Player.named(_calls.path("a player", source))
        else:
            raise ValueError(f"a player is a name, a Model or a function, not {type(source).__name__}")
        for name, value in _calls.settings(options or {}):
            self._player.set_option(f"{name}={value}")
        if not isinstance(source, Model) and (loaded := self._player.model()) is not None:
            self._remake = partial(Player, Model._of(loaded), way=self._player.way(), options=dict(options or {}))
        else:
            self._remake = partial(Player, source, way=way, options=dict(options or {}))

    @staticmethod
    def mcts(
        evaluator: Evaluator | ArrayEvaluator,
        *,
        encoding: str | None = None,
        action_space: str = "from-to",
        batch_size: int = 16,
        **options: object,
    ) -> Player:
        """The library's MCTS on your own network. Other keywords are the options of docs/mcts.md.

        `evaluator(boards)` returns (priors, values): for each board a weight for each of its `legal_moves`, and its
        mover's expected result from -1 to 1. The boards have no history. With an `encoding` it takes and returns
        arrays instead, as for `SelfPlay`, which is far quicker.
        """
        ask: Callable[[Any], object] = _calls.function("the evaluator", evaluator)
        if encoding is None and action_space != "from-to":
            raise ValueError("an action space applies only with an encoding")

        def ask_about_boards(games: list[_core.Game], counts: list[int]) -> tuple[Any, Any]:
            return _checked_answer(ask([Board._of(game) for game in games]), counts)

        player = Player.__new__(Player)
        player._calls_python, player._seconds_a_node = True, math.inf
        player._player = _core.Player.mcts(
            ask_about_boards if encoding is None else lambda inputs: as_arrays(ask(inputs)),
            None if encoding is None else _calls.text("encoding", encoding),
            _calls.text("action_space", action_space),
            _calls.settings({"batch": _calls.whole("batch_size", batch_size, 1, 4096)} | options),
        )
        keywords: dict[str, Any] = {"encoding": encoding, "action_space": action_space, "batch_size": batch_size}
        player._remake = partial(Player.mcts, evaluator, **keywords | options)
        return player

    @property
    def name(self) -> str:
        """As game records give it."""
        return self._player.name()

    def __reduce__(self) -> tuple[Any, ...]:
        return _call, (self._remake,)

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
        limits = _calls.limits(depth, nodes, movetime)
        limits = limits if any(limits) else DEFAULT_LIMITS
        arguments = (games_of([board])[0], limits, _calls.seed(seed))

        def search(stop: _core.Stop) -> Decision:
            began = time.perf_counter()
            found = self._player.choose(*arguments, stop)
            decision = Decision(found[0][0], *found)
            self._seconds_a_node = (time.perf_counter() - began) / max(decision.nodes, 1)
            return decision

        # A new thread would cost more than a brief search, and on a busy machine it waits milliseconds for its turn.
        return search(_core.Stop()) if self._is_brief(nodes=limits[1]) else _calls.interruptible(search)

    def _is_brief(self, nodes: int) -> bool:
        """Whether a search to this node limit soon ends, going by the last one."""
        if not self._player.searches():
            return True
        return not self._calls_python and self._player.obeys_limits() and 0 < nodes * self._seconds_a_node < _BRIEF


PlayerLike = Player | Model | str | os.PathLike[str] | MoveFunction


# Pickles name this function.
def _call(make: Callable[[], Player]) -> Player:
    return make()


def game_for(players: Iterable[Player], game: str | None) -> str:
    """The given game, or else that of the first player which is bound to one, or else chess."""
    if game is not None:
        return _calls.text("game", game)
    return next((bound for player in players if (bound := player._player.game())), "chess")


def threads_for(players: Iterable[Player], threads: int | None) -> int:
    """By default one for each core, but only one if a player calls Python."""
    return _calls.threads(1 if threads is None and any(player._calls_python for player in players) else threads)
