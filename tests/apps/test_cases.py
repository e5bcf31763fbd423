"""The everyday inputs of tests/cases, through the command line."""

import json
import unittest

from support import CASES, AppTest


def cases(name):
    return json.loads((CASES / name).read_text())


class Cases(AppTest):
    def test_fens(self):
        for case in cases("fen.json"):
            with self.subTest(case["kind"]):
                position = ["--fen", case["fen"], *(["--chess960"] if case.get("chess960") else [])]
                if "reject" in case:
                    self.assert_refused(case["reject"], "position", *position)
                    continue
                self.assertEqual(self.result("position", *position)["fen"], case["canonical"])
                for depth, leaves in case["perft"].items():
                    self.assertEqual(self.result("perft", "--depth", depth, *position)["nodes"], leaves)

    def test_endings(self):
        for case in cases("endings.json"):
            with self.subTest(case["kind"]):
                result = self.result("position", "--fen", case["fen"], "--moves", *case["moves"])
                self.assertEqual(result["outcome"], case["outcome"])


if __name__ == "__main__":
    unittest.main()
