"""A plain network that learns from a teacher: `td --form plain` and `nnue --teacher`."""

import statistics
import unittest

from support import BIN, SMALL_TD, AppTest

PLAIN = ["nnue", "--form", "plain", "--hidden", 32, "--batch", 1024, "--shards", 2, "--no-rating"]


class Teaching(AppTest):
    def static_scores(self, player):
        if not (self.folder / "sample.vf").exists():
            self.result("datagen", "--nodes", 30, "--out", "sample.vf", "--positions", 3000, "--seed", 7)
        flags = ["--skip-checks", "--skip-captures", "--max-score", 500, "--rescore", player]
        self.result("data", "sample.vf", *flags, "--out", "scores.txt", "--force")
        return [int(line.split("|")[1]) for line in (self.folder / "scores.txt").read_text().splitlines()]

    def test_a_pupil_comes_to_score_as_its_teacher_does(self):
        self.result("train", *PLAIN, "--teacher", "default", "--steps", 600, "--out", "nnue")
        flags = ["--form", "plain", "--hidden", 32, "--init", "default", "--games-per-step", 2, "--teaching", 5]
        self.result("train", "td", *flags, "--steps", 6, "--no-rating", "--out", "td")
        for pupil in ["nnue", "td"]:
            self.assertGreater(statistics.correlation(self.static_scores(pupil), self.static_scores("default")), 0.85)

    def test_the_exported_scores_have_the_units_that_were_asked_for(self):
        scores = []
        for scale in [150, 600]:
            self.result("train", *SMALL_TD, "--form", "plain", "--score-scale", scale, "--steps", 2, "--out", scale)
            self.assertEqual(
                self.result("export", scale, "--format", "bullet", "--out", f"{scale}.bin")["scale"], scale
            )
            flags = ["--format", "bullet", "--scale", scale, "--out", f"{scale}.safetensors"]
            scores.append(self.result("import", f"{scale}.bin", *flags)["score_without_queen"])
        self.assertAlmostEqual(scores[1], 4 * scores[0], delta=4)
        self.assertNotEqual(scores[0], 0)

    def test_the_bytes_depend_on_no_threads_and_no_stop(self):
        shape = ["--activation", "crelu", "--mirror", "--output-buckets", 2]
        teacher = ["--teacher", "material"]
        for learner, needs in [
            ([*SMALL_TD, "--form", "plain", *shape], []),
            ([*SMALL_TD, "--form", "plain", "--game", "draughts"], []),
            ([*PLAIN, "--shuffle-buffer", 4096], teacher),
            ([*PLAIN, "--teacher-nodes", 20], teacher),
        ]:
            with self.subTest(learner):
                self.result("train", *learner, *needs, "--steps", 9, "--threads", 1, "--out", "whole", "--force")
                self.result("train", *learner, *needs, "--steps", 5, "--threads", 3, "--out", "run", "--force")
                self.result("train", *needs, "--resume", "--steps", 9, "--threads", 2, "--out", "run", "--no-rating")
                self.assertEqual(self.model_bytes("run"), self.model_bytes("whole"))
                self.assertTrue(self.result("verify", "run", *needs)["same"])

    def test_an_outside_engine_teaches_and_its_command_stays_out_of_the_run(self):
        engine = f"uci:{BIN / 'chessrl-uci'}"
        self.assertEqual(
            self.result("train", *PLAIN, "--teacher", engine, "--steps", 4, "--out", "run")["samples"], 4096
        )
        self.assertNotIn(b"chessrl-uci", self.model_bytes("run"))
        self.assertNotIn("chessrl-uci", (self.folder / "run/config.json").read_text())
        self.assert_refused("another teacher", "train", "--resume", "--out", "run", "--teacher", "default")
        self.assert_refused("--teacher", "train", "--resume", "--out", "run")

    def test_an_engine_that_gives_no_scores_is_refused(self):
        (self.folder / "silent.sh").write_text(f"'{BIN / 'chessrl-uci'}' | grep --line-buffered -v '^info'\n")
        self.assert_refused("no scores", "train", *PLAIN, "--teacher", "uci:sh silent.sh", "--steps", 1)

    def test_what_does_not_apply_is_refused(self):
        (self.folder / "a.txt").write_text("")
        for cause, arguments in [
            ("takes no teacher", ["td", "--teacher", "default"]),
            ("not both", ["nnue", "--teacher", "default", "--data", "a.txt"]),
            ("no scores", ["nnue", "--teacher", "random"]),
            ("applies to files", ["nnue", "--teacher", "default", "--epochs", 2]),
            ("only with --teacher", ["nnue", "--data", "a.txt", "--teacher-nodes", 5]),
            ("only with the form plain", ["td", "--mirror"]),
            ("only to chess", ["td", "--form", "plain", "--game", "draughts", "--mirror"]),
        ]:
            self.assert_refused(cause, "train", *arguments)


if __name__ == "__main__":
    unittest.main()
