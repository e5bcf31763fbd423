"""`chessrl tune`, on the one numeric option whose best value is known: more UCI_Elo is stronger."""

import unittest
from xml.dom import minidom

from support import BIN, SMALL_TD, AppTest

ENGINE = ["tune", f"uci:{BIN / 'chessrl-uci'}", "--option", "UCI_LimitStrength=true", "--option", "Seed=1"]
TUNE = [*ENGINE, "--option", "Hash=1", "--vary", "uci_elo=900,400,1400,200", "--vary", "Move O*", "--pairs", 3]


class Tune(AppTest):
    def test_it_climbs_and_resumes_to_the_same_values_on_other_threads(self):
        whole = self.result(*TUNE, "--rate", 0.1, "--steps", 6, "--threads", 1, "--out", "whole")
        self.assertEqual((whole["games"], list(whole["values"])), (36, ["UCI_Elo", "Move Overhead"]))
        self.assertGreater(whole["values"]["UCI_Elo"], 1150)
        self.assertIn("UCI_Elo", minidom.parse(str(self.folder / whole["plot"])).toxml())

        self.result(*TUNE, "--rate", 0.1, "--steps", 2, "--threads", 3, "--out", "parts")
        self.assert_refused("already holds a run", *TUNE, "--out", "parts")
        self.assert_refused("the run has rate = 0.1", *TUNE, "--out", "parts", "--resume")
        parts = self.result(*TUNE, "--rate", 0.1, "--steps", 6, "--threads", 2, "--out", "parts", "--resume")
        self.assertEqual((parts["values"], self.steps("parts")), (whole["values"], [1, 2, 3, 4, 5, 6]))
        self.result(*TUNE, "--steps", 1, "--out", "parts", "--force")
        self.assertEqual(self.steps("parts"), [1])

    def test_resume_needs_the_same_arguments(self):
        self.result(*TUNE, "--steps", 1, "--out", "run")
        self.result("train", *SMALL_TD, "--steps", 1, "--out", "other")
        other = ["tune", f"{TUNE[1]} --model other/model.safetensors", *TUNE[2:]]
        self.assert_refused("another player", *other, "--steps", 2, "--out", "run", "--resume")

    def test_it_and_train_leave_each_others_folders_alone(self):
        self.result("train", *SMALL_TD, "--steps", 1, "--out", "trained")
        self.assert_refused("tune did not write", *TUNE, "--out", "trained", "--force")
        self.result(*TUNE, "--steps", 1, "--out", "tuned")
        for flag in ["--force", "--resume"]:
            self.assert_refused("no run wrote", "train", *SMALL_TD, "--steps", 1, "--out", "tuned", flag)

    def test_bad_options_are_refused_before_any_game(self):
        for cause, text in [
            ("no such option", "Contempt"),
            ("no number", "Ponder"),
            ("has no range", "SyzygyPath"),
            ("takes it from 400", "UCI_Elo=500,0,900"),
            ("does not lie in", "UCI_Elo=2000,400,900"),
            ("is no number", "UCI_Elo=high"),
            ("both fixed and tuned", "Seed"),
        ]:
            self.assert_refused(cause, *ENGINE, "--vary", text)
        self.assert_refused("not an outside engine", "tune", "default", "--vary", "Hash")
        self.assertFalse((self.folder / "runs").exists())


if __name__ == "__main__":
    unittest.main()
