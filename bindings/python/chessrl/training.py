"""The library's learners."""

import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm.auto import tqdm

from . import _calls, _core
from .model import Model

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


def _setting_text(name: str, value: object) -> str:
    if isinstance(value, str):
        return _calls.text(name, value)
    try:
        return json.dumps(value.tolist() if isinstance(value, np.generic | np.ndarray) else value)
    except TypeError as error:
        raise ValueError(f"{name} cannot be a {type(value).__name__}") from error


def train(
    learner: str | None = None,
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
    callback: Callable[[Step], object] | None = None,
    progress: bool = True,
    **given: object,
) -> Run:
    """Trains as `chessrl train` does, to the same bytes. Other keywords are `game`, `preset` and the `settings`.

    `callback` gets each `Step`, on another thread, and returns True to stop. If it raises, or on Ctrl-C, the run is
    saved before the exception comes through, so `resume=True` goes on with it.
    """
    if callback is not None and not callable(callback):
        raise ValueError(f"callback must be a function, not {type(callback).__name__}")
    if learner is not None:
        given["learner"] = learner
    arguments = (
        [(_calls.text("a setting", name), _setting_text(name, value)) for name, value in given.items()],
        None if init is None else (init if isinstance(init, Model) else Model(init))._model,
        [] if data is None else _calls.paths("data", data),
        b"" if out is None else _calls.path("out", out),
        None if minutes is None else _calls.real("minutes", minutes, 1e-6, 1e7),
        None if steps is None else _calls.whole("steps", steps, 0, 10**15),
        _calls.threads(threads),
        bool(resume),
        bool(force),
        _calls.text("device", device),
    )
    raised: list[BaseException] = []

    def work(stop: _core.Stop) -> Run:
        def on_step(
            steps: int, games: int, positions: int, seconds: float, left: float, metrics: dict[str, float]
        ) -> None:
            try:
                bar.set_postfix({"step": steps, "games": games} | dict(list(metrics.items())[:1]), refresh=False)
                bar.update(round(1000 * seconds / (seconds + left)) - bar.n)
                if callback is not None and _is_true(callback(Step(steps, games, positions, seconds, metrics))):
                    stop.set()
            except BaseException as error:
                raised.append(error)
                stop.set()

        model, folder, *totals = _core.train(*arguments, on_step, _calls.warn, stop)
        return Run(Model._of(model), Path(os.fsdecode(folder)), *totals)  # type: ignore[arg-type]

    with tqdm(total=1000, disable=not progress, bar_format=_BAR, miniters=0, leave=False) as bar:
        run = _calls.interruptible(work)
    if raised:
        raise raised[0]
    return run
