"""The online-td learner and its players, from the command line and through UCI."""

import json
import subprocess
import unittest

from model_files import parts
from support import BIN, SMALL_CAUSAL, SMALL_ONLINE, AppTest


class OnlineTd(AppTest):
    def uci(self, *lines):
        command = [BIN / "chessrl-uci", "--model", "run"]
        with subprocess.Popen(
            command, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as engine:
            output = []
            for line in lines:
                print(line, file=engine.stdin, flush=True)
                while line.startswith("go") and not (
                    output.append(engine.stdout.readline()) or "bestmove" in output[-1]
                ):
                    self.assertTrue(output[-1])
            return "".join(output) + engine.communicate()[0]

    def test_models_play_in_every_way(self):
        for learner in [SMALL_ONLINE, SMALL_CAUSAL]:
            self.result("train", *learner, "--steps", 4, "--out", "run", "--force")
            for way in ["", "selective:", "blended:", "alphabeta:", "afterstate:"]:
                self.assertIn(self.result("eval", way + "run", "--nodes", 60)["best"], self.result("position")["moves"])
            engine = f"uci:{BIN / 'chessrl-uci'} --model run"
            self.assertEqual(self.result("match", "run", engine, "--pairs", 1, "--depth", 1)["pairs"], [0, 0, 1, 0, 0])

    def test_the_heuristic_is_a_player_and_what_a_weight_of_one_gives(self):
        for game in ["chess", "draughts"]:
            self.result(
                "train",
                "online-td",
                "--game",
                game,
                "--heuristic-weight",
                1,
                "--steps",
                1,
                "--out",
                game,
                "--no-rating",
            )
            flags = ["--game", game, "--pairs", 5, "--depth", 2]
            self.assertEqual(self.result("match", game, "heuristic", *flags)["pairs"], [0, 0, 5, 0, 0])
            self.assertGreater(self.result("match", "heuristic", "greedy", *flags)["score"], 0.7)

    def test_changes_are_logged_and_repeat_the_run(self):
        self.result("train", *SMALL_ONLINE, "--steps", 3, "--out", "run", "--change", "2:lr=0.01")
        self.result(
            "train", "--resume", "--out", "run", "--steps", 8, "--change", "5:heuristic-weight=0", "--no-rating"
        )
        changes = ["2:lr=0.01", "5:heuristic_weight=0"]
        self.assertEqual(self.result("inspect", "run")["recipe"]["changes"], changes)
        self.assertEqual(json.loads((self.folder / "run/config.json").read_text())["changes"], changes)
        self.result("train", "--config", "run/config.json", "--steps", 8, "--out", "again", "--no-rating")
        self.assertEqual(self.model_bytes("again"), self.model_bytes("run"))
        self.assert_refused("without the change", "train", "--resume", "--out", "run", "--change", "1:lr=0.1")

    def test_a_model_plays_with_the_quiescence_that_it_was_trained_with(self):
        for plies in [0, 3]:
            self.result("train", *SMALL_ONLINE, "--steps", 1, "--quiescence", plies, "--out", "run", "--force")
            search = json.loads(parts(self.model_bytes("run"))[0]["__metadata__"]["selective"])
            self.assertEqual(search.get("quiescence", 0), plies)

    def test_a_td_network_beats_the_heuristic_in_the_selective_search(self):
        self.assertGreater(
            self.result("match", "selective:default", "heuristic", "--depth", 2, "--pairs", 5)["score"], 0.7
        )

    def test_bad_settings_are_refused_before_a_run_starts(self):
        for cause, *flags in [
            ["top_n lists 3 numbers, but depth is 2", "--top-n", "5,4,3"],
            ["reuse needs a network on piece-squares", "--preset", "causal", "--reuse", 2],
            ["reuse needs a network on piece-squares", "--preset", "causal", "--reuse", 16],
            ["does not apply to the network value-cnn", "--preset", "causal", "--relations"],
            ["replay_limit applies only", "--reuse", 0, "--replay-limit", 1000],
            ["weight_controller must be", "--weight-controller", "loss"],
            ["top_n must be", "--top-n", "5,,3,2"],
            ["heuristic_weight must be", "--heuristic-weight", 1.5],
            ["does not apply to the network nnue", "--channels", "8,8"],
            ["STEP:NAME=VALUE", "--change", "lr=0.1"],
            ["only some settings", "--change", "4:depth=2"],
        ]:
            with self.subTest(flags):
                self.assert_refused(cause, "train", "online-td", *flags)
        self.assert_refused("no setting that can change", "train", "programmed", "--change", "1:lr=0.1")
        self.assertFalse((self.folder / "runs").exists())

    def test_learn_saves_to_a_new_file(self):
        self.result("train", *SMALL_ONLINE, "--steps", 4, "--out", "run")
        before = self.model_bytes("run")
        learn = "setoption name Learn value true"
        self.assertIn("learned-001.safetensors", self.uci(learn, "go depth 3", learn, "go depth 3"))
        self.assertEqual([path.name for path in self.folder.glob("learned*")], ["learned-001.safetensors"])
        self.assertEqual(self.model_bytes("run"), before)
        learned = self.result("inspect", "learned-001.safetensors")
        self.assertEqual(learned["recipe"]["learned_in_play_from"], self.result("inspect", "run")["sha256"])
        self.assertNotEqual(parts((self.folder / "learned-001.safetensors").read_bytes())[1], parts(before)[1])

        self.assertIn(
            "is there already", self.uci("setoption name Learn File value run/model.safetensors", learn, "go depth 2")
        )
        self.assertIn("only a model of online-td", self.uci("setoption name Model value default", learn, "go depth 2"))
        self.assertEqual(self.model_bytes("run"), before)


if __name__ == "__main__":
    unittest.main()
