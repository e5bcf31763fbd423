"""The lines under "UCI" in tests/cases/README.md."""

import os
import queue
import random
import subprocess
import threading
import unittest

from support import BIN, CASES, SMALL_A2C, SMALL_TD, AppTest

MATE_IN_ONE = "position fen 6k1/5ppp/8/8/8/8/8/3R2K1 w - - 0 1"
PATIENCE = 20
# `./run windows` puts the Windows build through these tests.
WINDOWS_ENGINE = os.environ.get("CHESSRL_WINDOWS_ENGINE")
ENGINE = ["wine", WINDOWS_ENGINE] if WINDOWS_ENGINE else [BIN / "chessrl-uci"]


class Uci(AppTest):
    def setUp(self):
        super().setUp()
        self.engine = subprocess.Popen(ENGINE, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.lines = queue.Queue()
        reader = threading.Thread(target=lambda: [self.lines.put(line.strip()) for line in self.engine.stdout])
        reader.start()
        self.addCleanup(self.engine.__exit__, None, None, None)
        self.addCleanup(reader.join)
        self.addCleanup(self.engine.kill)

    def ask(self, text, until):
        self.engine.stdin.write(text + "\n")
        self.engine.stdin.flush()
        lines = [self.lines.get(timeout=PATIENCE)]
        while not lines[-1].startswith(until):
            lines.append(self.lines.get(timeout=PATIENCE))
        return lines

    def best(self, text):
        *_, info, answer = self.ask(text, "bestmove")
        move = answer.split()[1]
        self.assertRegex(info, rf"^info depth \d+ seldepth \d+ score (cp|mate) -?\d+ (lowerbound )?nodes .* pv {move}")
        return move, info

    def assert_no_answer_yet(self):
        threading.Event().wait(0.15)
        self.assertFalse([line for line in self.ask("isready", "readyok") if line.startswith("bestmove")])

    def test_several_lines(self):
        def lines(text, depth):
            found = [line.split() for line in self.ask(text, "bestmove") if line.startswith(f"info depth {depth} ")]
            return {int(words[6]): (words[words.index("pv") + 1], " ".join(words[8:10])) for words in found}

        shown = lines(f"setoption name MultiPV value 3\n{MATE_IN_ONE}\ngo depth 5", 5)
        self.assertEqual((list(shown), shown[1]), ([1, 2, 3], ("d1d8", "mate 1")))
        self.assertEqual(len({move for move, _ in shown.values()}), 3)
        self.assertGreaterEqual(*(int(shown[place][1].split()[1]) for place in [2, 3]))
        self.assertEqual(len(lines("position fen 7k/8/8/8/8/8/r7/K7 w - - 0 1\ngo depth 3", 3)), 2)

    def test_threads(self):
        counted = "ucinewgame\nposition startpos\ngo nodes 20000"
        alone = self.best(counted)[1]
        self.assertEqual(self.best(f"setoption name Threads value 3\n{MATE_IN_ONE}\ngo depth 6")[0], "d1d8")
        self.assertEqual(self.best(counted)[1].partition(" pv ")[2], alone.partition(" pv ")[2])
        self.ask("go infinite", "info depth 5")
        self.best("stop")
        self.best("setoption name Hash value 2\ngo movetime 30")

    def test_untidy_input(self):
        self.assertIn("option name UCI_Chess960 type check default false", self.ask("\t uci \r", "uciok"))
        self.ask("x" * 200_000 + "\n\nsetoption name No Such value 1\nsetoption\nposition\njoho  isready\r", "readyok")
        self.assertEqual(self.ask("setoption name mOVE   overhead value 30\nisready", "readyok"), ["readyok"])
        self.assertEqual(self.best(MATE_IN_ONE.replace(" ", " \t") + "\r\ngo  wat depth\t3\r")[0], "d1d8")

    def test_fuzzed_commands_never_end_the_engine(self):
        rng = random.Random(1)
        commands = [
            MATE_IN_ONE + " moves d1d2 g8h8",
            "position startpos moves e2e4 d7d5 e4d5",
            "go wtime 5 btime 5 winc 1 movestogo 2 searchmoves e2e4",
            "go ponder nodes 9 depth 1 mate 1 movetime 1",
            "setoption name UCI_Chess960 value true",
            "setoption name Move Overhead value 5",
        ]
        words = " ".join([*commands, "-1 1e99 nan 99999999999999999999 0000 / é ponderhit ucinewgame"]).split()
        for _ in range(int(os.environ.get("CHESSRL_FUZZ_ROUNDS", 2000))):
            line = rng.choice(commands).split()
            at = rng.randrange(len(line))
            line[at : at + rng.randrange(2)] = [rng.choice([rng.choice(words), line[at][1:], 2 * line[at]])]
            self.ask(" ".join(line) + "\nstop\nisready", "readyok")
        self.ask(MATE_IN_ONE + "\ngo depth 2", "bestmove d1d8")

    def test_quit_ends_a_search(self):
        self.ask("go infinite\nquit", "bestmove")
        self.assertEqual(self.engine.wait(PATIENCE), 0)

    def test_the_end_of_input_ends_a_search(self):
        self.ask("go movetime 600000", "info")
        self.engine.stdin.close()
        self.assertEqual(self.engine.wait(PATIENCE), 0)

    def test_an_idle_stop_does_nothing(self):
        self.assertEqual(self.ask("stop\nponderhit\nisready", "readyok"), ["readyok"])
        self.assertIn("depth 9 ", self.best("stop\ngo depth 9")[1])

    def test_each_go_gets_one_answer(self):
        self.ask("go infinite\ngo depth 3\ngo infinite\nstop\nstop", "bestmove")
        self.ask("", "bestmove")
        self.ask("", "bestmove")
        self.assert_no_answer_yet()

    def test_infinite_and_ponder_wait(self):
        only_move = "position fen 7k/8/8/8/8/8/1q6/K7 w - - 0 1"
        for position in [MATE_IN_ONE, only_move]:
            for go, release in [("infinite depth 1", "stop"), ("ponder wtime 1", "ponderhit"), ("ponder", "stop")]:
                self.ask(f"{position}\ngo {go}", "info")
                self.assert_no_answer_yet()
                self.assertIn(self.best(release)[0], ["d1d8", "a1b2"])

    def test_any_limits_give_a_legal_move(self):
        legal = self.result("position")["moves"]
        for limits in [
            "wtime 0 btime 0",
            "wtime -50 btime 10 movestogo -3",
            "wtime 20 winc 600000 movestogo 0",
            "btime 100",
            "movetime 0",
            "movetime 20",
            "nodes 1",
            "depth 0",
            "nodes 99999999999999999999999 depth 2",
            "infinite\nstop",
            "depth\nstop",
        ]:
            with self.subTest(limits):
                self.assertIn(self.best(f"go {limits}")[0], legal)
        self.assertEqual(self.best("go searchmoves h2h4 depth 3")[0], "h2h4")

    def test_a_faulty_go_is_told_and_answered(self):
        for go, cause in [
            ("depth abc", "depth needs a number"),
            ("wtime nan", "wtime needs a number"),
            ("depth 2 searchmoves e2e5", "no legal move"),
            ("nodes 9 fast", "unknown word 'fast'"),
        ]:
            self.assertIn(cause, self.ask(f"go {go}", "bestmove")[0])

    def test_go_perft(self):
        lines = self.ask("go perft 6", "Nodes")
        self.assertEqual((len(lines), lines[-1]), (22, "Nodes searched: 119060324"))
        self.assertIn("e2e4: 9771632", lines)

    def test_stop_and_quit_end_bench_and_perft(self):
        for command in ["bench 64", "go perft 20"]:
            self.assertIn("stopped", self.ask(f"{command}\nstop", "info string")[-1])
        self.ask("bench 64\nquit", "info string")
        self.assertEqual(self.engine.wait(PATIENCE), 0)

    def test_readyok_waits_for_all_but_a_search(self):
        self.best("go depth 1")
        self.assertRegex(self.ask("ucinewgame\nbench 6\nisready", "readyok")[0], r"\d+ nodes")
        self.ask("go infinite\nucinewgame\nisready", "readyok")
        self.best("stop")

    def test_an_exact_mate_has_its_whole_line_wherever_the_search_is_cut(self):
        position = f"ucinewgame\nposition fen {(CASES / 'reports/mate_line.epd').read_text().strip()}"
        lines = [
            line for nodes in range(200, 12000, 100) for line in self.ask(f"{position}\ngo nodes {nodes}", "bestmove")
        ]
        mates = [line.split() for line in lines if " score mate " in line and "lowerbound" not in line]
        self.assertTrue(mates and any("lowerbound" in line for line in lines))
        for words in mates:
            self.assertEqual(len(words) - words.index("pv") - 1, 2 * int(words[7]) - 1, words)

    def test_finished_games(self):
        self.assertEqual(self.ask(MATE_IN_ONE + " moves d1d8\ngo depth 3", "bestmove")[-1], "bestmove 0000")
        self.assertRegex(self.best("position fen 8/8/4k3/8/8/8/R7/4K3 w - - 120 99\ngo depth 5")[1], r"cp 0 .* pv \w+$")

    def test_mate_counts_moves_for_the_mover(self):
        morphy = "position fen kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
        self.assertRegex(self.best(f"{morphy}\ngo mate 2")[1], r"score mate 2 .* pv a1a6 \w+ \w+$")
        self.assertIn("score mate -1 ", self.best(f"{morphy} moves a1a6\ngo depth 6")[1])

    def test_moves_count_for_repetition_until_the_next_position(self):
        position = "position fen 7k/8/8/8/8/q7/8/6NK w - - 0 1"
        self.assertRegex(self.best(f"{position} moves {'g1h3 h8h7 h3g1 h7h8 ' * 2}\ngo depth 6")[1], "cp 0 .* pv g1h3$")
        self.assertRegex(self.best(f"{position}\ngo depth 6")[1], "score (cp|mate) -")

    def test_castling_and_promotion_notation(self):
        position = "position fen 4k3/P7/8/8/8/8/8/4K2R w K - 0 1\ngo depth 2 searchmoves"
        self.assertEqual(self.best(f"{position} e1g1")[0], "e1g1")
        self.assertEqual(self.best(f"{position} a7a8r")[0], "a7a8r")
        self.assertEqual(self.best(f"setoption name uci_chess960 value true\n{position} e1h1")[0], "e1h1")

    def test_the_model_option_and_bench(self):
        self.result("train", *SMALL_TD, "--steps", 1, "--out", "two  spaces")
        nodes = self.ask("bench 4\nisready", "readyok")[0].split()[0]
        self.assertIn("cannot read", self.ask("setoption name Model value missing.file", "info string")[0])
        self.assertEqual(self.ask("bench 4\nisready", "readyok")[0].split()[0], nodes)
        option = f"setoption name Model value {self.folder}/two  spaces/model.safetensors"
        self.assertRegex(self.ask(f"{option}\nbench 4\nisready", "readyok")[0], rf"^(?!{nodes} )\d+ nodes \d+ nps")

    def test_bench_as_an_argument_gives_the_same_count_on_every_platform(self):
        """Renew the count only with a change that is meant to alter the search or the bundled model."""
        self.assertRegex(subprocess.check_output([*ENGINE, "bench", "11"], text=True), r"^288669 nodes \d+ nps$")

    def test_seldepth_and_hashfull(self):
        def field(name, nodes):
            words = self.best(f"ucinewgame\ngo nodes {nodes}")[1].split()
            return int(words[words.index(name) + 1]), int(words[2])

        self.ask("setoption name Hash value 1\nisready", "readyok")
        self.assertGreater(*field("seldepth", 20000))
        self.assertTrue(field("hashfull", 100)[0] < 10 < field("hashfull", 50000)[0] <= 1000)

    def test_wdl_follows_the_score(self):
        def wdl(position):
            words = self.ask(f"{position}\ngo depth 4", "bestmove")[-2].split()
            return [int(word) for word in words[words.index("wdl") + 1 :][:3]]

        self.assertNotIn("wdl", self.best("go depth 1")[1])
        even = wdl("setoption name UCI_ShowWDL value true\nposition startpos")
        self.assertTrue(sum(even) == 1000 and min(even) > 50, even)
        self.assertEqual(wdl(MATE_IN_ONE), [1000, 0, 0])
        self.assertGreater(wdl("position fen 4k3/pppp4/8/8/8/8/PPPP4/3QK3 b - - 0 1")[2], 950)

    def test_d_and_eval(self):
        shown = self.ask(f"{MATE_IN_ONE} moves d1d8\nd", "Checkers")
        self.assertEqual((shown[-3], shown[-1]), ("Fen: 3R2k1/5ppp/8/8/8/8/8/6K1 b - - 1 1", "Checkers: d8"))
        words = self.ask("position fen 4k3/pppp4/8/8/8/8/PPPP4/3QK3 b - - 0 1\neval", "Static")[0].split()
        self.assertTrue(-int(words[2]) == int(words[8]) > 400, words)

    def first_moves(self, options):
        text = "".join(f"setoption name {name} value {value}\n" for name, value in options.items())
        return {self.best(f"{text}ucinewgame\ngo depth 3")[0] for _ in range(30)}

    def test_a_limited_strength_varies_its_games_unless_it_has_a_seed(self):
        self.assertEqual(len(self.first_moves({"UCI_Elo": 400})), 1)
        self.assertGreater(len(self.first_moves({"UCI_LimitStrength": "true"})), 1)
        self.assertEqual(len(self.first_moves({"Seed": 5})), 1)

    def test_a_policy_has_a_temperature_and_sees_endings(self):
        self.result("train", *SMALL_A2C, "--steps", 1, "--out", "run", "--no-rating")
        self.assertEqual(len(self.first_moves({"Model": self.folder / "run"})), 1)
        self.assertGreater(len(self.first_moves({"Temperature": 100})), 5)
        for _ in range(10):
            self.assertEqual(self.best(f"{MATE_IN_ONE}\ngo depth 1")[0], "d1d8")
            stalemate_or_not = "position fen 7k/8/8/6Q1/8/8/8/K7 w - - 0 1\ngo depth 1 searchmoves g5g6 g5g4"
            self.assertEqual(self.best(stalemate_or_not)[0], "g5g4")

    def test_genfens_takes_a_book_of_chess960_without_the_option(self):
        # On its own, the second line would pass for ordinary chess in which Black has stale flags.
        rows = [("nrbbnkrq", "NRBBNKRQ"), ("nrbbnkrq", "RNBQKBNR")]
        book = "".join(f"{black}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq - 0 1\n" for black, white in rows)
        (self.folder / "DFRC.epd").write_text(book)
        command = [*ENGINE, "genfens 30 seed 1 book DFRC.epd", "quit"]
        fens = [line.split()[3:] for line in subprocess.check_output(command, text=True, cwd=self.folder).splitlines()]
        self.assertEqual(len(fens), 30)
        self.assertIn("KQkq", [fen[2] for fen in fens if fen[0].endswith("BNR")])

    def test_genfens_as_openbench_calls_it(self):
        def starts(text):
            lines = subprocess.check_output([*ENGINE, text, "quit"], text=True, cwd=self.folder).splitlines()
            return [line.removeprefix("info string genfens ") for line in lines]

        fens = starts(f"genfens 20 seed {2**64 - 1} book None ")
        self.assertEqual((len(set(fens)), fens), (20, starts(f"genfens 20 seed {2**64 - 1} book None")))
        self.assertFalse(set(fens) & set(starts("genfens 20 seed 2 book None")))
        self.assertEqual(self.result("position", "--fen", fens[0])["fen"], fens[0])
        (self.folder / "my book.epd").write_text("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -\n")
        self.assertNotIn("Q", "".join(starts("genfens 5 seed 1 book my book.epd")))
        done = subprocess.run([*ENGINE, "genfens 5 seed 1 book missing.epd", "quit"], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("missing.epd", done.stderr)


if __name__ == "__main__":
    unittest.main()
