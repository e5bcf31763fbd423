"""One binary on processors without AVX-512, and without AVX at all."""

import platform
import shutil
import unittest

from support import BIN, SMALL_TD, AppTest, skip_file

if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
    skip_file("needs qemu-user on x86-64")
if b"__asan_init" in (BIN / "chessrl").read_bytes():
    skip_file("the address sanitizer does not run under qemu-user")


class OldProcessors(AppTest):
    def test_they_run_and_give_the_same_model(self):
        self.result("train", *SMALL_TD, "--steps", 3, "--out", "native")
        for processor in ["qemu64", "Haswell"]:
            with self.subTest(processor):
                prefix = ["qemu-x86_64", "-cpu", processor]
                self.assertEqual(self.result("perft", "--depth", 4, prefix=prefix)["nodes"], 197281)
                self.result("train", *SMALL_TD, "--steps", 3, "--out", processor, prefix=prefix)
                self.assertEqual(self.model_bytes(processor), self.model_bytes("native"))


if __name__ == "__main__":
    unittest.main()
