from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Flags = NDArray[np.bool_]
_Limits = tuple[int, int, int]
_Integers = NDArray[np.int64]
_Bytes = bytes
_Settings = list[tuple[str, str]]
_Listener = Callable[[str], object]
_OnStep = Callable[[int, int, int, float, float, dict[str, float]], object]
_Observed = tuple[_Floats, _Floats, _Flags, _Flags, _Flags, NDArray[np.int8], NDArray[np.int8]]
_Streams = tuple[int, list[tuple[int, int]]]
_Hits = tuple[float, float, float, int]

version: str
listed_moves: int

class Contest:
    match: Contest
    tournament: Contest
    rate_on_levels: Contest
    rate_on_rungs: Contest
    rate_on_engines: Contest

class MatchOptions:
    def __init__(self, contest: Contest, named: list[tuple[str, str | bytes]], /) -> None: ...
    def open_journal(self, game: str, players: list[Player], /) -> None: ...
    def close_journal(self) -> None: ...

class Stop:
    def set(self) -> None: ...

class Game:
    def __init__(self, game: str, position: str | None, shuffled: bool, /) -> None: ...
    def copy(self) -> Game: ...
    def play(self, move: str, /) -> None: ...
    def undo(self) -> str: ...
    def name(self) -> str: ...
    def shuffled(self) -> bool: ...
    def start(self) -> str: ...
    def position(self) -> str: ...
    def moves(self) -> list[str]: ...
    def legal_moves(self) -> list[str]: ...
    def legal_actions(self, white_view: bool, action_space: str, /) -> list[int]: ...
    def hash(self) -> int: ...
    def record_move(self, move: str, /) -> str: ...
    def diagram(self) -> str: ...
    def record(self) -> str: ...
    def white_moves(self) -> bool: ...
    def outcome(self) -> tuple[str, str]: ...
    def pieces(self) -> list[tuple[bool, int, int]]: ...

class Model:
    game: str
    encoding: str
    architecture: str
    plays: str
    recipe: str
    def __init__(self, name: _Bytes, /) -> None: ...
    @staticmethod
    def read(contents: _Bytes, /) -> Model: ...
    def bytes(self) -> _Bytes: ...
    def save(self, path: _Bytes, /) -> None: ...
    def graph(self) -> str: ...
    def weights(self) -> dict[str, NDArray[Any]]: ...
    def with_weights(self, arrays: dict[str, NDArray[Any]], /) -> Model: ...

class Network:
    def __init__(self, model: Model, /) -> None: ...
    def values_of_pieces(self, boards: list[Any], /) -> NDArray[np.float32]: ...
    def values(self, game: str, boards: list[Game], /) -> _Floats: ...
    def policies(self, game: str, boards: list[Game], /) -> list[_Floats]: ...

class Env:
    def __init__(
        self,
        game: str,
        size: int,
        encoding: str,
        action_space: str,
        ply_cap: int,
        opening_plies: int,
        chess960: bool,
        /,
    ) -> None: ...
    def reset(self, seed: int | None, chosen: dict[int, Game | None], /) -> _Observed: ...
    def step(self, actions: NDArray[Any], /) -> _Observed: ...
    def step_choices(self, choices: list[int], /) -> _Observed: ...
    def random_actions(self) -> _Integers: ...
    def game(self, index: int, /) -> Game: ...
    def streams(self) -> _Streams: ...
    def restore(self, games: list[Game], streams: _Streams, /) -> None: ...
    def observation_shape(self) -> list[int]: ...
    def action_count(self) -> int: ...

class Positions:
    def fens(self) -> list[str]: ...

class Loader:
    def __init__(
        self,
        paths: list[bytes],
        game: str,
        encoding: str,
        action_space: str,
        size: int,
        shuffle: int,
        min_rating: int,
        scored: bool,
        format: str,
        view: str,
        stream: tuple[int, int, int],
        share: int,
        shares: int,
        note: _Listener,
        /,
    ) -> None: ...
    def next(
        self, with_masks: bool, /
    ) -> tuple[
        tuple[_Floats, _Integers, _Floats, _Flags, _Flags | None], Positions, _Integers, _Integers, _Integers, _Floats
    ]: ...

class Player:
    @staticmethod
    def named(name: bytes, /) -> Player: ...
    @staticmethod
    def of_model(name: str, model: Model, way: str, /) -> Player: ...
    @staticmethod
    def of_function(name: str, function: Callable[[Game], str], /) -> Player: ...
    @staticmethod
    def mcts(
        function: Callable[..., tuple[_Floats, _Floats]], encoding: str | None, action_space: str, options: _Settings, /
    ) -> Player: ...
    def set_option(self, text: str, /) -> None: ...
    def name(self) -> str: ...
    def way(self) -> str: ...
    def searches(self) -> bool: ...
    def obeys_limits(self) -> bool: ...
    def model(self) -> Model | None: ...
    def game(self) -> str | None: ...
    def check(self, game: str, /) -> None: ...
    def forfeiting(self) -> Player: ...
    def choose(
        self, board: Game, limits: _Limits, seed: int, stop: Stop, /
    ) -> tuple[list[str], float, int, int | None, int, int]: ...

class SelfPlay:
    def __init__(
        self,
        game: str,
        encoding: str,
        action_space: str,
        parallel_games: int,
        seed: int,
        simulations: int,
        opening_plies: int,
        temperature_plies: int,
        ply_cap: int,
        chess960: bool,
        options: _Settings,
        /,
    ) -> None: ...
    def play(
        self, evaluator: Callable[[_Floats], tuple[_Floats, _Floats]], games: int, /
    ) -> tuple[tuple[_Floats, _Floats, _Floats, _Flags, _Flags, _Floats, _Integers], int]: ...

