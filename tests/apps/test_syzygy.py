"""The engine under python-chess, as lichess-bot runs it, and its Syzygy probes against python-chess's own."""

import os
import random
import shutil
import subprocess
import unittest
from pathlib import Path

from support import BIN, CASES, AppTest, oracle

chess = oracle("chess")
oracle("chess.engine")
oracle("chess.syzygy")
TABLES = Path(os.environ.get("CHESSRL_DATA", "missing")) / "syzygy"
HAS_FATHOM = b"libfathom" in (BIN / "chessrl-uci").read_bytes()
NAMES = {-2: "loss", -1: "blessed loss", 0: "draw", 1: "cursed win", 2: "win"}


def random_ending(rng):
    while True:
        board = chess.Board(None)
        board.turn = rng.random() < 0.5
        pieces = ["K", "k", *rng.choices("QRBNPPqrbnpp", k=rng.choice([1, 2, 2, 2]))]
        for square, piece in zip(rng.sample(range(64), len(pieces)), pieces, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(piece))
        if board.is_valid() and not board.is_game_over():
            return board


class Flags(chess.syzygy.DtzTable):
    """Notes where python-chess finds the flags of each part of a table."""

    places = ()

    def setup_pairs(self, place, *rest):
        self.places += (place,)
        return super().setup_pairs(place, *rest)


class EngineTest(AppTest):
    def engine(self, options):
        engine = chess.engine.SimpleEngine.popen_uci(BIN / "chessrl-uci", cwd=self.folder)
        self.addCleanup(engine.quit)
        engine.configure(options)
        return engine


class LichessBot(EngineTest):
    def test_its_default_options(self):
        options = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": "./syzygy/", "UCI_ShowWDL": True}
        engine, board = self.engine(options), chess.Board()
        for _ in range(6):
            limit = chess.engine.Limit(white_clock=1, black_clock=1, white_inc=0, black_inc=0)
            played = engine.play(board, limit, info=chess.engine.INFO_ALL, ponder=True)
            self.assertEqual(played.info["wdl"].relative.total(), 1000)
            self.assertLessEqual({"seldepth", "hashfull", "tbhits", "score", "pv"}, set(played.info))
            board.push(played.move)


