"""Chess and Russian draughts, from the rules to a trained and measured player.

Bad input raises ValueError with its cause. Long calls release the GIL, and Ctrl-C ends them.
"""

from . import _core
from .board import Board, Outcome, Piece, encode
from .env import VectorEnv
from .games import Batch, GameLoader
from .model import Model
from .players import Decision, MatchResult, Player, match
from .training import Run, Setting, Step, settings, train

__version__: str = _core.version
__all__ = [
    "Batch",
    "Board",
    "Decision",
    "GameLoader",
    "MatchResult",
    "Model",
    "Outcome",
    "Piece",
    "Player",
    "Run",
    "Setting",
    "Step",
    "VectorEnv",
    "encode",
    "match",
    "settings",
    "train",
]
