"""A few updates from a model leave it about as strong as it was, whichever learner made it.

The matches here are short, so they find only a model that was thrown away. `./run bench fine-tuning` measures closely.
"""

import json
import tempfile
import unittest
from pathlib import Path

from support import AppTest

# Draughts learns within seconds, and its games are cheap.
PARENTS = {
    "td": ["td", "--steps", 12],
    "online-td": ["online-td", "--steps", 60],
    "supervised-nnue": ["supervised", "--preset", "td", "--batch", 256, "--chunk", 128, "--steps", 1500],
    "supervised-resnet": ["supervised", "--blocks", 1, "--channels", 8, "--steps", 300],
    "a2c": ["a2c", "--steps", 300, "--eval-every", 0],
    "alphazero": ["alphazero", "--widths", "64,32", "--steps", 30],
    "programmed": ["programmed", "--preset", "v2"],
}
TRAINED = [name for name in PARENTS if name != "programmed"]
WITH_POLICY = ["supervised-resnet", "a2c", "alphazero"]
ON_PIECE_SQUARES = ["td", "online-td", "supervised-nnue"]


class InitModels(AppTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.parents = Path(folder.name)

    def train(self, flags, out):
        games = self.parents / "games.pdn"
        if not games.exists():
            self.result(
                "match", "level:1400", "default", "--game", "draughts", "--nodes", 50, "--pairs", 1000, "--pgn", games
            )
        data = ["--data", games] if flags[0] == "supervised" else []
        self.result("train", *flags, *data, "--game", "draughts", "--out", out, "--force", "--no-rating")

    def parent(self, name):
        if not (self.parents / name).exists():
            self.train(PARENTS[name], self.parents / name)
        return self.parents / name

    def assert_keeps(self, flags, parents):
        for name in parents:
            with self.subTest(name):
                self.train([*flags, "--init", self.parent(name), "--seed", 2], "child")
                way = "policy" if name in WITH_POLICY else "afterstate" if name == "programmed" else "alphabeta"
                players = [f"{way}:child", f"{way}:{self.parent(name)}"]
                self.assertGreater(self.result("match", *players, "--nodes", 50, "--pairs", 400)["elo"], -30)

    def test_td(self):
        self.assert_keeps(["td", "--steps", 5], ON_PIECE_SQUARES)
        # This network is very wide, so its games are slow.
        self.assert_keeps(["td", "--steps", 3, "--games-per-step", 4, "--nodes", 2], ["programmed"])

    def test_online_td(self):
        self.assert_keeps(["online-td", "--steps", 2, "--parallel-games", 2], TRAINED)
        config = json.loads((self.folder / "child/config.json").read_text())
        self.assertEqual(config["heuristic_weight"], 0)

    def test_supervised(self):
        self.assert_keeps(["supervised", "--steps", 20], TRAINED)
        self.assert_refused("only td", "train", "online-td", "--init", self.parent("programmed"))

    def test_a2c(self):
        self.assert_keeps(["a2c", "--steps", 5, "--eval-every", 0], WITH_POLICY)

    def test_alphazero(self):
        self.assert_keeps(["alphazero", "--steps", 4, "--parallel-games", 64], WITH_POLICY)

    def test_a_model_that_was_never_trained_gets_the_usual_start(self):
        self.train(["online-td", "--steps", 0], "blank")
        for learner, name, usual in [
            ("td", "head_start", 0),
            ("online-td", "warmup", 0),
            ("supervised", "warmup", 100),
        ]:
            self.train([learner, "--init", "blank", "--steps", 0], "child")
            self.assertEqual(json.loads((self.folder / "child/config.json").read_text()).get(name, 0), usual)


if __name__ == "__main__":
    unittest.main()
