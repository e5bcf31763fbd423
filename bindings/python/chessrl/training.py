"""The library's learners."""

import itertools
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from tqdm.auto import tqdm

from . import _calls, _core
from .model import Model
from .players import Player, PlayerLike
from .steps import TrainingStep

T = TypeVar("T")
StepFunction = Callable[[TrainingStep], object]
_BAR = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


class Step(NamedTuple):
    """Totals since the run's start, the seconds of this call, and the last step's metrics."""

    steps: int
    games: int
    positions: int
    seconds: float
    metrics: dict[str, float]


class Run(NamedTuple):
    model: Model
    folder: Path
    steps: int
    games: int
    positions: int
    seconds: float
    stopped: bool
    """Whether the callback ended it early."""


class Setting(NamedTuple):
    default: str
    range: str
    help: str


def settings(learner: str = "td") -> dict[str, Setting]:
    """The keywords that `train` takes for a learner."""
    return {name: Setting(*rest) for name, *rest in _core.settings(_calls.text("learner", learner))}


def _is_true(answer: object) -> bool:
    """A callback that ends in `f.write(...)` returns a count, and does not mean to stop the run."""
    return isinstance(answer, bool | np.bool_) and bool(answer)


class _Observer:
    """Follows runs with a progress bar, TensorBoard's log and the user's callback."""

    def __init__(
        self, progress: bool, tensorboard: _calls.PathLike | None, callback: Callable[[Step], object] | None
    ) -> None:
        self._callback = None if callback is None else _calls.function("callback", callback)
        self._logs = None if tensorboard is None else Path(os.fsdecode(_calls.path("tensorboard", tensorboard)))
        self._writer: Any = None
        self._bar = tqdm(total=1000, disable=not progress, bar_format=_BAR, miniters=0, leave=False)
        self._raised: list[BaseException] = []

    def start_run(self, name: str = "") -> None:
        self._close_log()
        if self._logs is not None:
            from tensorboard.summary import Writer

            self._writer = Writer(str(self._logs / name))
        self._bar.reset()

    def guard(self, step: StepFunction | None) -> Callable[[_core.Step], bool] | None:
        """The user's step as the library calls it. If it raises, the run is saved without that step."""
        if step is None:
            return None
        function = _calls.function("step", step)

        def guarded(lent: _core.Step) -> bool:
            try:
                function(under_way := TrainingStep(lent))
                under_way._keep_state()
                return True
            except InterruptedError:
                return False
            except BaseException as error:
                self._raised.append(error)
                return False

        return guarded

    def watch(self, work: Callable[[Any, _core.Stop], T]) -> T:
        """Calls `work(on_step, stop)`. What the callback raises comes through only when the run has been saved."""

        def with_stop(stop: _core.Stop) -> T:
            def on_step(steps: int, games: int, positions: int, seconds: float, left: float, metrics: Any) -> None:
                try:
                    if self._report(Step(steps, games, positions, seconds, metrics), left):
                        stop.set()
                except BaseException as error:
                    self._raised.append(error)
                    stop.set()

            return work(on_step, stop)

        try:
            return _calls.interruptible(with_stop)
        finally:
            self._bar.close()
            self._close_log()
            if self._raised:
                raise self._raised[0]

    def _report(self, step: Step, seconds_left: float) -> bool:
        first_metric = dict(itertools.islice(step.metrics.items(), 1))
        self._bar.set_postfix({"step": step.steps, "games": step.games} | first_metric, refresh=False)
        self._bar.update(round(1000 * step.seconds / (step.seconds + seconds_left)) - self._bar.n)
        for name, value in step.metrics.items() if self._writer else []:
            self._writer.add_scalar(name, value, step.steps)
        return self._callback is not None and _is_true(self._callback(step))

    def _close_log(self) -> None:
        if self._writer:
            self._writer.close()
        self._writer = None


def _training(
    learner: str | None,
    *,
    out: _calls.PathLike | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    threads: int | None = None,
    resume: bool = False,
    force: bool = False,
    device: str = "cpu",
    init: Model | _calls.PathLike | None = None,
    data: _calls.PathLike | Iterable[_calls.PathLike] | None = None,
    teacher: PlayerLike | None = None,
    snapshot_every: int | None = None,
    **given: object,
) -> _core.Training:
    return _core.Training(
        _calls.settings(given if learner is None else given | {"learner": learner}),
        None if init is None else (init if isinstance(init, Model) else Model(init))._model,
        [] if data is None else _calls.paths("data", data),
        b"" if out is None else _calls.path("out", out),
        None if minutes is None else _calls.real("minutes", minutes, 1e-6, 1e7),
        None if steps is None else _calls.whole("steps", steps, 0, 10**15),
        _calls.threads(threads),
        bool(resume),
        bool(force),
        _calls.text("device", device),
        0 if snapshot_every is None else _calls.whole("snapshot_every", snapshot_every, 1, 10**15),
        None if teacher is None else Player(teacher)._player,
    )


