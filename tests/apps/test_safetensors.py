"""The model file, read by the safetensors library and evaluated as docs/model-file.md says."""

import subprocess
import unittest

from support import BIN, ROOT, oracle

safetensors = oracle("safetensors.numpy")
formula = oracle("nnue_formula")


class ModelFile(unittest.TestCase):
    def test_the_documented_formula_gives_the_evaluators_score(self):
        weights = safetensors.load_file(ROOT / "models/default.safetensors")
        fen = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPP1/R3K2R b KQkq - 0 1"
        output = subprocess.check_output([BIN / "example_01_evaluate", fen], text=True)
        self.assertAlmostEqual(int(output.split()[2]), 200 * formula.chess_logit(weights, fen), delta=5)


if __name__ == "__main__":
    unittest.main()
