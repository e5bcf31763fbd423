"""Each way to take the library into a C or C++ project, from an empty folder."""

import json
import re
import shutil
import unittest

from outside import BUILD, OutsideTest
from support import ROOT, SMALL_TD

RUNTIMES = r"lib(c|m|gcc_s|stdc\+\+|fmt)\.so|ld-linux"


class Routes(OutsideTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/embedding/consumer", self.folder / "consumer")
        for example in ["01_evaluate.cpp", "06_own_board.cpp", "09_c_api.c"]:
            shutil.copy(ROOT / "examples" / example, self.folder / "consumer")

    def consume(self, *options, env=None):
        """Builds and runs the consumer's programs. Returns their names, and all that was compiled."""
        self.call("cmake", "-S", "consumer", "-B", "out", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options, env=env)
        self.call("cmake", "--build", "out")
        expected = {"engine": "best move d5c7", "in_c": "best move", "trainer": "4 games"}
        programs = [name for name in expected if (self.folder / "out" / name).exists()]
        for name in programs:
            self.assertIn(expected[name], self.call(f"out/{name}"))
        compiled = json.loads((self.folder / "out/compile_commands.json").read_text())
        for own in (entry["command"] for entry in compiled if "/consumer/" in entry["file"]):
            self.assertEqual(set(re.findall(r" (-[WfOm]\S*)", own)) - set(self.env["CXXFLAGS"].split()), set())
        return programs, " ".join(entry["file"] for entry in compiled)

    def assert_commands_work(self, prefix):
        self.call(prefix / "bin/chessrl", "train", *SMALL_TD, "--steps", 2)
        self.assertIn(
            "default against td-0", self.call(prefix / "bin/chessrl", "match", "default", "latest", "--pairs", 1)
        )
        self.assertIn(
            "nodes",
            self.call(prefix / "bin/chessrl-uci", "--model", prefix / "share/chessrl/default.safetensors", "bench", 3),
        )

    def test_an_installation_that_has_been_moved(self):
        self.call("cmake", "--install", BUILD, "--prefix", "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.assert_commands_work(prefix)
        self.assertEqual(
            self.consume("-DROUTE=package", f"-DCMAKE_PREFIX_PATH={prefix}")[0], ["engine", "in_c", "trainer"]
        )
        unneeded = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ["LibArchive", "OpenMP", "OpenSSL", "MPI"]]
        self.consume("-DCOMPONENTS=engine;c", *unneeded)

        libraries = next(prefix.glob("lib*/**/pkgconfig")).parent
        env = {
            "PKG_CONFIG_PATH": f"{libraries}/pkgconfig:{self.env.get('PKG_CONFIG_PATH', '')}",
            "LD_LIBRARY_PATH": str(libraries),
        }
        for package, compiler, source in [
            ("chessrl-c", ["cc", "-std=c99", "-pedantic", "-Wall", "-Werror"], "09_c_api.c"),
            ("chessrl", [self.env["CXX"], "-std=c++20"], "trainer.cpp"),
            ("chessrl-engine", [self.env["CXX"], "-std=c++20", "-s"], "01_evaluate.cpp"),
        ]:
            flags = self.call("pkg-config", "--cflags", "--libs", package, env=env).split()
            self.call(*compiler, f"consumer/{source}", *flags, "-o", package)
            self.assertTrue(self.call(f"./{package}", env=env))

        self.assertLess((self.folder / "chessrl-engine").stat().st_size, 2_000_000)
        for binary in ["chessrl-engine", libraries / "libchessrl_c.so"]:
            for needed in re.findall(r"NEEDED.*\[(.*)\]", self.call("readelf", "-d", binary)):
                self.assertRegex(needed, RUNTIMES)
        exported = self.call("nm", "-D", "--defined-only", "-j", libraries / "libchessrl_c.so").split()
        self.assertEqual(set(exported), set(re.findall(r"(chessrl_\w+)\(", (prefix / "include/chessrl.h").read_text())))

    def test_shared_libraries_from_the_packages(self):
        source = self.checkout()
        self.call(
            "cmake",
            "-S",
            source,
            "-B",
            source / "build",
            "-DBUILD_SHARED_LIBS=ON",
            "-DCHESSRL_BUILD_TESTS=OFF",
            "-DCHESSRL_CUDA=OFF",
        )
        self.call("cmake", "--build", source / "build")
        debian = shutil.which("dpkg-shlibdeps") and "CONDA_PREFIX" not in self.env
        self.call("cpack", "--config", source / "build/CPackConfig.cmake", "-G", "TGZ;DEB" if debian else "TGZ")
        shutil.rmtree(source)

        self.call("tar", "xf", next(self.folder.glob("*.tar.gz")))
        prefix = next(self.folder.glob("chessrl-*/bin")).parent
        self.assert_commands_work(prefix)
        self.consume("-DROUTE=package", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn("libchessrl.so", self.call("readelf", "-d", "out/trainer"))
        if debian:
            package = next(self.folder.glob("*.deb"))
            self.assertIn("libarchive13", self.call("dpkg-deb", "--field", package, "Depends"))
            self.call("dpkg-deb", "-x", package, "root")
            self.assert_commands_work(self.folder / "root/usr")

    def test_fetch_content_and_add_subdirectory(self):
        """With Clang if it is there, and of the whole library only what an engine links is built."""
        env = {"CXX": shutil.which("clang++-19") or self.env["CXX"]}
        url = f"-DURL={self.checkout().as_uri()}"
        for route in ["git", "folder"]:
            programs, sources = self.consume(
                f"-DROUTE={route}", url, "-DCHESSRL_ENGINE_ONLY=ON", "-DCHESSRL_ONLY_CHESS=ON", env=env
            )
            self.assertEqual(programs, ["engine", "in_c"])
        # The whole library needs OpenMP, and Clang's cannot be installed beside that of another version of Clang.
        self.call("cmake", "-S", "consumer", "-B", "whole", "-DROUTE=git", url)
        targets = self.call("ninja", "-C", "whole", "-t", "inputs", "all")
        self.assertIn("libchessrl.a", targets)
        self.assertNotRegex(sources + targets, "/(apps|tests|examples|benchmarks)/")


if __name__ == "__main__":
    unittest.main()
