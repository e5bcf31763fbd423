"""`chessrl train alphazero`, and its models in the other commands."""

import subprocess
import unittest

from support import BIN, ROOT, SMALL_ALPHAZERO, SMALL_SUPERVISED, AppTest

CLASSIC = [*SMALL_ALPHAZERO, "--preset", "classic", "--widths", 8, "--blocks", 1]


class AlphaZero(AppTest):
    def test_a_resumed_run_on_other_threads_equals_an_unbroken_one(self):
        for game, learner in [
            ("chess", SMALL_ALPHAZERO),
            ("draughts", [*SMALL_ALPHAZERO, "--full-share", 0.5, "--cheap-simulations", 2]),
            ("connect-four", CLASSIC),
        ]:
            with self.subTest(game):
                flags = ["train", *learner, "--game", game, "--force"]
                self.result(*flags, "--steps", 6, "--out", f"whole-{game}", "--threads", 1)
                self.result(*flags, "--steps", 3, "--out", game, "--threads", 3)
                self.result("train", "--resume", "--out", game, "--steps", 6, "--threads", 2, "--no-rating")
                self.assertEqual(self.outcome_of(game), self.outcome_of(f"whole-{game}"))
                self.result(*flags, "--steps", 6, "--out", game, "--seed", 2)
                self.assertNotEqual(self.model_bytes(game), self.model_bytes(f"whole-{game}"))
                read = self.result("games", next((self.folder / game).glob("games.*")), "--summary")
                self.assertEqual((read["games"] > 0, read["skipped"]), (True, 0))

    def test_it_starts_from_a_supervised_model(self):
        self.result("train", *SMALL_SUPERVISED, "--data", self.some_games(), "--steps", 3, "--out", "taught")
        flags = ["--parallel-games", 2, "--simulations", 2, "--no-rating", "--init", "taught"]
        self.result("train", "alphazero", *flags, "--steps", 0, "--out", "run")
        self.assertEqual(self.result("eval", "policy:run")["policy"], self.result("eval", "policy:taught")["policy"])
        self.result("train", "alphazero", *flags, "--ply-cap", 4, "--batch", 8, "--steps", 2, "--out", "run", "--force")
        self.assertEqual(self.result("inspect", "run")["plays"], "mcts")
        self.assert_refused("policy", "train", "alphazero", "--init", "default")

    def test_it_takes_a_layer_graph(self):
        flags = [word for word in SMALL_ALPHAZERO if word not in ("--widths", "16,8")]
        self.result(
            "train",
            *flags,
            "--network",
            ROOT / "examples/networks/small_resnet.json",
            "--game",
            "connect-four",
            "--steps",
            4,
            "--out",
            "run",
        )
        self.assertIn(self.result("eval", "run", "--nodes", 30)["best"], list("1234567"))

    def test_its_model_plays_everywhere(self):
        self.result("train", *SMALL_ALPHAZERO, "--steps", 3, "--out", "run")
        result = self.result("match", "run", "random", "--pairs", 1, "--nodes", 8, "--a-option", "rule=gumbel")
        self.assertEqual(result["wins"] + result["draws"] + result["losses"], 2)
        self.assertIn("run plays", self.run_app("play", "run", "--nodes", 20, input="e4\n").stdout)
        commands = "position fen 6k1/5ppp/8/8/8/8/8/3R2K1 w - - 0 1\ngo nodes 50\n"
        engine = [BIN / "chessrl-uci", "--model", self.folder / "run"]
        self.assertIn("bestmove d1d8", subprocess.check_output(engine, input=commands, text=True))

    def test_the_search_heeds_its_seed_and_its_options(self):
        self.result("train", *SMALL_ALPHAZERO, "--steps", 0, "--out", "run")
        warm = ["eval", "run", "--nodes", 64, "--option", "temperature=1"]
        self.assertGreater(len({self.result(*warm, "--seed", seed)["best"] for seed in range(12)}), 3)
        noisy = ["eval", "run", "--nodes", 64, "--option", "noise=1"]
        self.assertGreater(len({self.result(*noisy, "--seed", seed)["best"] for seed in range(12)}), 3)
        self.assert_refused("rule must be", "eval", "run", "--option", "rule=uct")
        self.assert_refused("option", "eval", "greedy", "--option", "noise=1")


if __name__ == "__main__":
    unittest.main()