def train(
    learner: str | None = None,
    *,
    step: StepFunction | None = None,
    callback: Callable[[Step], object] | None = None,
    progress: bool = True,
    tensorboard: _calls.PathLike | None = None,
    **given: Any,
) -> Run:
    """Trains as `chessrl train` does, to the same bytes.

    The keywords are its flags: `out`, `minutes` or `steps`, `threads`, `resume`, `force`, `device`, `init`, `data`,
    `teacher`, `snapshot_every`, `game`, `preset`, and the learner's `settings`. `tensorboard` is a folder to log in.

    `callback` gets each `Step`, on another thread, and returns True to stop. If it raises, or on Ctrl-C, the run is
    saved before the exception comes through, so `resume=True` goes on with it.

    `step` takes the place of each step of `td` or `alphazero`. It gets a `TrainingStep`, as `stock_step` does.
    """
    training = _training(learner, **given)
    observer = _Observer(progress, tensorboard, callback)
    observer.start_run()
    guarded = observer.guard(step)
    model, folder, *totals = observer.watch(lambda on_step, stop: training.train(guarded, on_step, _calls.warn, stop))
    return Run(Model._of(model), Path(os.fsdecode(folder)), *totals)  # type: ignore[arg-type]


class SweepRow(NamedTuple):
    settings: dict[str, object]
    score: float | None
    """The mean across seeds against the opponent, or None if there was none."""
    low: float | None
    """The lower end of its 95% interval, or None for one seed."""
    high: float | None
    scores: list[float]
    steps: float
    elo: float
    """The mean across seeds, above random play."""
    elo_low: float | None
    elo_high: float | None
    elos: list[float]

    @property
    def margin(self) -> float | None:
        """Half the width of the score's interval."""
        return None if self.low is None or self.high is None else (self.high - self.low) / 2


@dataclass(frozen=True)
class Sweep:
    """It prints as a table, and a notebook shows its plot."""

    rows: list[SweepRow]
    summary: str = field(repr=False)
    table: Path
    plot: Path
    curves: Path

    def __str__(self) -> str:
        return self.summary

    def _repr_svg_(self) -> str:
        return self.plot.read_text(encoding="utf-8")


def sweep(
    learner: str | None = None,
    *,
    vary: Mapping[str, Iterable[object]] | None = None,
    step: StepFunction | None = None,
    seeds: int = 3,
    points: int = 5,
    against: PlayerLike | None = None,
    pairs: int = 50,
    match_nodes: int | None = None,
    match_movetime: int | None = None,
    progress: bool = True,
    tensorboard: _calls.PathLike | None = None,
    **given: Any,
) -> Sweep:
    """Trains each combination of the values in `vary` with several seeds, as `chessrl sweep` does.

    `points` models of each run are rated with up to `pairs` pairs each, and its last also plays `against`, if that is
    given. `vary={"step": [...]}` tries functions as the step, and shows them by their names.
    The other keywords are those of `train`.
    """
    values: dict[str, list[Any]] = {}
    for name, tried in (vary or {}).items():
        if isinstance(tried, str) or not isinstance(tried, Iterable):
            raise ValueError(f"vary must give {name} a list of values, not {tried!r}")
        values[_calls.text("a setting", name)] = list(tried)
    training = _training(learner, **given)
    observer = _Observer(progress, tensorboard, None)
    if step is not None and "step" in values:
        raise ValueError("step is varied, and is given a second time")

    def text_of(name: str, value: Any) -> str:
        if name != "step":
            return _calls.setting_text(name, value)
        return str(getattr(_calls.function("step", value), "__name__", type(value).__name__))

    arguments = (
        [(name, [text_of(name, value) for value in tried]) for name, tried in values.items()],
        observer.guard(step),
        {text_of("step", function): observer.guard(function) for function in values.get("step", [])},
        _calls.whole("seeds", seeds, 1, 1000),
        _calls.whole("points", points, 1, 40),
        None if against is None else Player(against)._player,
        _calls.whole("pairs", pairs, 1, 10**7),
        _calls.limits(None, match_nodes, match_movetime),
    )
    rows, summary, *files = observer.watch(
        lambda on_step, stop: training.sweep(*arguments, observer.start_run, on_step, _calls.warn, stop)
    )
    combinations = [dict(zip(values, chosen, strict=True)) for chosen in itertools.product(*values.values())]
    table_rows = [SweepRow(settings, *row) for settings, row in zip(combinations, rows, strict=True)]
    return Sweep(table_rows, summary, *(Path(os.fsdecode(file)) for file in files))
