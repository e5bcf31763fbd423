"""The engine as OpenBench builds and runs it, which is also the tuning build."""

import os
import subprocess
import unittest

from support import BIN, ROOT, SMALL_TD, AppTest


class Make(AppTest):
    def test_it_embeds_the_network_and_offers_the_margins(self):
        model = self.folder / "0A1B2C3D"
        (self.folder / self.result("train", *SMALL_TD, "--steps", 1)["model"]).rename(model)
        expected = subprocess.check_output([BIN / "chessrl-uci", "--model", model, "bench", "6"], text=True).split()[0]

        engine = self.folder / "engine-0A1B2C3D"
        flags = [f"EXE={engine}", f"EVALFILE={model}", "CXX=g++", "TUNE=1", f"BUILD={self.folder / 'build'}"]
        done = subprocess.run(["make", f"-j{os.cpu_count()}", *flags], cwd=ROOT, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        model.unlink()

        def said(text):
            return subprocess.check_output([engine], input=text, text=True)

        self.assertEqual(said("bench 6\n").split()[0], expected)
        self.assertIn("option name search_futility_base type spin", said("uci\n"))
        self.assertNotEqual(said("setoption name search_futility_base value -100\nbench 6\n").split()[0], expected)


if __name__ == "__main__":
    unittest.main()
