"""The bundled model finishes the endings that self-play from the opening seldom reaches."""

import unittest

from support import CASES, AppTest


class Endings(AppTest):
    def test_it_wins_the_reported_endings_against_its_own_defence(self):
        for name in ["bishop_and_knight", "queen_against_rook"]:
            with self.subTest(name):
                flags = ["--openings", CASES / f"reports/{name}.epd", "--pairs", 1, "--nodes", 50000]
                result = self.result("match", "default", "default", *flags)
                self.assertEqual((result["wins"], result["draws"], result["losses"]), (1, 0, 1))


if __name__ == "__main__":
    unittest.main()
