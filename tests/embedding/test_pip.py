"""Installs the Python package in each way, and runs the Python examples on it."""

import sys
import unittest

from outside import OutsideTest
from support import ROOT, oracle

for name in ["scikit_build_core", "pybind11", "numpy", "tqdm", "torch"]:
    oracle(name)

OFFLINE = ["--no-build-isolation", "--no-index", "--no-cache-dir", "--config-settings=build-dir=build"]
GREETING = """import chessrl, importlib.metadata
print(chessrl.Board().san("g1f3"), importlib.metadata.version("chessrl"), chessrl.__version__)"""


class Pip(OutsideTest):
    def install(self, name, source):
        self.call(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", name)
        python = self.folder / name / "bin/python"
        self.call(python, "-m", "pip", "install", *OFFLINE, source)
        version = self.call(f"{name}/bin/chessrl", "--version").strip()
        self.assertEqual(self.call(python, "-c", GREETING).split(), ["Nf3", version, version])
        self.assertIn("nodes", self.call(f"{name}/bin/chessrl-uci", "bench", 3))
        return python

    def test_from_a_checkout_a_git_url_and_a_wheel(self):
        source = self.checkout()
        self.install("from-checkout", source)
        self.install("from-git", f"git+{source.as_uri()}")
        self.call(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--no-deps", source)
        source.rename(self.folder / "gone")
        python = self.install("from-wheel", next(self.folder.glob("chessrl-*.whl")))
        for file in ["py.typed", "_core.pyi"]:
            self.assertTrue(list(self.folder.glob(f"from-wheel/**/chessrl/{file}")))

        arguments = {"11_train": [0.01], "13_pytorch": [self.some_games()], "14_alphazero": [6], "16_research": [2]}
        for example in sorted(ROOT.glob("examples/*.py")):
            self.assertTrue(self.call(python, example, *arguments.get(example.stem, [])))


if __name__ == "__main__":
    unittest.main()
