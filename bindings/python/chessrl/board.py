"""Boards of both games, and their encodings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _calls, _core
from ._drawing import board_svg

Color = Literal["white", "black"]
_KINDS = {
    "chess": ["pawn", "knight", "bishop", "rook", "queen", "king"],
    "draughts": ["man", "king"],
    "international": ["man", "king"],
    "connect-four": ["disc"],
}


class Outcome(NamedTuple):
    result: str
    """As in PGN: "1-0", "0-1" or "1/2-1/2"."""
    reason: str
    winner: Color | None


class Piece(NamedTuple):
    color: Color
    kind: str
    square: int
    """As the encodings number it for White."""


class Board:
    """A game in progress. Moves are text: UCI in chess, as in "c3-d4" in draughts, a column in Connect Four."""

    __slots__ = ("_game",)

    def __init__(self, fen: str | None = None, *, game: str = "chess", chess960: bool = False) -> None:
        start = None if fen is None else _calls.text("fen", fen)
        self._game = _core.Game(_calls.text("game", game), start, bool(chess960))

    @staticmethod
    def _of(game: _core.Game) -> Board:
        board = Board.__new__(Board)
        board._game = game
        return board

    @property
    def game(self) -> str:
        return self._game.name()

    @property
    def chess960(self) -> bool:
        return self._game.shuffled()

    @property
    def turn(self) -> Color:
        return "white" if self._game.white_moves() else "black"

    @property
    def moves(self) -> list[str]:
        """Those that have been played."""
        return self._game.moves()

    @property
    def legal_moves(self) -> list[str]:
        return self._game.legal_moves()

    def legal_actions(self, view: str = "mover", *, action_space: str = "from-to") -> list[int]:
        """The action of each of the legal moves, as `VectorEnv` and `GameLoader` number them."""
        return self._game.legal_actions(_calls.is_white_view(view), _calls.text("action_space", action_space))

    def push_action(self, action: int, view: str = "mover", *, action_space: str = "from-to") -> str:
        """Plays the first legal move that has this action, and returns it."""
        actions = self.legal_actions(view, action_space=action_space)
        if _calls.whole("an action", action, 0, 2**31) not in actions:
            raise ValueError(f"action {action} is not legal in {self.fen()}")
        move = self.legal_moves[actions.index(action)]
        self.push(move)
        return move

    def key(self) -> int:
        """A 64-bit hash of the position, for dictionaries and sets. It leaves out the history and the move counters."""
        return self._game.hash()

    def fen(self) -> str:
        return self._game.position()

    def push(self, move: object) -> None:
        """Plays a move in any notation that the game reads, SAN included, or a python-chess Move."""
        self._game.play(_calls.text("a move", str(move)))

    def pop(self) -> str:
        """Takes back the last move, and returns it."""
        return self._game.undo()

    def san(self, move: object) -> str:
        """A legal move as a game record has it."""
        return self._game.record_move(_calls.text("a move", str(move)))

    def outcome(self) -> Outcome | None:
        """None while the game goes on. A draw that could be claimed now ends it."""
        result, reason = self._game.outcome()
        winners: dict[str, Color] = {"1-0": "white", "0-1": "black"}
        return None if result == "*" else Outcome(result, reason, winners.get(result))

    def pieces(self) -> dict[str, Piece]:
        """By the name of their square."""
        kinds = _KINDS[self.game]
        names = [f"{'abcdefghij'[file]}{rank + 1}" for rank, file in _core.geometry(self.game)[3]]
        return {
            names[square]: Piece("white" if white else "black", kinds[kind], square)
            for white, kind, square in self._game.pieces()
        }

    def record(self) -> str:
        """The game as PGN or PDN."""
        return self._game.record()

    def copy(self) -> Board:
        return Board._of(self._game.copy())

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Board:
        return self.copy()

    @staticmethod
    def from_python_chess(board: Any) -> Board:
        """With its moves, so that repetitions count."""
        import chess

        if not isinstance(board, chess.Board) or board.uci_variant != "chess":
            raise ValueError(f"this is not a python-chess board of standard chess or Chess960: {board!r}")
        return _replay(board.root().fen(), "chess", board.chess960, board.move_stack)

    def to_python_chess(self) -> Any:
        import chess

        if self.game != "chess":
            raise ValueError(f"python-chess has no {self.game}")
        board = chess.Board(self._game.start(), chess960=self.chess960)
        for move in self.moves:
            board.push_uci(move)
        return board

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self._game.start(), self.game, self.chess960, self.moves)

    def __eq__(self, other: object) -> bool:
        """Whether the positions are the same, however they came about."""
        return isinstance(other, Board) and (self.game, self.fen()) == (other.game, other.fen())

    def __str__(self) -> str:
        return self._game.diagram()

    def __repr__(self) -> str:
        return f"Board({self.fen()!r}, game={self.game!r}{', chess960=True' if self.chess960 else ''})"

    def _repr_svg_(self) -> str:
        pieces = {square: piece[:2] for square, piece in self.pieces().items()}
        return board_svg(self.game, pieces, "".join(self.moves[-1:]))


# Pickles name this function.
def _replay(start: str, game: str, chess960: bool, moves: Iterable[object]) -> Board:
    board = Board(start, game=game, chess960=chess960)
    for move in moves:
        board.push(move)
    return board


def games_of(boards: Iterable[Board]) -> list[_core.Game]:
    try:
        return [board._game for board in boards]
    except (AttributeError, TypeError) as error:
        raise ValueError(f"this needs chessrl boards: {error}") from error


def action_count(game: str = "chess", action_space: str = "from-to") -> int:
    """The number of logits that a policy needs."""
    return _core.action_count(_calls.text("game", game), _calls.text("action_space", action_space))


def encode(boards: Board | Iterable[Board], encoding: str = "planes") -> NDArray[np.float32]:
    """A network's input for a board, or one row for each of several: [inputs], or [planes, ranks, files]."""
    games = games_of([boards] if isinstance(boards, Board) else boards)
    if not games:
        raise ValueError("there is no board to encode")
    rows = _core.encode(games[0].name(), _calls.text("encoding", encoding), games)
    return rows.reshape(rows.shape[1:]) if isinstance(boards, Board) else rows
