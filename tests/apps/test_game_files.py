"""Files of games as users have them: compressed, in folders, piped, cut short and oversized."""

import bz2
import gzip
import io
import lzma
import unittest
import zipfile

from support import AppTest

GAME = '[Event "a"]\n[Result "1-0"]\n\n1. e4 e5 2. Nf3 1-0\n\n'


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, data in files.items():
            writer.writestr(name, data)
    return archive.getvalue()


PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zip": lambda data: zipped({"a.pgn": data})}


class GameFiles(AppTest):
    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    def counts(self, *arguments, **options):
        result = self.result("games", *arguments, "--summary", **options)
        return result["games"], result["skipped"]

    def test_archives_are_read_whole_or_refused(self):
        plain = self.some_games().read_bytes()
        for extension, pack in PACKERS.items():
            with self.subTest(extension):
                packed = pack(plain)
                with self.write(f"a.{extension}", packed).open("rb") as file:
                    self.assertEqual(self.counts("-", stdin=file), (12, 0))
                for size in [40, len(packed) // 2, len(packed) - (100 if extension == "zip" else 3)]:
                    cut = self.write(f"cut.{extension}", packed[:size])
                    self.assert_refused("truncated", "games", cut, "--summary")
                    self.assert_refused("truncated", "train", "supervised", "--data", cut, "--out", "run")
                    self.assertFalse((self.folder / "run").exists())

    def test_folders_and_their_clutter(self):
        clutter = {"__MACOSX/._a.pgn": "\0\5 junk", "README.txt": "Some games.", "sub/": ""}
        self.write("all/b.zip", zipped({"a.pgn": GAME.strip(), **clutter, "sub/b.pgn": GAME}))
        self.write("all/deep/A.PGN", GAME)
        self.write("all/c.pgn.gz", gzip.compress(GAME.encode()) * 2)
        for name in ["notes.txt", "._A.PGN", ".hidden/d.pgn"]:
            self.write(f"all/{name}", "1. e5 *")
        self.assertEqual(self.counts("all"), (5, 0))
        self.assert_refused("holds no .pgn", "games", self.write("none/notes.txt", "").parent)
        self.assert_refused("no such file", "games", "all", "missing.pgn")

    def test_a_bad_game_is_named_and_the_rest_are_read(self):
        self.write("a.pgn", GAME + GAME.replace("Nf3", "Nf6") + GAME)
        for command in [
            ["games"],
            ["score", "random", "--games"],
            ["train", "supervised", "--steps", 0, "--no-rating", "--data"],
        ]:
            done = self.run_app(*command, "a.pgn")
            self.assertEqual(done.returncode, 0)
            self.assertIn("a.pgn:9: skipped: illegal move 'Nf6'", done.stderr)
            self.assertIn("1 skipped", done.stdout + done.stderr)

    def test_limits(self):
        def nested(depth):
            return GAME.replace("e5", "(" * depth + "d4" + ")" * depth + " e5")

        def long(plies):
            return '[Event "a"]\n' + "Nf3 Nf6 Ng1 Ng8\n" * (plies // 4) + "*\n"

        def tagged(size):
            return GAME.replace('"a"', f'"{"x" * size}"')

        for game, within, beyond in [
            (nested, 1 << 20, 1 + (1 << 20)),
            (long, 100_000, 100_004),
            (tagged, 65_000, 66_000),
        ]:
            with self.subTest(game.__name__):
                self.assertEqual(self.counts(self.write("a.pgn", game(within) + game(beyond) + GAME)), (2, 1))
        lines = ("x" * 1023 + "\n") * 1024
        self.assertEqual(self.counts(self.write("a.pgn", GAME.replace("e5", "{" + 15 * lines + "} e5"))), (1, 0))
        self.assert_refused("comment from line 4", "games", self.write("a.pgn", GAME.replace("e5", "{" + 17 * lines)))

    def test_openings_may_be_games(self):
        after = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2"
        for name, data in [("book.pgn", "A title\n" + GAME), ("book.zip", zipped({"a.pgn": "\ufeff" + GAME}))]:
            self.result(
                "match", "random", "random", "--pairs", 1, "--openings", self.write(name, data), "--pgn", name + ".out"
            )
            self.assertIn(after, (self.folder / f"{name}.out").read_text())
        bad = self.write("bad.pgn", GAME.replace("Nf3", "Nf6"))
        self.assert_refused("line 4: illegal move", "match", "random", "random", "--openings", bad)


if __name__ == "__main__":
    unittest.main()
