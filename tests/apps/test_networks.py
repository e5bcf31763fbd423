"""Layer graphs from the command line."""

import json
import shutil
import unittest

from support import ROOT, AppTest

EXAMPLES = ROOT / "examples/networks"
TD = ["td", "--games-per-step", 4, "--nodes", 5, "--ply-cap", 30]
A2C = ["a2c", "--games-per-step", 4, "--ply-cap", 20, "--eval-every", 0]
ONLINE = ["online-td", "--depth", 2, "--top-n", 2, "--parallel-games", 2, "--moves-per-step", 2]


class Graphs(AppTest):
    def train(self, *flags, out="run"):
        return self.result("train", *flags, "--out", out, "--force", "--no-rating")

    def test_each_learner_trains_a_graph_that_resumes_and_plays_without_its_file(self):
        supervised = ["supervised", "--batch", 8, "--data", self.some_games()]
        for flags, example in [
            (TD, "sparse_value"),
            ([*TD, "--shards", 3, "--game", "connect-four"], "sparse_value"),
            (ONLINE, "sparse_value"),
            (A2C, "residual_mlp"),
            ([*A2C, "--eval-every", 1, "--eval-pairs", 1, "--game", "connect-four"], "small_resnet"),
            ([*ONLINE, "--quiescence", 0, "--game", "connect-four"], "small_resnet"),
            (supervised, "small_resnet"),
            (supervised, "residual_mlp"),
            (supervised, "sparse_value"),
        ]:
            with self.subTest(learner=flags[0], example=example):
                shutil.copy(EXAMPLES / f"{example}.json", self.folder / "mine.json")
                self.train(*flags, "--network", "mine.json", "--steps", 4, "--threads", 1, out="whole")
                self.train(*flags, "--network", "mine.json", "--steps", 2, "--threads", 2)
                (self.folder / "mine.json").unlink()
                data = flags[-2:] if flags is supervised else []
                self.result("train", "--resume", "--out", "run", "--steps", 4, "--no-rating", *data)
                self.assertEqual(self.model_bytes("run"), self.model_bytes("whole"))
                self.assertNotIn(b"mine.json", self.model_bytes("run"))
                self.assertEqual(self.result("inspect", "run")["architecture"], "graph")
                self.assertTrue(self.result("eval", "run", "--nodes", 50)["best"])
                self.assertEqual(self.run_app("verify", "run", *data).returncode, 0)

    def test_td_keeps_the_statistics_of_a_batch_normalisation(self):
        layers = [{"type": "sparse", "outputs": 8}, {"type": "batch_norm", "activation": "relu"}]
        layers += [{"type": "dense", "outputs": 1}, {"type": "value"}]
        flags = ["td", "--game", "connect-four", "--network", json.dumps({"views": 2, "layers": layers}), "--nodes", 10]
        self.train(*flags, "--steps", 8, "--shards", 2, "--threads", 2, out="whole")
        self.train(*flags, "--steps", 4, "--shards", 2, "--threads", 1)
        self.result("train", "--resume", "--out", "run", "--steps", 8, "--no-rating")
        self.assertEqual(self.model_bytes("run"), self.model_bytes("whole"))
        self.train(*flags, "--steps", 0, out="untrained")
        self.assertGreater(self.result("match", "run", "untrained", "--depth", 1, "--pairs", 100)["elo_low"], 0)

    def test_a_learners_help_has_only_its_own_settings(self):
        own, general = (self.run_app("train", *learner, "--help").stdout for learner in [["nnue"], []])
        self.assertIn("--king-buckets", own)
        self.assertNotIn("--games-per-step", own + general)
        self.assertIn("online-td", general)

    def test_a_config_may_hold_the_graph_itself(self):
        path = EXAMPLES / "sparse_value.json"
        graph = json.loads(path.read_text().split("\n", 1)[1])
        (self.folder / "config.json").write_text(json.dumps({"network": graph}))
        self.train(*TD, "--config", "config.json", "--steps", 2, out="inline")
        self.train(*TD, "--network", path, "--steps", 2)
        self.assertEqual(self.model_bytes("run"), self.model_bytes("inline"))

    def test_a_network_that_does_not_fit_is_refused_with_its_cause(self):
        (self.folder / "bad.json").write_text('{"layers": [{"name": "top", "type": "conv", "outputs": 0}]}')
        for cause, learner, *flags in [
            ("top", "a2c", "bad.json"),
            ("missing.json", "a2c", "missing.json"),
            ("one of nnue, resnet", "a2c", "transformer"),
            ("needs a network with a policy", "a2c", EXAMPLES / "sparse_value.json"),
            ("networks on piece-squares", "td", EXAMPLES / "residual_mlp.json"),
            ("hidden is 64, which does not apply", "td", EXAMPLES / "sparse_value.json", "--hidden", 64),
            # A setting that was named is refused at its default value too.
            ("hidden is 32, which does not apply", "td", EXAMPLES / "sparse_value.json", "--hidden", 32),
            ("widening applies only", "td", EXAMPLES / "sparse_value.json", "--widening", 4000),
            ("relations is true, which does not apply", "online-td", "value-cnn", "--relations"),
            ("draughts has none", "td", "nnue", "--game", "draughts", "--relations"),
        ]:
            with self.subTest(cause):
                self.assert_refused(cause, "train", learner, "--network", *flags, "--out", "run")


if __name__ == "__main__":
    unittest.main()
