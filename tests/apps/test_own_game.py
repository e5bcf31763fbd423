"""Programs from outside the library: an engine with its own board, and a game that gets the whole command line."""

import json
import struct
import subprocess
import unittest

from support import BIN, SMALL_A2C, SMALL_ALPHAZERO, SMALL_ONLINE, SMALL_SUPERVISED, SMALL_TD, AppTest

GAME = ["--game", "breakthrough"]
OTHELLO = ["--game", "othello"]
# Reads positions of Othello, and prints each one's score for the side that moves first.
SCORE_BOARDS = """#include "network.hpp"
#include <iostream>
int main() {
    for (std::string board, mover; std::cin >> board >> mover;) {
        chessrl_nnue::Evaluator evaluator;
        for (int square = 0; square < 64; ++square) {
            if (board[square] != '-') evaluator.add(board[square] == 'o', 0, square);
        }
        std::cout << (mover == "x" ? evaluator.score(0) : -evaluator.score(1)) << '\\n';
    }
}
"""


def perft(own, other, forward, depth):
    """Breakthrough on 5 x 6, with pawns as sets of (file, rank)."""
    if depth == 0:
        return 1
    if any(rank == (0 if forward == 1 else 5) for _, rank in other):
        return 0
    steps = [(pawn, (pawn[0] + side, pawn[1] + forward)) for pawn in own for side in (-1, 0, 1)]
    legal = [(a, b) for a, b in steps if 0 <= b[0] < 5 and b not in own and (a[0] != b[0] or b not in other)]
    return sum(perft(other - {b}, own - {a} | {b}, -forward, depth - 1) for a, b in legal)


class OwnBoard(unittest.TestCase):
    def test_the_small_engine_finds_the_fork(self):
        self.assertIn("best move d5c7", subprocess.check_output([BIN / "example_06_own_board"], text=True))


class OwnGame(AppTest):
    program = BIN / "example_08_own_game"

    def test_the_rules(self):
        white, black = ({(file, rank) for file in range(5) for rank in ranks} for ranks in [(0, 1), (4, 5)])
        self.assertEqual(self.result("perft", *GAME, "--depth", 4)["nodes"], perft(white, black, 1, 4))
        self.assertIn("c5d4", self.result("position", *GAME, "--moves", "1. b2c3")["moves"])
        self.assert_refused("breakthrough", "position", "--game", "go")

    def test_its_records_read_back_without_naming_the_game(self):
        self.result("match", "greedy", "random", *GAME, "--pairs", 6, "--pgn", "games.pgn")
        self.assertEqual(self.result("games", "games.pgn", "--summary"), {"games": 12, "skipped": 0})
        self.assertGreater(self.result("score", "greedy", "--games", "games.pgn")["positions"], 100)
        self.result("train", *SMALL_SUPERVISED, "--data", "games.pgn", "--steps", 2, "--out", "run")
        self.assertEqual(self.result("inspect", "run")["game"], "breakthrough")
        compared = self.result("compare", "run", "greedy", "--against", "random", "--pairs", 2)
        self.assertEqual(self.result("replay", compared.pop("log")), compared)

    def test_its_network_is_exported(self):
        self.result("train", *SMALL_TD, *GAME, "--steps", 1, "--out", "run")
        self.result("export", "run", "--format", "header", "--out", "network.hpp")
        self.assertIn("breakthrough", (self.folder / "network.hpp").read_text())

    def test_a_registered_player_serves_every_command(self):
        flags = ["eval", "runner", *GAME, "--moves", "b2c3", "a5a4"]
        self.assertEqual(self.result(*flags)["best"][:2], "c3")
        self.assertEqual(self.result(*flags, "--option", "rear=true")["best"][:2], "a1")
        league = self.result("tournament", "runner", "random", *GAME, "--pairs", 2, "--option", "rear=true")
        self.assertEqual([player["games"] for player in league["players"]], [4, 4])
        self.assertIn("runner", self.run_app("--help").stdout)
        self.assert_refused("unknown setting", *flags, "--option", "speed=9")
        self.assert_refused("does not play chess", "eval", "runner")
        self.assert_refused("runner, ", "eval", "runner:1")

    def test_every_learner_trains_resumes_and_plays(self):
        for learner in [SMALL_TD, [*SMALL_A2C, "--no-rating"], SMALL_ONLINE, SMALL_ALPHAZERO]:
            with self.subTest(learner[0]):
                self.result("train", *learner, *GAME, "--steps", 2, "--out", "run", "--force")
                self.result("train", "--resume", "--out", "run", "--steps", 3, "--no-rating")
                self.assertTrue(self.result("verify", "run")["same"])
                best = self.result("eval", "run", "--nodes", 50)["best"]
                self.assertIn(best, self.result("position", *GAME)["moves"])
        self.assertIn("run plays", self.run_app("play", "run", "--nodes", 50, input="b2c3\n").stdout)


