"""Chess, draughts and Connect Four, from the rules to a trained and measured player.

Bad input raises ValueError with its cause. Long calls release the GIL, and Ctrl-C ends them. The modules `gym`, `aec`,
`torch_network` and `torch_data` need other packages, so import them by name.
"""

from . import _core
from .analysis import Analysis, SideAnalysis, analyse
from .board import Board, Outcome, Piece, action_count, encode
from .env import VectorEnv
from .games import Batch, GameLoader
from .matches import (
    MatchResult,
    RatedPlayer,
    Rating,
    Standing,
    Tournament,
    match,
    rate,
    rate_on_engines,
    rate_on_levels,
    tournament,
)
from .measures import Comparison, Generated, Score, compare, datagen, score
from .model import Model
from .players import Decision, Player
from .self_play import Samples, SelfPlay
from .steps import Outputs, PlayedGames, TrainingStep, stock_step
from .training import Run, Setting, Step, Sweep, SweepRow, settings, sweep, train

__version__: str = _core.version
__all__ = [
    "Analysis",
    "Batch",
    "Board",
    "Comparison",
    "Decision",
    "GameLoader",
    "Generated",
    "MatchResult",
    "Model",
    "Outcome",
    "Outputs",
    "Piece",
    "PlayedGames",
    "Player",
    "RatedPlayer",
    "Rating",
    "Run",
    "Samples",
    "Score",
    "SelfPlay",
    "Setting",
    "SideAnalysis",
    "Standing",
    "Step",
    "Sweep",
    "SweepRow",
    "Tournament",
    "TrainingStep",
    "VectorEnv",
    "action_count",
    "analyse",
    "compare",
    "datagen",
    "encode",
    "match",
    "rate",
    "rate_on_engines",
    "rate_on_levels",
    "score",
    "settings",
    "stock_step",
    "sweep",
    "tournament",
    "train",
]
