"""The lines under "UCI" in tests/cases/README.md."""

import os
import queue
import random
import subprocess
import threading
import unittest

from support import BIN, CASES, SMALL_TD, AppTest

MATE_IN_ONE = "position fen 6k1/5ppp/8/8/8/8/8/3R2K1 w - - 0 1"
PATIENCE = 20


class Uci(AppTest):
    def setUp(self):
        super().setUp()
        self.engine = subprocess.Popen([BIN / "chessrl-uci"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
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
        self.assertRegex(info, rf"^info depth \d+ score (cp|mate) -?\d+ (lowerbound )?nodes .* pv {move}")
        return move, info

    def assert_no_answer_yet(self):
        threading.Event().wait(0.15)
        self.assertFalse([line for line in self.ask("isready", "readyok") if line.startswith("bestmove")])

    def test_several_lines(self):
        def lines(text, depth):
            found = [line.split() for line in self.ask(text, "bestmove") if f"info depth {depth} multipv" in line]
            return {int(words[4]): (words[words.index("pv") + 1], " ".join(words[6:8])) for words in found}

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
        self.ask("go infinite", "info depth 8")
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
            self.assertEqual(len(words) - words.index("pv") - 1, 2 * int(words[5]) - 1, words)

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


if __name__ == "__main__":
    unittest.main()