class Othello(AppTest):
    program = BIN / "example_15_othello"

    def test_perft_gives_the_published_count(self):
        self.assertEqual(self.result("perft", *OTHELLO, "--depth", 7)["nodes"], 55092)
        self.assertEqual(self.result("conformance", *OTHELLO, "--games", 2)["faults"], [])

    def test_black_moves_first_and_may_have_to_pass(self):
        self.assertEqual(self.result("position", *OTHELLO, "--moves", "d3 c3 b3 b2 f5 a3 a1 c1")["moves"], ["pass"])
        played = self.run_app("play", "greedy", *OTHELLO, "--color", "black", "--json", input="f5\n")
        self.assertIn('[Black "Human"]', json.loads(played.stdout)["record"])
        self.result("match", "greedy", "random", *OTHELLO, "--pairs", 1, "--pgn", "games.pgn")
        scored = self.result("score", "greedy", "--games", "games.pgn", "--player", "greedy")
        self.assertGreater(
            scored["top1"], self.result("score", "greedy", "--games", "games.pgn", "--player", "random")["top1"]
        )

    def test_the_hint_that_every_move_captures_does_no_harm(self):
        self.result("train", *SMALL_TD, *OTHELLO, "--steps", 1, "--replay-share", 1, "--out", "run")
        names, row = (line.split(",") for line in (self.folder / "run/metrics.csv").read_text().splitlines())
        self.assertEqual(row[names.index("replay")], row[names.index("positions")])
        self.assertIn(self.result("eval", "depth:2", *OTHELLO, timeout=30)["best"], ["d3", "c4", "f5", "e6"])

    def test_from_scored_positions_to_a_header(self):
        self.result(
            "datagen",
            "material",
            *OTHELLO,
            "--nodes",
            5,
            "--max-opening-score",
            0,
            "--positions",
            300,
            "--seed",
            1,
            "--out",
            "a.txt",
        )
        lines = (self.folder / "a.txt").read_text().splitlines()
        self.assertRegex(lines[0], r"^[-xo]{64} [xo] \| -?\d+ \| [01]\.[05]$")
        self.result("data", "a.txt", "a.txt", *OTHELLO, "--unique", "--shuffle", "--out", "b.txt")
        self.assertCountEqual((self.folder / "b.txt").read_text().splitlines(), lines)
        self.assert_refused("only for chess", "data", "a.txt", *OTHELLO, "--out", "b.bf")

        small = ["nnue", "--hidden", 8, "--batch", 64, "--steps", 3, "--no-rating"]
        self.result("train", *small, *OTHELLO, "--data", "b.txt", "--out", "run")
        self.assertTrue(self.result("verify", "run", "--data", "b.txt")["same"])
        self.assertEqual(self.result("train", *small, "--teacher", "run", "--out", "pupil")["samples"], 192)

        # The header must give the scores that the library does.
        self.result("data", "a.txt", "--rescore", "run", "--out", "c.txt")
        self.result("export", "run", "--format", "header", "--out", "network.hpp")
        (self.folder / "main.cpp").write_text(SCORE_BOARDS)
        subprocess.run(["c++", "-std=c++17", "-Wall", "-Werror", "main.cpp", "-o", "main"], cwd=self.folder, check=True)
        rescored = [line.split(" | ") for line in (self.folder / "c.txt").read_text().splitlines()]
        scores = subprocess.check_output([self.folder / "main"], input="\n".join(row[0] for row in rescored), text=True)
        for (_, expected, _), score in zip(rescored, scores.split(), strict=True):
            self.assertAlmostEqual(int(score), int(expected), delta=2)

    def test_its_model_carries_its_board(self):
        self.result("train", *SMALL_TD, *OTHELLO, "--steps", 1, "--out", "run")
        contents = self.model_bytes("run")
        header = json.loads(contents[8 : 8 + struct.unpack("<Q", contents[:8])[0]])
        self.assertEqual(len(json.loads(header["__metadata__"]["board"])["symmetries"]), 8)
        self.program = BIN / "chessrl"
        self.assertTrue(self.result("export", "run", "--format", "header", "--out", "network.hpp"))

    def test_it_plays_itself_through_ugi(self):
        self.result("train", *SMALL_TD, *OTHELLO, "--steps", 1, "--out", "run")
        terms = ["random", *OTHELLO, "--pairs", 2, "--nodes", 50]
        direct, piped = (self.result("match", player, *terms) for player in ["run", f"ugi:{self.program} engine run"])
        self.assertEqual((piped["wins"], piped["losses"], piped["forfeits"]), (direct["wins"], direct["losses"], 0))


if __name__ == "__main__":
    unittest.main()
