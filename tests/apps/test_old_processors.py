"""One binary on processors without AVX-512, and without AVX at all."""

import platform
import shutil
import unittest

from support import SMALL_TD, AppTest, sanitized, skip_file

if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
    skip_file("needs qemu-user on x86-64")
if sanitized():
    skip_file("the sanitizers do not run under qemu-user")


class OldProcessors(AppTest):
    def test_they_run_and_give_the_same_model(self):
        tiny = ["supervised", "--blocks", 1, "--channels", 16, "--batch", 5, "--chunk", 3, "--no-rating"]
        learners = {"td": SMALL_TD, "supervised": [*tiny, "--data", self.some_games()]}

        for name, flags in learners.items():
            self.result("train", *flags, "--steps", 2, "--out", name)
        for processor in ["qemu64", "Haswell"]:
            with self.subTest(processor):
                prefix = ["qemu-x86_64", "-cpu", processor]
                self.assertEqual(self.result("perft", "--depth", 4, prefix=prefix)["nodes"], 197281)
                for name, flags in learners.items():
                    self.result("train", *flags, "--steps", 2, "--threads", 1, "--out", "old", "--force", prefix=prefix)
                    self.assertEqual(self.model_bytes("old"), self.model_bytes(name))


if __name__ == "__main__":
    unittest.main()
