"""The stored table of models' hashes on this build, and `verify`. `./run reproduce` adds the other toolchains."""

import json
import sys
import unittest

from model_files import rewritten
from support import BIN, ROOT, SMALL_A2C, SMALL_ONLINE, SMALL_SUPERVISED, SMALL_TD, AppTest

sys.path.append(str(ROOT / "scripts"))
import reproduce


class Reproducibility(AppTest):
    def test_every_path_and_number_of_threads_and_ranks_gives_the_table(self):
        program = BIN / "chessrl"
        for way in reproduce.ways_of("this build", [str(program)], reproduce.has_mpi(program)):
            with self.subTest(way.name):
                self.assertEqual(reproduce.mismatches(way, program), [])

    def test_a_recipe_gives_its_model_again(self):
        data = ["--data", self.some_games()]
        self.result("train", *SMALL_TD, "--steps", 2, "--out", "first")
        for flags, needs in [
            ([*SMALL_TD, "--change", "1:lr=0.01", "--game", "draughts"], []),
            ([*SMALL_A2C, "--no-rating"], []),
            (SMALL_ONLINE, []),
            (SMALL_SUPERVISED, data),
            (SMALL_TD, ["--init", "first"]),
            (["programmed", "--no-rating"], []),
        ]:
            with self.subTest(flags):
                self.result("train", *flags, *needs, "--steps", 3, "--out", "run", "--force")
                verdict = self.result("verify", "run", *needs, "--threads", 3)
                self.assertEqual(verdict["retrained_sha256"], self.result("inspect", "run")["sha256"])
                self.assertTrue(verdict["same"])
                self.assertTrue(self.result("verify", "run/checkpoint.safetensors", *needs)["same"])
                if needs:
                    self.assert_refused(needs[0], "verify", "run")

    def test_a_model_that_its_recipe_does_not_give_is_found_out(self):
        self.result("train", *SMALL_TD, "--steps", 3, "--out", "run")

        def claim_fewer_steps(header):
            header["__metadata__"]["recipe"] = header["__metadata__"]["recipe"].replace('"steps":3', '"steps":2')

        (self.folder / "forged").write_bytes(rewritten(self.model_bytes("run"), claim_fewer_steps))
        done = self.run_app("verify", "forged", "--json")
        self.assertEqual((done.returncode, json.loads(done.stdout)["same"]), (1, False))
        self.assert_refused("random weights", "verify", "run", "--init", "default")

        self.result("train", *SMALL_SUPERVISED, "--data", self.some_games(), "--steps", 1, "--out", "taught")
        done = self.run_app("verify", "taught", "--data", ROOT / "tests/stored/v1-supervised/data.pgn")
        self.assertEqual(done.returncode, 2)
        self.assertIn("other games", done.stderr)


if __name__ == "__main__":
    unittest.main()
