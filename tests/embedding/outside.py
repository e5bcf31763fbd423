"""What the tests of building outside the checkout share."""

import os
import re
import shutil
import subprocess

from support import BIN, ROOT, AppTest

BUILD = BIN.parent


def cached(name):
    return re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[1]


class OutsideTest(AppTest):
    def setUp(self):
        super().setUp()
        self.env = os.environ | {"CXX": cached("CMAKE_CXX_COMPILER"), "CXXFLAGS": cached("CMAKE_CXX_FLAGS")}
        self.env |= {"TMPDIR": str(self.folder), "CMAKE_GENERATOR": "Ninja", "CMAKE_BUILD_PARALLEL_LEVEL": "2"}
        del self.env["PYTHONPATH"]
        if shutil.which("ccache"):
            # A copy that is built in its own build/ then finds the objects of the project's build.
            self.env |= {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache", "CCACHE_DIR": str(BUILD / "ccache")}
            self.env["CCACHE_BASEDIR"] = str(self.folder)

    def call(self, *command, env=None):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(list(map(str, command)), cwd=self.folder, env=self.env | (env or {}), **options)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout[-8000:]}")
        return done.stdout

    def checkout(self):
        """A git repository of the sources as they are now."""
        anywhere = shutil.ignore_patterns("build", "node_modules", ".git", ".*cache")

        def unwanted(folder, names):
            return anywhere(folder, names) | ({"runs"} if ROOT.samefile(folder) else set())

        copy = shutil.copytree(ROOT, self.folder / "libchessrl", ignore=unwanted)
        git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        for words in [["init", "-b", "main"], ["add", "."], ["commit", "-m", "All"]]:
            self.call(*git, *words)
        return copy
