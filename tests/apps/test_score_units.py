"""A search's strength and scores do not depend on the units of its network."""

import array
import random
import re
import subprocess
import unittest

from model_files import parts, rewritten
from support import BIN, ROOT, AppTest

FEN = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R w KQ - 0 9"
OUTPUT_TENSORS = ["output.weight", "output.bias", "linear.weight", "relations.early", "relations.late"]
OUTPUT_TENSORS += ["related_output.weight", "tuples.weight", "patterns.weight", "mixing_output.weight"]


def with_outputs_times(factor, contents):
    header, data = parts(contents)
    data = bytearray(data)
    for name in header.keys() & OUTPUT_TENSORS:
        place = slice(*header[name]["data_offsets"])
        data[place] = array.array("f", [factor * weight for weight in array.array("f", data[place])]).tobytes()
    return rewritten(contents[: -len(data)] + data, lambda header: None)


class ScoreUnits(AppTest):
    def test_a_plain_network_plays_alike_at_every_scale_and_keeps_its_own_integers(self):
        chance = random.Random(1)
        weights = [chance.randint(-20, 25) for _ in range(769 * 16)] + [chance.randint(-99, 99) for _ in range(33)]
        (self.folder / "net.bin").write_bytes(array.array("h", weights).tobytes())
        seen, static_scores = [], []
        for scale in [100, 400, 1600]:
            self.result("import", "net.bin", "--format", "bullet", "--scale", scale, "--out", f"net{scale}")
            ways = ["alphabeta", "selective", "afterstate"]
            seen.append([self.result("eval", f"{way}:net{scale}", "--fen", FEN, "--nodes", 3000) for way in ways])
            engine = [BIN / "chessrl-uci", "--model", self.folder / f"net{scale}"]
            said = subprocess.check_output(engine, input=f"position fen {FEN}\neval\n", text=True)
            static_scores.append(int(re.search(r"evaluation: (\S+)", said)[1]))
        self.assertEqual(seen[0], seen[1])
        self.assertEqual(seen[0], seen[2])
        self.assertGreater(abs(static_scores[0]), 5)
        self.assertEqual([int(score / 4) for score in static_scores[1:]], static_scores[:2])

    def test_the_bundled_models_with_other_outputs_are_as_strong(self):
        for game, file in [("chess", "default"), ("draughts", "draughts")]:
            contents = (ROOT / f"models/{file}.safetensors").read_bytes()
            for factor in [0.25, 8]:
                with self.subTest(game=game, factor=factor):
                    (self.folder / "scaled").write_bytes(with_outputs_times(factor, contents))
                    result = self.result("match", "scaled", "default", "--nodes", 200, "--pairs", 100)
                    self.assertLess(abs(result["elo"]), 60)

    def test_scores_that_are_too_large_are_shown_in_the_librarys_units(self):
        contents = (ROOT / "models/default.safetensors").read_bytes()
        for factor in [4, 8]:
            (self.folder / f"times{factor}").write_bytes(with_outputs_times(factor, contents))
        ahead = FEN.replace("r1bq", "r2q")
        own, four, eight = (
            self.result("eval", name, "--fen", ahead, "--depth", 1)["score"] for name in ["default", "times4", "times8"]
        )
        self.assertGreater(own, 200)
        self.assertAlmostEqual(four / eight, 1, delta=0.02)
        self.assertAlmostEqual(four / own, 1, delta=0.25)


if __name__ == "__main__":
    unittest.main()