class Result:
    def totals(self) -> tuple[int, int, int, float, float, float, float]: ...
    def remarks(self) -> tuple[bool, tuple[int, int], int]: ...

_Array = NDArray[Any]

class Step:
    def facts(self) -> tuple[int, int, int, int, int, int]: ...
    def state(self) -> dict[str, bytes]: ...
    def set_state(self, state: dict[str, bytes], /) -> None: ...
    def draw(self) -> NDArray[np.uint64]: ...
    def outputs(self, samples: _Array, weights: _Array | None, /) -> tuple[_Array, ...]: ...
    def update(self, samples: _Array, weights: _Array | None, /) -> float: ...
    def update_along(self, samples: _Array, logits: _Array, policies: _Array, loss: float, /) -> None: ...
    def play(self, with_leaves: bool, /) -> tuple[_Array, ...]: ...
    def squares(self, of_leaves: bool, /) -> NDArray[np.int8]: ...
    def targets(self) -> NDArray[np.float64]: ...
    def add(
        self, targets: _Array, kept: _Array | None, weights: _Array | None, policies: _Array | None, at_leaves: bool, /
    ) -> int: ...

_StepFunction = Callable[[Step], bool] | None

class Training:
    def __init__(
        self,
        settings: _Settings,
        init: Model | None,
        data: list[bytes],
        out: bytes,
        minutes: float | None,
        steps: int | None,
        threads: int,
        resume: bool,
        force: bool,
        device: str,
        snapshot_every: int,
        teacher: Player | None,
        /,
    ) -> None: ...
    def train(
        self, step: _StepFunction, on_step: _OnStep, note: _Listener, stop: Stop, /
    ) -> tuple[Model, bytes, int, int, int, float, bool]: ...
    def sweep(
        self,
        varied: list[tuple[str, list[str]]],
        step: _StepFunction,
        steps: dict[str, _StepFunction],
        seeds: int,
        points: int,
        opponent: Player | None,
        pairs: int,
        limits: _Limits,
        on_run: _Listener,
        on_step: _OnStep,
        note: _Listener,
        stop: Stop,
        /,
    ) -> tuple[list[tuple[Any, ...]], str, bytes, bytes, bytes]: ...

def encode(game: str, encoding: str, boards: list[Game], /) -> _Floats: ...
def write_new_file(path: bytes, contents: bytes, /) -> None: ...
def action_count(game: str, action_space: str, /) -> int: ...
def geometry(game: str, /) -> tuple[int, int, int, list[tuple[int, int]]]: ...
def tuples(game: str, /) -> tuple[list[int], list[int]]: ...
def match(
    first: Player,
    second: Player,
    game: str,
    options: MatchOptions,
    on_game: _Listener,
    on_warning: _Listener,
    stop: Stop,
    /,
) -> tuple[Result, float | None, str | None]: ...
def distinct_names(players: list[Player], /) -> list[str]: ...
def rate_on_levels(
    players: list[Player], game: str, options: MatchOptions, keep: bytes, on_warning: _Listener, stop: Stop, /
) -> list[tuple[str, int, float | None, float | None, float | None, int, int, list[int]]]: ...
def rate_on_engines(
    options: MatchOptions, play: Callable[[Player, MatchOptions], Result], on_warning: _Listener, /
) -> list[tuple[str, Result]]: ...
def rate_on_rungs(
    options: MatchOptions, play: Callable[[Player, MatchOptions], Result], /
) -> tuple[dict[int, Result], float | None, float | None, float | None]: ...
def round_robin(
    players: int, options: MatchOptions, play: Callable[[int, int, MatchOptions], Result], /
) -> list[tuple[int, float, float | None, float | None, float | None]]: ...
def compare(
    players: list[Player],
    game: str,
    pairs: int,
    limits: _Limits,
    chess960: bool,
    seed: int,
    threads: int,
    on_game: _Listener,
    on_warning: _Listener,
    stop: Stop,
    /,
) -> tuple[list[tuple[str, Result, Result, float, float, float, float, float]], float]: ...
def score(
    player: Player,
    games: list[bytes],
    puzzles: bytes,
    chess960: bool,
    limits: _Limits,
    count: int,
    seed: int,
    threads: int,
    moves: tuple[int, int, str],
    note: _Listener,
    stop: Stop,
    /,
) -> tuple[_Hits, dict[int, _Hits]]: ...

_Side = tuple[str, int, float, int, int, int]

def analyse(
    player: Player,
    games: list[bytes],
    out: bytes,
    game: str | None,
    limits: _Limits,
    threads: int,
    force: bool,
    on_progress: Callable[[int, int], object],
    note: _Listener,
    stop: Stop,
    /,
) -> tuple[list[tuple[_Side, _Side]], int]: ...
def datagen(
    player: Player,
    out: bytes,
    positions: int,
    nodes: int,
    random_plies: int | None,
    openings: bytes,
    chess960: bool,
    all_positions: bool,
    seed: int | None,
    adjudicate_win: list[int],
    threads: int,
    resume: bool,
    force: bool,
    note: _Listener,
    stop: Stop,
    /,
) -> tuple[int, int, int]: ...
def settings(learner: str, /) -> list[tuple[str, str, str, str]]: ...
