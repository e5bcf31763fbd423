"""What the package does before and around a call into the library."""

import json
import logging
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from . import _core

T = TypeVar("T")
PathLike = str | os.PathLike[str]
MAX_SEED = 2**64 - 1

log = logging.getLogger("chessrl")


def whole(name: str, value: object, low: int, high: int) -> int:
    """The value as an int. A float such as 1e6 counts."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        number: float = value  # type: ignore[assignment]
        if low <= number <= high and number == int(number):
            return int(number)
    raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}")


def real(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, numbers.Real):
        number: float = value  # type: ignore[assignment]
        if low <= number <= high:
            return float(number)
    raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}")


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be text, not {type(value).__name__}")
    value.encode()  # a lone surrogate is a ValueError here, and would be a TypeError later
    return value


def path(name: str, value: object) -> bytes:
    if not isinstance(value, str | bytes | os.PathLike):
        raise ValueError(f"{name} must be a path, not {type(value).__name__}")
    encoded = os.fsencode(value)
    if not encoded or b"\0" in encoded:
        raise ValueError(f"{name} must be a path, not {value!r}")
    return encoded


def paths(name: str, value: object) -> list[bytes]:
    """One path or several."""
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    found = [path(name, one) for one in value] if several else [path(name, value)]  # type: ignore[attr-defined]
    if not found:
        raise ValueError(f"{name} names no file")
    return found


def is_white_view(view: object) -> bool:
    if text("view", view) not in ("mover", "white"):
        raise ValueError(f"view must be mover or white, not {view!r}")
    return view == "white"


def threads(value: object) -> int:
    return 0 if value is None else whole("threads", value, 1, 1024)


def seed(value: object) -> int:
    return whole("seed", value, 0, MAX_SEED)


def limits(depth: int | None, nodes: int | None, movetime: int | None) -> tuple[int, int, int]:
    """With 0 for each that is not given."""

    def limit(name: str, value: int | None, most: int) -> int:
        return 0 if value is None else whole(name, value, 1, most)

    return limit("depth", depth, 100), limit("nodes", nodes, 10**15), limit("movetime", movetime, 10**9)


def setting_text(name: str, value: object) -> str:
    """A value as the command line would have it."""
    if isinstance(value, str | os.PathLike):
        return text(name, os.fspath(value))
    try:
        return json.dumps(value.tolist() if isinstance(value, np.generic | np.ndarray) else value)
    except TypeError as error:
        raise ValueError(f"{name} cannot be a {type(value).__name__}") from error


def settings(given: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(text("a setting", name), setting_text(name, value)) for name, value in given.items()]


def function(name: str, value: T) -> T:
    if not callable(value):
        raise ValueError(f"{name} must be a function, not {type(value).__name__}")
    return value


def warn(message: str) -> None:
    log.warning("%s", message)


def interruptible(work: Callable[[_core.Stop], T]) -> T:
    """Runs the work on another thread, so that this one hears Ctrl-C. It then asks the work to stop, and waits."""
    stop = _core.Stop()
    with ThreadPoolExecutor(1, "chessrl") as pool:
        try:
            return pool.submit(work, stop).result()
        finally:
            stop.set()