@unittest.skipUnless(TABLES.exists() and HAS_FATHOM, "needs Fathom, and syzygy/ in CHESSRL_DATA")
class Syzygy(EngineTest):
    def setUp(self):
        super().setUp()
        self.tables = self.enterContext(chess.syzygy.open_tablebase(str(TABLES)))

    def test_probes_agree_with_python_chess(self):
        rng = random.Random(1)
        boards = [random_ending(rng) for _ in range(400)] + [chess.Board("8/8/8/8/k2Pp3/8/8/6K1 b - d3 0 1")]
        commands = [f"setoption name SyzygyPath value {TABLES}", *(f"position fen {b.fen()}\nd" for b in boards)]
        said = subprocess.check_output([BIN / "chessrl-uci"], input="\n".join(commands) + "\n", text=True)
        lines = [line for line in said.splitlines() if line.startswith("Tablebases")]
        for board, line in zip(boards, lines, strict=True):
            expected = f"{NAMES[self.tables.probe_wdl(board)]}, DTZ {abs(self.tables.probe_dtz(board))}"
            self.assertEqual(line, f"Tablebases: {expected}", board.fen())

    def test_a_move_keeps_the_result_even_without_the_tables_of_distances(self):
        (self.folder / "results").mkdir()
        for table in TABLES.glob("*.rtbw"):
            shutil.copy(table, self.folder / "results")
        for path in [TABLES, "results"]:
            engine, rng = self.engine({"SyzygyPath": str(path)}), random.Random(2)
            for board in [random_ending(rng) for _ in range(150)]:
                played = engine.play(board, chess.engine.Limit(depth=1), info=chess.engine.INFO_SCORE)
                known, score = self.tables.probe_wdl(board), played.info["score"].relative.score(mate_score=30000)
                self.assertEqual((score >= 20000) - (score <= -20000), known // 2, board.fen())
                board.push(played.move)
                self.assertEqual(-self.tables.probe_wdl(board), known, board.fen())

    def test_hard_endings_are_won_within_the_fifty_move_rule(self):
        engine = self.engine({"SyzygyPath": str(TABLES)})
        for name in ["bishop_and_knight", "queen_against_rook"]:
            board = chess.Board((CASES / f"reports/{name}.epd").read_text().splitlines()[0])
            while not board.is_game_over() and board.halfmove_clock < 100 and not board.is_repetition():
                board.push(engine.play(board, chess.engine.Limit(depth=2)).move)
            self.assertEqual(board.result(), "1-0", name)

    def said(self, *commands):
        return subprocess.check_output([BIN / "chessrl-uci"], input="\n".join(commands) + "\n", text=True)

    def test_threads_may_be_the_first_to_reach_a_table(self):
        engine = self.engine({"Threads": 8, "Hash": 1})
        board, hits = chess.Board("8/3k4/2r1p3/3P4/2N5/8/4K3/8 w"), 0
        for again in range(200):
            # A new path closes every table.
            engine.configure({"SyzygyPath": f"{TABLES}{':' * (again % 2)}"})
            hits += engine.analyse(board, chess.engine.Limit(depth=8), game=object())["tbhits"]
        self.assertGreater(hits, 0)

    def test_a_cleared_path_knows_no_position(self):
        position = "position fen 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
        for cleared in ["<empty>", ":", "missing"]:
            paths = [f"setoption name SyzygyPath value {path}\nd" for path in [TABLES, cleared, TABLES]]
            self.assertEqual(self.said(position, *paths).count("Tablebases: win"), 2)

    def test_wide_distances_are_not_read(self):
        for table in TABLES.iterdir():
            shutil.copyfile(table, self.folder / table.name)
        for name, fen in [("KQvKR", "8/8/3k4/3r4/8/8/Q7/K7 b"), ("KRvKP", "8/8/3K4/4P3/8/8/r7/k7 b")]:
            commands = f"setoption name SyzygyPath value {self.folder}", f"position fen {fen}", "d"
            self.assertIn(", DTZ ", self.said(*commands))
            flags = Flags(str(TABLES / f"{name}.rtbz"))
            flags.init_table_dtz()
            flags.close()
            data = bytearray((self.folder / f"{name}.rtbz").read_bytes())
            data[flags.places[-1]] |= 2 | 16
            (self.folder / f"{name}.rtbz").write_bytes(data)
            self.assertIn(f"Tablebases: {NAMES[self.tables.probe_wdl(chess.Board(fen))]}\n", self.said(*commands))

    def test_several_lines_go_on_to_the_moves_that_do_not_win(self):
        case = (CASES / "positions/multipv_in_tables.txt").read_text().splitlines()
        engine, rng = self.engine({"SyzygyPath": str(TABLES)}), random.Random(3)
        asked = [(chess.Board(case[2].removeprefix("position fen ")), int(case[1].split()[-1]))]
        for board, count in asked + [(random_ending(rng), rng.randint(2, 12)) for _ in range(100)]:
            results = {}
            for move in board.legal_moves:
                board.push(move)
                results[move] = -self.tables.probe_wdl(board) // 2
                board.pop()
            lines = engine.analyse(board, chess.engine.Limit(depth=3), multipv=count)
            scores = [line["score"].relative.score(mate_score=30000) for line in lines]
            shown = [(score >= 20000) - (score <= -20000) for score in scores]
            self.assertEqual(shown, sorted(results.values(), reverse=True)[:count], board.fen())
            self.assertEqual(shown, [results.pop(line["pv"][0]) for line in lines], board.fen())

    def test_the_search_sees_an_exchange_into_a_known_ending(self):
        # Taking the rook leaves a bishop of the wrong colour.
        board = chess.Board("7k/8/r7/7P/8/3B2K1/8/8 w - - 0 1")
        engine = self.engine({"SyzygyPath": str(TABLES)})
        info = engine.analyse(board, chess.engine.Limit(depth=4), root_moves=[chess.Move.from_uci("d3a6")])
        self.assertEqual(info["score"].relative.score(), 0)
        self.assertGreater(info["tbhits"], 0)


if __name__ == "__main__":
    unittest.main()
