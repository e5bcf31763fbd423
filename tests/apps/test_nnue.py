"""The nnue learner from the command line, and its updates beside PyTorch's."""

import csv
import importlib.util
import sys
import unittest

from model_files import parts
from support import ROOT, AppTest

SMALL = ["nnue", "--hidden", 32, "--batch", 512, "--shards", 3, "--validate-every", 3, "--no-rating"]


class Nnue(AppTest):
    def setUp(self):
        super().setUp()
        self.result("datagen", "material", "--nodes", 20, "--positions", 6000, "--seed", 1, "--out", "data.bf")

    def train(self, *flags, out="run", env=None):
        return self.result("train", *SMALL, "--data", "data.bf", *flags, "--out", out, "--force", env=env)

    def column(self, name, run="run"):
        with (self.folder / run / "metrics.csv").open() as file:
            return [float(row[name]) for row in csv.DictReader(file) if row[name]]

    def test_each_preset_learns_and_gives_the_same_bits_however_it_runs(self):
        for preset in ["default", "plain", "buckets", "layers"]:
            with self.subTest(preset):
                result = self.train("--preset", preset, "--steps", 30, "--threads", 1, out="whole")
                self.assertEqual(result["samples"], 30 * 512)
                losses = self.column("loss", "whole")
                self.assertLess(losses[-1], 0.7 * losses[0])
                self.assertEqual(len(self.column("validation_loss", "whole")), 10)
                self.train("--preset", preset, "--steps", 7, "--threads", 2, env={"CHESSRL_SIMD": "scalar"})
                self.result(
                    "train",
                    "--resume",
                    "--out",
                    "run",
                    "--data",
                    "data.bf",
                    "--steps",
                    30,
                    "--threads",
                    3,
                    "--no-rating",
                )
                self.assertEqual(self.model_bytes("run"), self.model_bytes("whole"))
                self.assertEqual(self.run_app("verify", "run", "--data", "data.bf").returncode, 0)
                self.assertTrue(self.result("eval", "run", "--nodes", 500)["best"])

    def test_each_activation_learns_and_can_be_widened(self):
        for flags in [
            ["--activation", "crelu", "--mirror"],
            ["--activation", "pairwise", "--output-buckets", 2],
            ["--activation", "pairwise", "--layers", "8,4", "--layer-activation", "screlu"],
        ]:
            with self.subTest(flags):
                self.train("--form", "plain", *flags, "--steps", 40)
                self.assertLess(self.column("loss")[-1], 0.8 * self.column("loss")[0])
                exported = self.result("export", "run", "--format", "bullet", "--out", "a.bin", "--force")
                self.assertEqual(exported["activation"], flags[1])
                self.assertEqual(exported["king_buckets"], [0] * 32 if "--mirror" in flags else [])
                self.train("--init", "run", "--hidden", 64, "--steps", 0, out="wide")
                self.assertEqual(*(self.result("eval", name, "--nodes", 500)["score"] for name in ["run", "wide"]))
        command = ["train", *SMALL, "--data", "data.bf", "--out", "bad"]
        self.assert_refused("multiple of 32", *command, "--activation", "pairwise", "--hidden", 48)
        self.assert_refused("later layers", *command, "--layer-activation", "screlu")
        self.assert_refused("both halves", *command, "--mirror", "--king-buckets", "1" + ",0" * 63)

    def tensors(self, run):
        return parts(self.model_bytes(run))[1]

    def test_the_model_has_the_best_weights_also_after_a_resume(self):
        memorising = ["--wdl", 1, "--weight-decay", 0, "--lr", 0.01]
        result = self.train(*memorising, "--steps", 90, out="whole")
        losses = self.column("validation_loss", "whole")
        best = 3 * (losses.index(min(losses)) + 1)
        self.assertLess(best, 45)
        self.assertIn(f"weights of step {best},", result["advice"])
        self.train(*memorising, "--keep", "last", "--steps", best, out="short")
        self.assertEqual(self.tensors("whole"), self.tensors("short"))
        self.train(*memorising, "--keep", "last", "--steps", 90, out="long")
        self.assertNotEqual(self.tensors("whole"), self.tensors("long"))

        self.train(*memorising, "--steps", 50)
        done = self.run_app("train", "--resume", "--out", "run", "--data", "data.bf", "--steps", 90, "--no-rating")
        self.assertEqual(self.model_bytes("run"), self.model_bytes("whole"))
        self.assertEqual(("More data would help" in done.stdout, "Train it more" in done.stdout), (True, False))
        self.assertNotIn("advice", self.train("--steps", 6))

    def test_small_data_is_learned_from_its_scores_and_each_position_from_what_it_has(self):
        self.result("data", "data.bf", "--out", "data.txt")
        rows = [line.split(" | ") for line in (self.folder / "data.txt").read_text().splitlines()]

        def trained(line, *flags):
            (self.folder / "a.txt").write_text("".join(line.format(*row) + "\n" for row in rows))
            self.result("data", "a.txt", "--out", "a.bf", "--force")
            for data in ["a.txt", "a.bf"]:
                self.result(
                    "train",
                    *SMALL,
                    "--data",
                    data,
                    "--max-score",
                    0,
                    *flags,
                    "--steps",
                    4,
                    "--out",
                    data[2:],
                    "--force",
                )
            self.assertEqual(self.tensors("txt"), self.tensors("bf"))
            return self.tensors("txt")

        by_scores, by_results = (trained("{} | {} | {}", "--wdl", wdl) for wdl in [0, 1])
        self.assertNotEqual(by_scores, by_results)
        self.assertEqual(trained("{} | {} | {}"), by_scores)
        self.assertEqual(trained("{0},{1}", "--wdl", 0.5), by_scores)
        self.assertEqual(trained("{0} [{2}]", "--wdl", 0.5), by_results)
        self.assertEqual(trained("{0} | 0 | {2}"), by_results)

    def test_filters_apply_to_a_file_without_moves_or_are_refused(self):
        self.result("datagen", "--nodes", 20, "--positions", 3000, "--seed", 1, "--out", "all.vf")
        self.result("data", "all.vf", "--out", "all.bf")
        flags = ["train", *SMALL, "--steps", 1, "--skip-checks=false", "--max-score", 0, "--data"]
        exact, guessed = (self.result(*flags, name)["skipped"] for name in ["all.vf", "all.bf"])
        self.assertGreater(guessed, exact / 2)
        self.assertEqual(self.result("data", "all.bf", "--skip-captures")["skipped"], guessed)
        self.assert_refused("--min-ply cannot apply", *flags, "all.bf", "--min-ply", 30)
        self.assertEqual(self.result(*flags, "all.bf", "--min-ply", 30, "--prefiltered")["skipped"], 0)

        (self.folder / "all.vf").rename(self.folder / "wrong.bf")
        self.assert_refused("give --format vf", *flags, "wrong.bf")
        self.assertEqual(self.result(*flags, "wrong.bf", "--format", "vf")["skipped"], exact)

    def test_schedules_and_epochs(self):
        flags = ["--lr", 0.01, "--final-lr", 0.0001, "--lr-schedule", "exponential", "--schedule-steps", 2]
        result = self.train(*flags, "--wdl", 0.2, "--final-wdl", 0.6, "--epochs", 1)
        for found, expected in zip(self.column("lr") + self.column("wdl"), [0.01, 0.001, 0.0001, 0.0001], strict=False):
            self.assertAlmostEqual(found / expected, 1, places=3)
        self.assertEqual([round(share, 3) for share in self.column("wdl")[:4]], [0.2, 0.4, 0.6, 0.6])
        self.assertEqual([epoch >= 1 for epoch in self.column("epoch")], [False] * (result["steps"] - 1) + [True])

    def test_init_keeps_the_models_shape_and_can_widen_it(self):
        self.train("--preset", "buckets", "--steps", 2, out="first")
        self.train("--init", "first", "--hidden", 48, "--steps", 2)
        tensors = self.result("inspect", "run")["tensors"]
        self.assertEqual((tensors["hidden.weight"], tensors["output.weight"]), ([4 * 768, 48], [96, 8]))
        self.result(
            "train",
            "td",
            "--init",
            "run",
            "--steps",
            2,
            "--games-per-step",
            2,
            "--nodes",
            1,
            "--no-rating",
            "--out",
            "td",
        )

    def test_settings_that_do_not_fit_are_refused(self):
        for cause, *flags in [
            ("give 64, or 32", "--preset", "plain", "--king-buckets", "0,1"),
            ("needs a final_lr", "--lr-schedule", "linear"),
            ("the init model has", "--init", "default", "--form", "plain"),
            ("only for chess", "--game", "draughts"),
        ]:
            with self.subTest(cause):
                self.assert_refused(cause, "train", "nnue", "--data", "data.bf", *flags, "--out", "run")
        self.assert_refused("--data", "train", "nnue", "--out", "run")

    @unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
    def test_updates_follow_pytorchs(self):
        import torch
        from safetensors.torch import load_file

        sys.path.append(str(ROOT / "benchmarks"))
        from torch_nnue import Positions, TorchNnue

        # One batch is the whole file, so the order of the positions does not matter.
        positions = Positions(self.folder / "data.bf", wdl=0.25)
        count = len(positions.targets)
        flags = ["nnue", "--preset", "plain", "--hidden", 32, "--batch", count, "--data", "data.bf", "--no-rating"]
        flags += ["--skip-checks=false", "--max-score", 0, "--validation-positions", 0, "--averaging", 0]
        flags += ["--wdl", 0.25, "--weight-decay", 0.01, "--prefiltered"]
        peer = TorchNnue(load_file(self.folder / self.result("train", *flags, "--steps", 0, "--out", "start")["model"]))
        self.result("train", *flags, "--steps", 20, "--out", "run")
        batch = positions.batch(torch.arange(count), dense=False)
        for rate, loss in zip(self.column("lr"), self.column("loss"), strict=True):
            self.assertAlmostEqual(peer.update(*batch, rate) / loss, 1, places=3)


if __name__ == "__main__":
    unittest.main()
