"""Every public header compiles alone. It takes minutes, so it runs only if CHESSRL_THOROUGH is set."""

import json
import os
import re
import unittest

from outside import BUILD, OutsideTest
from support import ROOT, skip_file

if "CHESSRL_THOROUGH" not in os.environ:
    skip_file("CHESSRL_THOROUGH is not set")

INCLUDE = ROOT / "libchessrl/include"


class Headers(OutsideTest):
    def test_each_compiles_alone(self):
        commands = json.loads((BUILD / "compile_commands.json").read_text())
        engine = next(entry["command"] for entry in commands if "01_evaluate" in entry["file"])
        compiler = [self.env["CXX"], "-std=c++20", f"-I{INCLUDE}", *re.findall(r"-isystem (\S+)", engine)]
        compiler[3:] = [f"-isystem{folder}" for folder in compiler[3:]]
        headers = sorted(INCLUDE.rglob("*.hpp"))
        self.assertGreater(len(headers), 100)
        for header in headers:
            with self.subTest(header.relative_to(INCLUDE)):
                (self.folder / "alone.cpp").write_text(f"#include <{header.relative_to(INCLUDE)}>\n")
                self.call(*compiler, "-fsyntax-only", "alone.cpp")


if __name__ == "__main__":
    unittest.main()
