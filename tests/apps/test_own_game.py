"""Programs from outside the library: an engine with its own board, and a game that gets the whole command line."""

import subprocess
import unittest

from support import BIN, SMALL_A2C, SMALL_ALPHAZERO, SMALL_ONLINE, SMALL_SUPERVISED, SMALL_TD, AppTest

GAME = ["--game", "breakthrough"]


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


if __name__ == "__main__":
    unittest.main()
