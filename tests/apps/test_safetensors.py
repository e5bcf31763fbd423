"""The model file, read by the safetensors library and evaluated as docs/model-file.md says."""

import subprocess
import unittest

from support import BIN, ROOT, oracle

chess = oracle("chess")
np = oracle("numpy")
safetensors = oracle("safetensors.numpy")


class ModelFile(unittest.TestCase):
    def test_the_documented_formula_gives_the_evaluators_score(self):
        weights = safetensors.load_file(ROOT / "models/default.safetensors")
        board = chess.Board("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPP1/R3K2R b KQkq - 0 1")

        def view(side):
            flip = 0 if side == chess.WHITE else 56
            pieces = board.piece_map().items()
            return [((p.color != side) * 6 + p.piece_type - 1) * 64 + (square ^ flip) for square, p in pieces]

        views = [view(board.turn), view(not board.turn)]
        units = [np.clip(weights["hidden.weight"][v].sum(0) + weights["hidden.bias"], 0, 1) ** 2 for v in views]
        linear = weights["linear.weight"][views[0]].sum() - weights["linear.weight"][views[1]].sum()
        logit = np.concatenate(units) @ weights["output.weight"] + weights["output.bias"] + linear
        output = subprocess.check_output([BIN / "example_01_evaluate", board.fen()], text=True)
        self.assertAlmostEqual(int(output.split()[2]), 200 * logit.item(), delta=5)


if __name__ == "__main__":
    unittest.main()
