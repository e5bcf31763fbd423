"""`match --sprt` and `rate`. tests/unit/sequential_test.cpp checks their statistics."""

import unittest

from support import AppTest


class Sequential(AppTest):
    def test_a_match_ends_at_its_verdict_on_any_number_of_threads(self):
        flags = ["match", "depth:1", "greedy", "--game", "draughts", "--sprt", 0, 50]
        result = self.result(*flags, "--threads", 1)
        self.assertEqual((result["verdict"], result), ("h1", self.result(*flags, "--threads", 3)))
        self.assertLess(sum(result["pairs"]), 100)
        self.assertEqual(self.result("match", "random", "greedy", "--sprt", -10, 30)["verdict"], "h0")
        self.assertEqual(self.result("match", "random", "random", "--sprt", 0, 5, "--pairs", 3)["verdict"], "open")
        self.assert_refused("the lower first", "match", "random", "random", "--sprt", 5, 0)

    def test_a_player_below_the_ladder_gets_no_rung(self):
        engines = self.engines_at_depth(["stockfish"], 3)
        result = self.result("rate", "random", "--pairs", 9, "--movetime", 600_000, env=engines)
        self.assertEqual(([row["rung"] for row in result["rungs"]], result["rung"]), ([1350, 1700, 2100], None))

    def test_another_game_is_rated_on_its_levels(self):
        flags = ["rate", "greedy", "--game", "draughts", "--pairs", 2]
        self.assertEqual(self.result(*flags), self.result(*flags, "--ladder", "levels"))
        self.assert_refused("need --ladder levels", *flags, "--ladder", "rungs")


if __name__ == "__main__":
    unittest.main()
