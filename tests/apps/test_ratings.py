"""`chessrl rate --ladder levels`, and the rating at the end of a run."""

import unittest

from support import SMALL_TD, AppTest

RATE = ["rate", "--ladder", "levels"]


class Ratings(AppTest):
    def test_players_come_in_the_given_order_and_the_games_are_kept(self):
        flags = [*RATE, "--game", "draughts", "random", "default", "default", "--nodes", 50, "--pairs", 20]
        weak, one, other = self.result(*flags)["players"]
        self.assertEqual((weak["name"], weak["best_rank"], one["tied_with"]), ("random", 3, [other["name"]]))
        self.assertTrue(weak["elo_low"] < 0 < weak["elo_high"] < one["elo_low"] < one["elo"] < one["elo_high"])
        kept = (self.folder / "runs/rating-games.csv").read_text()
        self.assertRegex(self.run_app(*flags).stdout, r"\n1-2 tied +default.*\n1-2 tied +default.*\n3 +random")
        self.assertEqual((self.folder / "runs/rating-games.csv").read_text(), kept)

    def test_a_game_without_a_bundled_model_has_a_scale(self):
        players = self.result(*RATE, "--game", "connect-four", "depth:1", "depth:4", "--pairs", 40)["players"]
        self.assertTrue(players[0]["elo_low"] > 0 and players[0]["elo_high"] < players[1]["elo"], players)

    def test_what_only_levels_can_do_is_refused_elsewhere(self):
        for flags in [["random", "greedy"], ["random", "--game", "draughts"], ["random", "--keep", "file"]]:
            self.assert_refused("--ladder levels", "rate", *flags, "--ladder", "rungs")
        self.assert_refused("tc", *RATE, "random", "--tc", "1+1")

    def test_a_run_is_rated_beside_its_init_model(self):
        flags = ["train", *SMALL_TD[:-1], "--game", "draughts"]
        self.assertNotIn("rating", self.result(*flags, "--steps", 0, "--out", "first"))
        result = self.result(*flags, "--init", "first", "--minutes", 0.05)
        self.assertGreater(result["rating"]["games"] + result["init_rating"]["games"], 0)


if __name__ == "__main__":
    unittest.main()
