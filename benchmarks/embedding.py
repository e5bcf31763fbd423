"""The library from Python and from C, and what it adds to a program of your own."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from typing import Any

from beside_python import rate
from measure import BIN, ROOT, ROUNDS, RUNS, compare, data_file, micro

BUSY_POSITION = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w - - 0 1"

sys.path.insert(0, str(BIN.parent / "python"))


def unpacked(bitboards: list[list[int]]) -> Any:
    """The peer's planes, made for a whole batch at once."""
    import numpy as np

    bits = np.unpackbits(np.array(bitboards, np.uint64).view(np.uint8), axis=1, bitorder="little")
    return bits.astype(np.float32)


def piece_bitboards(board: Any) -> list[int]:
    kinds = [board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings]
    return [kind & side for side in board.occupied_co[::-1] for kind in kinds]


def python_env() -> None:
    """The vector environment from Python, with observations and masks, beside a python-chess loop."""
    import chess
    import chessrl
    import numpy as np

    size, rng = 64, random.Random(1)
    env = chessrl.VectorEnv(size)
    env.reset(seed=1)
    boards = [chess.Board() for _ in range(size)]
    legal = [list(board.legal_moves) for board in boards]

    def peer_step() -> object:
        masks = np.zeros((size, 4096), bool)
        for i, board in enumerate(boards):
            board.push(rng.choice(legal[i]))
            legal[i] = list(board.legal_moves)
            drawn = board.is_insufficient_material() or board.halfmove_clock >= 100 or board.is_repetition()
            if drawn or not legal[i] or board.ply() >= 200:
                board.reset()
                legal[i] = list(board.legal_moves)
            masks[i, [64 * move.from_square + move.to_square for move in legal[i]]] = True
        return unpacked([piece_bitboards(board) for board in boards]), masks

    ours = partial(rate, lambda: env.step(env.random_actions()), size)
    compare("Steps of 64 games, with observations", ours, partial(rate, peer_step, size, 1), 50)


def python_pgn() -> None:
    """Master games to batches of 15 planes from Python, beside python-chess."""
    import chess.pgn
    import chessrl

    RUNS.mkdir(parents=True, exist_ok=True)
    games = RUNS / "masters.pgn"
    games.write_bytes(subprocess.check_output(["zstd", "-dc", data_file("games/masters_valid.pgn.zst")]))

    class Planes(chess.pgn.BaseVisitor):  # type: ignore[misc]
        """python-chess's quickest way: it builds no tree, and plays each move once."""

        def __init__(self) -> None:
            self.rows: list[list[int]] = []

        def visit_move(self, board: Any, move: Any) -> None:
            rooks = [board.castling_rights & side for side in board.occupied_co[::-1]]
            self.rows.append([*piece_bitboards(board), board.turn * chess.BB_ALL, *rooks])

        def result(self) -> Any:
            return unpacked(self.rows)

    def peer() -> float:
        start = time.perf_counter()
        with games.open() as file:
            positions = sum(len(chess.pgn.read_game(file, Visitor=Planes)) for _ in range(300))
        return positions / (time.perf_counter() - start)

    def ours() -> float:
        start = time.perf_counter()
        positions = sum(len(batch.inputs) for batch in chessrl.GameLoader(games, 128, encoding="piece-planes"))
        return positions / (time.perf_counter() - start)

    compare("Positions from PGN to planes", ours, peer, 100)
    games.unlink()


def bindings() -> None:
    """Batched evaluation from Python and incremental evaluation from C, against C++."""
    import chessrl

    compare(
        "Incremental evaluations through C", partial(micro, "c_evaluations"), partial(micro, "board_evaluations"), 0.9
    )
    model, moves = chessrl.Model(), 20 * chessrl.Board(BUSY_POSITION).legal_moves
    boards = [chessrl.Board(BUSY_POSITION) for _ in moves]
    for board, move in zip(boards, moves, strict=True):
        board.push(move)
    ours = partial(rate, partial(model.evaluate, boards), len(boards))
    compare("Batched evaluations from Python", ours, partial(micro, "batched_evaluations"), 0.9)


def footprint() -> None:
    """The compile time of the chess rules, and the size of an engine."""
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-O2", f"-I{ROOT}/libchessrl/include", "-c", "-xc++", "-"]
    seconds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        subprocess.run([*compiler, "-o", os.devnull], input=b"#include <chessrl/games/chess/chess.hpp>", check=True)
        seconds.append(time.perf_counter() - start)
    spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
    print(f"The chess rules compile in {statistics.median(seconds):.2f} s ({spread}); target 2")
    with tempfile.NamedTemporaryFile() as stripped:
        subprocess.check_call(["strip", BIN / "example_01_evaluate", "-o", stripped.name])
        megabytes = os.path.getsize(stripped.name) / 1e6
    print(f"A stripped engine with search and the bundled model: {megabytes:.2f} MB; target 2")
