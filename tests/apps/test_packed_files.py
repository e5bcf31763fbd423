"""Packed files are read whole, or refused: no damage may lose a game in silence."""

import bz2
import gzip
import io
import lzma
import random
import shutil
import subprocess
import tarfile
import unittest
import zipfile

from support import AppTest

GAME = b'[Event "a"]\n[Result "1-0"]\n\n1. e4 e5 2. Nf3 1-0\n\n'


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, data in files.items():
            writer.writestr(name, data)
    return archive.getvalue()


def tarred(files):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as writer:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            writer.addfile(entry, io.BytesIO(data))
    return archive.getvalue()


def flipped(data, bit):
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


class PackedFiles(AppTest):
    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def games(self, name, data):
        result = self.result("games", self.write(name, data), "--summary")
        self.assertEqual(result["skipped"], 0)
        return result["games"]

    def assert_damaged(self, name, data):
        self.assert_refused("damaged", "games", self.write(name, data), "--summary")

    def test_one_changed_bit_is_refused_or_changes_nothing(self):
        plain = self.some_games().read_bytes()
        expected = self.run_app("games", self.some_games()).stdout
        chance = random.Random(1)
        for name, packed in {
            "a.gz": gzip.compress(plain, mtime=0),
            "a.bz2": bz2.compress(plain),
            "a.xz": lzma.compress(plain),
            "a.zip": zipped({"a.pgn": plain}),
        }.items():
            for bit in [0, 9, *(chance.randrange(8 * len(packed)) for _ in range(20)), 8 * len(packed) - 40]:
                with self.subTest(name=name, bit=bit):
                    done = self.run_app("games", self.write(name, flipped(packed, bit)))
                    if done.returncode == 0:
                        self.assertEqual(done.stdout, expected)
                    else:
                        self.assertIn("damaged", done.stderr)

    def test_joined_files_are_read_and_stray_bytes_refused(self):
        for name, packed in {
            "a.gz": gzip.compress(GAME),
            "a.bz2": bz2.compress(GAME),
            "a.xz": lzma.compress(GAME),
            "a.tar": tarred({"a.pgn": GAME}),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.games(name, packed * 2), 2)
                self.assert_damaged(name, packed + b"stray" + packed)
                self.assert_damaged(name, packed + b"stray")
        self.assertEqual(self.games("padded.gz", gzip.compress(GAME) + bytes(100)), 1)
        self.assert_damaged("joined.zip", zipped({"a.pgn": GAME}) * 2)

    def test_a_lost_member_is_noticed(self):
        files = {"a.pgn": GAME, "b.pgn": GAME, "c.pgn": GAME}
        packed = zipped(files)
        self.assertEqual(self.games("a.zip", packed), 3)
        self.assert_damaged("a.zip", flipped(packed, 8 * packed.index(b"PK\3\4", 1)))
        self.assert_damaged("a.tar", tarred(files)[:2048])
        self.assert_damaged("a.tar", flipped(tarred(files), 8 * 1024))
        self.assert_damaged("empty.gz", b"")

    def test_layers_of_packing(self):
        members = {"a.pgn.gz": gzip.compress(GAME), "b.zip": zipped({"c.pgn.bz2": bz2.compress(GAME)}), "d.pgn": GAME}
        packed = gzip.compress(tarred(members))
        self.assertEqual(self.games("a.tgz", packed), 3)
        self.assert_damaged("checksum.tgz", flipped(packed, 8 * len(packed) - 60))
        self.assertEqual(self.games("unpacked_by_a_browser.pgn.gz", GAME), 1)
        deep = GAME
        for _ in range(20):
            deep = gzip.compress(deep)
        self.assert_refused("packed more than 8 times", "games", self.write("deep.gz", deep))

    @unittest.skipUnless(shutil.which("zstd"), "zstd is not installed")
    def test_zstd_with_a_long_window(self):
        packed = subprocess.run(["zstd", "--long=31"], input=GAME, capture_output=True, check=True).stdout
        self.assertEqual(self.games("a.zst", packed * 2), 2)
        self.assert_damaged("a.zst", packed[:-2])
        self.assert_damaged("a.zst", packed + b"stray")

    def test_a_folder_follows_links_and_names_what_it_passes_over(self):
        self.write("all/a.tgz", gzip.compress(tarred({"a.pgn": GAME})))
        self.write("all/2024.01.gz", gzip.compress(GAME))
        self.write("all/games.txt", GAME)
        self.write("elsewhere/b.pgn", GAME)
        for link, target in {"all/link": "elsewhere", "all/twin": "elsewhere", "elsewhere/loop": "all"}.items():
            (self.folder / link).symlink_to(self.folder / target)
        done = self.run_app("games", "all", "--summary")
        self.assertEqual(done.stdout, "3 games, 0 skipped\n")
        self.assertIn("'games.txt'", done.stderr)


if __name__ == "__main__":
    unittest.main()
