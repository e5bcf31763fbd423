"""Runs that a release stored must open, resume and be checked in every later one."""

import hashlib
import json
import shutil
import unittest

from model_files import parts
from support import ROOT, AppTest

STORED = ROOT / "tests/stored"


class StoredRuns(AppTest):
    def copy(self, name):
        return shutil.copytree(STORED / name, self.folder / name)

    def test_each_opens_and_resumes(self):
        names = sorted(path.parent.name for path in STORED.glob("*/checkpoint.safetensors"))
        self.assertEqual({name[:2] for name in names}, {"v1", "v2", "v3"})
        for name in names:
            with self.subTest(name):
                run = self.copy(name)
                model, games = self.model_bytes(run), next(run.glob("games.*")).read_text()
                about = self.result("inspect", run)
                self.assertEqual(about["sha256"], hashlib.sha256(model).hexdigest())
                recipe, steps = about["recipe"], about["recipe"]["steps"]
                self.assertIsNotNone(self.result("eval", run, "--nodes", 100)["best"])

                flags = ["--no-rating", *(f"--data={path}" for path in run.glob("data.*"))]
                init = ["--init", STORED / "v1-a2c"] if "init_sha256" in recipe else []
                self.result("train", "--config", run / "config.json", "--steps", 0, *flags, *init)
                settings = self.result("inspect", "latest")["recipe"]["settings"]
                self.assertEqual(settings | recipe["settings"], settings)

                self.result("train", "--resume", "--out", run, "--steps", steps, *flags)
                self.assertEqual(parts(self.model_bytes(run))[1], parts(model)[1])
                self.assertEqual(parts(self.model_bytes(run))[0]["__metadata__"]["format_version"], "3")
                again = self.result("inspect", run)["recipe"]
                self.assertEqual(again["settings"], settings)
                self.assertEqual(again | recipe | {"settings": settings, "revision": again["revision"]}, again)
                done = self.result("train", "--resume", "--out", run, "--steps", steps + 1, *flags)["steps"]
                self.assertEqual(self.steps(run), list(range(1, done + 1)))
                self.assertTrue(next(run.glob("games.*")).read_text().startswith(games))

    def test_force_knows_their_files(self):
        for name in ["v1-td", "v1-a2c", "v1-online-td"]:
            self.result("train", "programmed", "--no-rating", "--force", "--out", self.copy(name))

    def test_a_setting_that_a_run_lacks_keeps_the_value_that_it_was_made_with(self):
        run = self.copy("v1-supervised-nnue")
        flags = ["train", "--resume", "--out", run, "--data", run / "data.pgn", "--steps", 3, "--no-rating"]
        done = self.run_app(*flags, "--relations")
        self.assertEqual(done.returncode, 2)
        self.assertIn("relations = false, not true", done.stderr)
        self.result(*flags, "--preset", "td", "--channels", 2, "--batch", 8)
        self.assertNotIn("relations.early", self.result("inspect", run)["tensors"])

    def test_an_old_config_does_not_forget_its_init_model(self):
        self.assert_refused("--init", "train", "--config", STORED / "v1-a2c-init/config.json")

    def test_a_run_resumes_with_its_preset_named_though_the_defaults_have_changed(self):
        run = self.copy("v2-nnue")
        flags = ["--preset", "default", "--hidden", 4, "--relations=false", "--data", run / "data.bf", "--no-rating"]
        self.result("train", "nnue", "--resume", "--out", run, "--steps", 9, *flags)
        self.assertEqual(self.result("inspect", run)["recipe"]["settings"]["wdl"], 0.25)

    def test_verify_checks_a_model_of_format_1_or_names_the_release_that_can(self):
        self.assertTrue(self.result("verify", STORED / "v1-a2c")["same"])
        self.assertTrue(self.result("verify", STORED / "v1-online-td")["same"])
        self.assertTrue(self.result("verify", STORED / "v1-a2c-init", "--init", STORED / "v1-a2c")["same"])
        self.assertTrue(self.result("verify", STORED / "v2-nnue", "--data", STORED / "v2-nnue/data.bf")["same"])
        run = self.copy("v1-supervised")
        data = ["--data", run / "data.pgn"]
        done = self.run_app("verify", run, *data)
        self.assertEqual((done.returncode, "revision 1 of supervised" in done.stderr), (2, True))
        self.result("train", "--resume", "--out", run, "--steps", 5, "--no-rating", *data)
        self.assertEqual(json.dumps(self.result("inspect", run)["recipe"]["earlier_revisions"]), "[1]")
        self.assertIn("no one release", self.run_app("verify", run, *data).stderr)


if __name__ == "__main__":
    unittest.main()
