"""Whether a model wins the won endings of three and four pieces, with no tables, against Stockfish."""

import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from measure import BIN, data_file, find_program

if TYPE_CHECKING:
    import chess
    import chess.syzygy

TARGET = 0.95
MOST_PLIES = 70


def tables_win_in_time(tables: "chess.syzygy.Tablebase", start: "chess.Board") -> bool:
    """Whether White mates within 35 moves if both sides play by the distance to the next capture or pawn move."""
    board = start.copy()

    def badness(move: "chess.Move") -> tuple[int, int]:
        zeroing = board.is_zeroing(move)
        board.push(move)
        result, plies = (-3, 0) if board.is_checkmate() else (tables.probe_wdl(board), abs(tables.probe_dtz(board)))
        board.pop()
        plies = 0 if zeroing else plies
        return result, plies if result < 0 else -plies

    if tables.probe_wdl(board) != 2 or tables.probe_dtz(board) > MOST_PLIES:
        return False
    while not board.is_checkmate() and len(board.move_stack) < MOST_PLIES:
        board.push(min(list(board.legal_moves), key=badness))
    return bool(board.is_checkmate())


def won_positions(tables: "chess.syzygy.Tablebase", ending: str, count: int, seed: int) -> list["chess.Board"]:
    """White is to move and has the pieces before the v. An ending that is seldom won gives fewer."""
    import chess

    own, other = ending.split("v")
    rng, found = random.Random(f"{seed} {ending}"), list[chess.Board]()
    for _ in range(20 * count):
        board = chess.Board(None)
        for square, letter in zip(rng.sample(range(64), len(ending) - 1), own + other.lower(), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if len(found) < count and board.is_valid() and not board.is_game_over() and tables_win_in_time(tables, board):
            found.append(board)
    return found


def play_ending(ending: str, model: str | Path = "default", count: int = 40, seed: int = 1) -> tuple[int, int]:
    """The wins and the games, at 50,000 nodes a move against 10,000."""
    import chess.engine
    import chess.syzygy

    with (
        chess.syzygy.open_tablebase(str(data_file("syzygy"))) as tables,
        chess.engine.SimpleEngine.popen_uci([str(BIN / "chessrl-uci"), "--model", str(model)]) as ours,
        chess.engine.SimpleEngine.popen_uci(find_program("stockfish")) as theirs,
    ):
        boards = won_positions(tables, ending, count, seed)
        for board in boards:
            # A win that has been thrown away counts as missed, even if Stockfish might give it back.
            while not board.is_game_over() and board.halfmove_clock < 100 and not board.is_repetition():
                if tables.probe_wdl(board) != (2 if board.turn else -2):
                    break
                engine, nodes = (ours, 50_000) if board.turn else (theirs, 10_000)
                move = engine.play(board, chess.engine.Limit(nodes=nodes), game=id(board)).move
                assert move
                board.push(move)
    return sum(board.result() == "1-0" for board in boards), len(boards)


def endings() -> None:
    """The bundled model in 40 won positions of each ending of three and four pieces (7 minutes)."""
    names = sorted(path.stem for path in data_file("syzygy").glob("*.rtbw"))
    reversed_names = ["v".join(name.split("v")[::-1]) for name in names if not name.endswith("vK")]
    names = list(dict.fromkeys(names + reversed_names))
    with ProcessPoolExecutor() as pool:
        results = dict(zip(names, pool.map(play_ending, names), strict=True))
    played = {name: result for name, result in results.items() if result[1] > 0}
    for name, (wins, games) in played.items():
        if wins < games:
            print(f"{name}: {wins} of {games}; target {TARGET:.0%}")
    wins, games = map(sum, zip(*played.values(), strict=True))
    print(f"In all {len(played)} endings that can be won: {wins} of {games}")
