"""Matches and tournaments that go on after they were killed."""

import re
import subprocess
import time
import unittest

from support import BIN, AppTest

TERMS = ["--game", "draughts", "--nodes", 300]
MATCH = ["match", "default", "material", "--a-nodes", 20, *TERMS]


class Journals(AppTest):
    def kill_after_some_games(self, *flags):
        journal = self.folder / "journal"
        size = journal.stat().st_size if journal.exists() else 0
        with subprocess.Popen(
            [BIN / "chessrl", *map(str, flags)], cwd=self.folder, stderr=subprocess.DEVNULL
        ) as process:
            while process.poll() is None and (not journal.exists() or journal.stat().st_size < size + 20_000):
                time.sleep(0.001)
            process.kill()

    def games(self, name):
        """Without the times of the moves."""
        return re.sub(r"\s+", " ", re.sub(r"\{.*?\}", "", (self.folder / name).read_text(), flags=re.DOTALL))

    def test_no_game_is_lost_or_counted_twice(self):
        for command in [
            [*MATCH, "--pairs", 100],
            [*MATCH, "--sprt", -30, 30, "--pairs", 400],
            ["tournament", "default", "material", "depth:3", *TERMS, "--pairs", 20],
        ]:
            with self.subTest(command):
                for file in self.folder.iterdir():
                    file.unlink()
                whole = self.result(*command, "--pdn", "whole.pdn")
                flags = [*command, "--pdn", "pieces.pdn", "--out", "journal", "--resume"]
                for _ in range(3):
                    self.kill_after_some_games(*flags)
                self.assertEqual(self.result(*flags), whole)
                self.assertEqual(self.games("pieces.pdn").count("[Event "), self.games("whole.pdn").count("[Event "))

    def test_a_torn_entry_is_played_again_and_a_missing_record_is_added(self):
        flags = [*MATCH, "--out", "journal", "--resume", "--threads", 1]
        self.result(*flags, "--pairs", 3)
        journal = self.folder / "journal"
        journal.write_bytes(journal.read_bytes()[:-5])
        self.assertEqual(self.result(*flags, "--pairs", 5, "--pdn", "late.pdn"), self.result(*MATCH, "--pairs", 5))
        kept = journal.read_bytes()
        self.result(*flags, "--pairs", 5, "--pdn", "late.pdn")
        self.assertEqual((journal.read_bytes(), self.games("late.pdn").count("[Event ")), (kept, 10))

    def test_other_terms_and_other_files_are_refused(self):
        flags = [*MATCH, "--pairs", 1, "--out", "journal"]
        self.result(*flags)
        kept = (self.folder / "journal").read_bytes()
        self.assert_refused("--resume", *flags)
        self.assert_refused("another seed", *flags, "--resume", "--seed", 2)
        self.assert_refused("other players", *[str(word).replace("material", "greedy") for word in flags], "--resume")
        self.assert_refused("--resume needs --out", *MATCH, "--resume")
        self.assertEqual((self.folder / "journal").read_bytes(), kept)
        self.result(*flags, "--force", "--seed", 2)
        (self.folder / "journal").write_text("my notes")
        self.assert_refused("no match wrote", *flags, "--force")


if __name__ == "__main__":
    unittest.main()
