"""Measures the project's targets beside their peers. Run it on a quiet machine."""

import argparse
import subprocess
from collections.abc import Callable

import alphazero
import beside_python as python
import beside_stockfish as stockfish
import data
import embedding
import endings
import engine
import fine_tuning
import ladder
import nnue
import online_td
import ranks
import strength
import supervised
import timed_search
from measure import BIN, ROOT, Missing


def micro() -> None:
    """All the microbenchmarks, with no peer."""
    subprocess.check_call([str(BIN / "benchmarks")])


def dashboard() -> None:
    """Training with a page open and with 50 clients, and a million rows (6 minutes)."""
    subprocess.check_call(["node", ROOT / "apps/dashboard/web/test/bench.mjs"])


QUICK: list[Callable[[], None]] = [
    stockfish.perft,
    stockfish.search,
    stockfish.threads,
    python.pytorch,
    python.graph,
    python.playouts,
    python.scipy,
    data.datagen,
    data.conversion,
    nnue.nnue_speed,
    supervised.reading,
    supervised.resnet,
    online_td.value_cnn,
    alphazero.self_play,
    embedding.python_env,
    embedding.python_pgn,
    embedding.bindings,
    embedding.footprint,
]
LONG: list[Callable[[], None]] = [
    stockfish.td_short,
    ladder.ladder,
    ladder.ladder_hour,
    ladder.other_engines,
    timed_search.clock,
    timed_search.search_threads,
    endings.endings,
    engine.levels,
    engine.win_rate,
    nnue.nnue_loss,
    nnue.nnue_memory,
    fine_tuning.fine_tuning,
    strength.a2c,
    strength.a2c_choices,
    strength.programmed,
    strength.td_draughts,
    supervised.supervised,
    supervised.supervised_play,
    online_td.online_td,
    online_td.online_td_learn,
    alphazero.connect_four,
    alphazero.alphazero,
    alphazero.alphazero_classic,
    strength.learners,
    dashboard,
    ranks.ranks,
    ranks.scaling,
    ranks.td_cores,
    ranks.long_run,
    stockfish.build,
    micro,
]
GROUPS = {group.__name__.replace("_", "-"): group for group in QUICK + LONG}


def main() -> None:
    listing = "\n".join(f"  {name:18}{group.__doc__}" for name, group in GROUPS.items())
    parser = argparse.ArgumentParser(
        prog="./run bench",
        description=__doc__,
        epilog=f"groups:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("groups", nargs="*", help="groups to run, or 'all'; by default, those that measure speed")
    names = parser.parse_args().groups
    if unknown := set(names) - {"all", *GROUPS}:
        parser.error(f"unknown group {unknown.pop()!r}")
    for group in GROUPS.values() if "all" in names else [GROUPS[name] for name in names] or QUICK:
        try:
            group()
        except ModuleNotFoundError as missing:
            print(f"Skipped {group.__name__}: {missing.name} is not installed; `./run peers` installs it.")
        except Missing as missing:
            print(f"Skipped {group.__name__}: {missing}.")
    if not names:
        print("`./run bench all` adds strength, memory and build time; `./run bench --help` lists the groups.")


if __name__ == "__main__":
    main()
