"""Checks that includes point one way, and that programs use only the public headers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = [ROOT / "libchessrl/include/chessrl", ROOT / "libchessrl/src"]
PROGRAMS = [ROOT / "apps", ROOT / "bindings", ROOT / "examples", ROOT / "benchmarks"]
INCLUDE = re.compile(r'^#include (<[^>]+>|"[^"]+")', re.MULTILINE)

# Each layer may include these, and whatever they may.
BELOW: dict[str, list[str]] = {
    "core": [],
    "games": ["core"],
    "data": ["games"],
    "backend": ["core"],
    "cpu": ["backend"],
    "cuda": ["backend"],
    "autodiff": ["backend"],
    "models": ["games", "autodiff"],
    "search": ["models"],
    "match": ["search", "data"],
    "learn": ["match"],
    "engine.hpp": ["match"],
    "chessrl.hpp": ["learn", "engine.hpp"],
}
# These are slow to compile, or are not part of chessrl::engine. Only the layers named may include them.
RESTRICTED: dict[str, list[str]] = {
    "chessrl/core/detail/tensor.hpp": ["autodiff"],
    "chessrl/autodiff/tensors.hpp": ["models"],
    "chessrl/models/tensors.hpp": [],
    "chessrl/core/threads.hpp": ["core", "data", "match", "learn", "chessrl.hpp"],
    "chessrl/core/detail/cluster.hpp": ["core", "data", "match", "learn"],
    "chessrl/backend/detail/devices.hpp": ["cuda", "match", "learn", "chessrl.hpp"],
    "chessrl/core/detail/sha256.hpp": ["core", "data", "match", "learn"],
}
# This holds only a macro, with which the dashboard embeds its page as the library does its models.
SHARED = '"core/embed.hpp"'


def reachable(layer: str) -> set[str]:
    return {layer}.union(*map(reachable, BELOW[layer]))


def includes(folder: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted([*folder.rglob("*.[ch]pp"), *folder.rglob("*.cu*")]):
        for include in INCLUDE.findall(path.read_text()):
            yield path, include


def violations() -> Iterator[tuple[Path, str]]:
    for folder in LIBRARY:
        for path, include in includes(folder):
            layer, name = path.relative_to(folder).parts[0], include[1:-1]
            private = include.startswith('"')
            target = name.removeprefix("chessrl/").split("/")[0]
            upward = (private or name.startswith("chessrl/")) and target not in reachable(layer)
            if upward or (private and folder == LIBRARY[0]) or layer not in RESTRICTED.get(name, [layer]):
                yield path, include
    for folder in PROGRAMS:
        for path, include in includes(folder):
            # The benchmarks time parts of the inside too. Both programs that are engines share apps/engine.
            is_inside = "/detail/" in include and folder.name != "benchmarks"
            is_shared = include == SHARED or (folder.name == "apps" and include.startswith('"../engine/'))
            if is_inside or (include.startswith('"') and "/" in include and not is_shared):
                yield path, include


if __name__ == "__main__":
    found = [f"{path.relative_to(ROOT)} may not include {include}" for path, include in violations()]
    sys.exit("\n".join(found) if found else 0)
