"""The model file, read by the safetensors library and evaluated as docs/model-file.md says."""

import hashlib
import subprocess
import unittest

from model_files import parts
from support import BIN, ROOT, AppTest, oracle

safetensors = oracle("safetensors.numpy")
formula = oracle("nnue_formula")


class ModelFile(AppTest):
    def test_a_file_that_the_library_saved_again_is_the_same_model(self):
        """It spells the header in its own way, and orders the tensors by their types."""
        for name in ["v1-td/checkpoint", "v1-programmed/model", "v2-td/checkpoint"]:
            with self.subTest(name):
                path = ROOT / f"tests/stored/{name}.safetensors"
                metadata = parts(path.read_bytes())[0]["__metadata__"]
                safetensors.save_file(safetensors.load_file(path), self.folder / "again.safetensors", metadata)
                contents = (self.folder / "again.safetensors").read_bytes()
                self.assertNotEqual(contents, path.read_bytes())
                self.assertEqual(*(self.result("eval", file, "--nodes", 50) for file in [path, "again.safetensors"]))
                about = self.result("inspect", "again.safetensors")
                self.assertEqual(about["sha256"], hashlib.sha256(contents).hexdigest())

    def test_the_documented_formula_gives_the_evaluators_score(self):
        weights = safetensors.load_file(ROOT / "models/default.safetensors")
        fen = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPP1/R3K2R b KQkq - 0 1"
        output = subprocess.check_output([BIN / "example_01_evaluate", fen], text=True)
        self.assertAlmostEqual(int(output.split()[2]), 200 * formula.chess_logit(weights, fen), delta=5)


if __name__ == "__main__":
    unittest.main()
