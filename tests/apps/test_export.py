"""Exports give the library's scores exactly: by the manual's formulas, in bullet's layout, and as a header."""

import ctypes
import os
import random
import subprocess
import unittest

from model_files import parts, rewritten
from support import BIN, ROOT, SMALL_A2C, SMALL_TD, AppTest, oracle, sanitized, skip_file

chess = oracle("chess")
np = oracle("numpy")
safetensors = oracle("safetensors.numpy")
formula = oracle("integer_formula")
if sanitized():
    skip_file("Python cannot load a sanitized library")

LIBRARY = ctypes.CDLL(str(BIN.parent / "bindings/c/libchessrl_c.so"))
MIRRORED = [0, 0, 1, 1] + [2] * 12 + [3] * 16
# Reads changes and prints scores, and checks on the way that a copy can take a move back.
DRIVER = """
#include <iostream>
#include <vector>
INCLUDES
template <class Evaluator>
void follow(const std::vector<int>& words) {
    Evaluator evaluator;
    for (std::size_t i = 0; i < words.size(); i += 5) {
        const int* w = &words[i];
        if (w[0] == 0) evaluator.add(w[1], w[2], w[3]);
        if (w[0] == 1) evaluator.remove(w[1], w[2], w[3]);
        if (w[0] == 2) evaluator.move(w[1], w[2], w[3], w[4]);
        if (w[0] == 3) std::cout << Evaluator(evaluator).score(w[1]) << ' ' << evaluator.score(w[1]) << ' ';
        if (w[0] == 4) evaluator.clear();
    }
    std::cout << '\\n';
}
int main() {
    std::vector<int> words;
    for (int word; std::cin >> word;) words.push_back(word);
    CALLS
}
"""


def random_games(count):
    chance = random.Random(1)
    for _ in range(count):
        board = chess.Board()
        game = []
        while not board.is_game_over() and board.ply() < 240:
            board.push(chance.choice(list(board.legal_moves)))
            game.append(board.copy(stack=False))
        yield game


def pieces(board):
    return {(int(not piece.color), piece.piece_type - 1, square) for square, piece in board.piece_map().items()}


def changes(games):
    """The driver's input: each position as the changes from the one before."""
    for game in games:
        yield 4, 0, 0, 0, 0
        before = set()
        for board in game:
            left, came = sorted(before - pieces(board)), sorted(pieces(board) - before)
            if len(left) == len(came) == 1 and left[0][:2] == came[0][:2]:
                yield 2, *left[0], came[0][2]
            else:
                yield from [(1, *piece, 0) for piece in left] + [(0, *piece, 0) for piece in came]
            yield 3, int(not board.turn), 0, 0, 0
            before = pieces(board)


def library_scores(path, positions):
    """Each position is its pieces and the side to move."""
    model, evaluator, score = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_int()
    assert LIBRARY.chessrl_model_load(os.fsencode(path), ctypes.byref(model)) == 0
    assert LIBRARY.chessrl_evaluator_new(model, 1, ctypes.byref(evaluator)) == 0
    scores = []
    for placed, mover in positions:
        LIBRARY.chessrl_evaluator_clear(evaluator)
        for piece in placed:
            LIBRARY.chessrl_evaluator_add(evaluator, *piece)
        assert LIBRARY.chessrl_evaluator_score(evaluator, mover, ctypes.byref(score)) == 0
        scores.append(score.value)
    return scores


GAMES = list(random_games(5))
BOARDS = [board for game in GAMES for board in game]
POSITIONS = [(pieces(board), int(not board.turn)) for board in BOARDS]


class Export(AppTest):
    def plain_model(self, name, hidden=24, king_buckets=(), buckets=1, layers=(), largest=1.9, side_paths=(), **more):
        """A random network, and the bundled model's tensors whose names start with one of the `side_paths`.
        `more` is metadata."""
        chance = np.random.default_rng(1)
        tensors = {
            "hidden.weight": chance.normal(0, 0.1, (768 * (max(king_buckets, default=0) + 1), hidden)),
            "hidden.bias": chance.normal(0.3, 0.2, hidden),
        }
        inputs = hidden if more.get("activation") == "pairwise" else 2 * hidden
        for layer, width in [*((f"layer{n + 1}", width) for n, width in enumerate(layers)), ("output", 1)]:
            tensors[f"{layer}.weight"] = chance.uniform(-largest, largest, (inputs, buckets * width))
            tensors[f"{layer}.bias"] = chance.uniform(-0.5, 0.5, buckets * width)
            inputs = width
        bundled = safetensors.load_file(ROOT / "models/default.safetensors")
        tensors |= {name: values for name, values in bundled.items() if name.startswith(side_paths)}
        metadata = parts((ROOT / "models/default.safetensors").read_bytes())[0]["__metadata__"]
        metadata |= {"qa": "255", "qb": "64", "scale": "400", "recipe": "{}"} | more
        if king_buckets:
            metadata["king_buckets"] = ",".join(map(str, king_buckets))
        contents = safetensors.save({key: values.astype(np.float32) for key, values in tensors.items()}, metadata)
        (self.folder / name).write_bytes(rewritten(contents, lambda header: None))
        return self.folder / name

    def every_form(self):
        self.result("train", *SMALL_TD, "--relations=false", "--steps", 3, "--out", "td")
        # Its sizes fill no vector, and its rate gives every pattern that it meets a weight that counts.
        sizes = ["--related-units", 19, "--mixing-units", 21, "--lean-positions", 0, "--lr", 0.05]
        self.result("train", *SMALL_TD, *sizes, "--steps", 6, "--out", "mixed")
        return [
            ROOT / "models/default.safetensors",
            ROOT / "tests/stored/v1-td-relations/model.safetensors",
            self.folder / "td/model.safetensors",
            self.folder / "mixed/model.safetensors",
            self.plain_model("plain", hidden=300),
            self.plain_model("wide_products", largest=4),
            self.plain_model("mirrored", king_buckets=MIRRORED, buckets=8),
            self.plain_model("unmirrored", king_buckets=[square % 3 for square in range(64)], buckets=3),
            self.plain_model("layered", king_buckets=MIRRORED, buckets=2, layers=[60, 5], largest=0.3),
            self.plain_model("with_relations", side_paths=("relat",)),
            self.plain_model("linear_buckets", king_buckets=MIRRORED, buckets=2, side_paths=("linear",)),
            self.plain_model("every_part", 16, MIRRORED, 2, [8], largest=0.3, side_paths=("linear", "relat")),
            self.plain_model("crelu", buckets=2, activation="crelu"),
            self.plain_model("linear_crelu", side_paths=("linear",), activation="crelu"),
            self.plain_model("pairwise", 96, MIRRORED, 2, activation="pairwise"),
            self.plain_model("wide_pairs", 32, largest=4, activation="pairwise"),
            self.plain_model("crelu_layers", layers=[8], largest=0.3, activation="crelu"),
            self.plain_model(
                "paired_layers", 64, MIRRORED, 2, [16, 8], 0.6, activation="pairwise", layer_activation="screlu"
            ),
        ]

    def header_scores(self, models, words):
        for index, model in enumerate(models):
            self.result("export", model, "--format", "header", "--out", f"{index}.hpp", "--namespace", f"net{index}")
        source = DRIVER.replace("INCLUDES", "".join(f'#include "{n}.hpp"\n' for n in range(len(models))))
        source = source.replace("CALLS", "".join(f"follow<net{n}::Evaluator>(words);" for n in range(len(models))))
        (self.folder / "driver.cpp").write_text(source)
        flags = ["-std=c++17", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]
        subprocess.check_call([os.environ.get("CXX", "c++"), *flags, "driver.cpp", "-o", "driver"], cwd=self.folder)
        text = " ".join(str(word) for change in words for word in change)
        lines = subprocess.check_output([self.folder / "driver"], input=text, text=True).splitlines()
        scores = [[int(word) for word in line.split()] for line in lines]
        self.assertEqual([line[::2] for line in scores], [line[1::2] for line in scores])
        return [line[::2] for line in scores]

    def test_the_manual_and_the_header_give_the_librarys_integers(self):
        models = self.every_form()
        for model, from_header in zip(models, self.header_scores(models, changes(GAMES)), strict=True):
            with self.subTest(model):
                expected = library_scores(model, POSITIONS)
                self.assertGreater(len(set(expected)), 20)
                self.assertEqual(from_header, expected)
                tensors, metadata = safetensors.load_file(model), parts(model.read_bytes())[0]["__metadata__"]
                self.assertEqual([formula.score(board, tensors, metadata) for board in BOARDS[::9]], expected[::9])

    def test_a_header_of_another_game(self):
        self.result("train", *SMALL_TD, "--game", "draughts", "--steps", 3, "--out", "run")
        placed = [(square % 2, square % 3 % 2, square) for square in range(4, 28, 3)]
        words = [*((0, *piece, 0) for piece in placed), (3, 0, 0, 0, 0), (3, 1, 0, 0, 0)]
        expected = library_scores(self.folder / "run/model.safetensors", [(placed, 0), (placed, 1)])
        self.assertEqual(self.header_scores(["run"], words), [expected])

    def test_bullets_layout_both_ways(self):
        model = self.plain_model("a", king_buckets=MIRRORED, buckets=8)
        self.result("export", model, "--format", "bullet", "--out", "a.bin")
        contents = (self.folder / "a.bin").read_bytes()
        sizes = np.cumsum([4 * 768 * 24, 24, 8 * 48, 8])
        weight, bias, output, output_bias, _ = np.split(np.frombuffer(contents, "<i2").astype(np.int64), sizes)
        integers = [weight.reshape(-1, 24), bias, output.reshape(8, 48), output_bias]
        expected = library_scores(model, POSITIONS)
        self.assertEqual([formula.plain_score(board, integers, 255, 64, 400, MIRRORED) for board in BOARDS], expected)
        self.assertEqual(len(contents) % 64, 0)

        shape = ["--format", "bullet", "--king-buckets", ",".join(map(str, MIRRORED))]
        self.result("import", "a.bin", *shape, "--output-buckets", 8, "--out", "b")
        self.assertEqual(library_scores(self.folder / "b", POSITIONS), expected)
        self.result("export", "b", "--format", "bullet", "--out", "b.bin")
        self.assertEqual((self.folder / "b.bin").read_bytes(), contents)
        self.assert_refused("fit 24 units with 4 king and 8 output buckets", "import", "a.bin", *shape, "--out", "c")

    def test_each_activation_goes_both_ways(self):
        for activation in ["crelu", "pairwise"]:
            model = self.plain_model(activation, 32, [0] * 32, activation=activation)
            self.result("export", model, "--format", "bullet", "--out", "a.bin", "--force")
            numbers = np.frombuffer((self.folder / "a.bin").read_bytes(), "<i2").astype(np.int64)
            sizes = np.cumsum([768 * 32, 32, 32 if activation == "pairwise" else 64, 1])
            weight, bias, output, output_bias, _ = np.split(numbers, sizes)
            integers = [weight.reshape(-1, 32), bias, output[None], output_bias]
            expected = [formula.plain_score(board, integers, 255, 64, 400, [0] * 32, activation) for board in BOARDS]
            flags = ["--format", "bullet", "--activation", activation, "--mirror", "--force"]
            self.result("import", "a.bin", *flags, "--out", "b")
            self.assertEqual(library_scores(self.folder / "b", POSITIONS), expected)

    def test_later_layers_in_the_layout_of_bullets_example(self):
        model = self.plain_model("a", 64, MIRRORED, 2, [16, 8], 0.6, activation="pairwise", layer_activation="screlu")
        self.result("export", model, "--format", "bullet", "--out", "a.bin")
        shapes = [("<i2", (4 * 768, 64)), ("<i2", 64), ("i1", (2, 16, 64)), ("<f4", (2, 16))]
        shapes += [("<f4", (2, 8, 16)), ("<f4", (2, 8)), ("<f4", (2, 1, 8)), ("<f4", (2, 1))]
        layout = np.dtype([(str(index), *part) for index, part in enumerate(shapes)])
        contents = (self.folder / "a.bin").read_bytes()
        weight, bias, *later = (part.astype(np.float64) for part in np.frombuffer(contents, layout, 1)[0])
        later[0] /= 64

        def in_floats(board):
            x = formula.products(formula.units(board, weight, bias, 255, MIRRORED) / 255, "pairwise", 1)
            bucket = formula.output_bucket(board, 2)
            for matrix, offset in zip(later[::2], later[1::2], strict=True):
                y = matrix[bucket] @ x + offset[bucket]
                x = np.clip(y, 0, 1) ** 2
            return 400 * y[0]

        flags = ["--format", "bullet", "--king-buckets", ",".join(map(str, MIRRORED)), "--output-buckets", 2]
        flags += ["--activation", "pairwise", "--layers", "16,8", "--layer-activation", "screlu"]
        self.assertEqual(self.result("import", "a.bin", *flags, "--out", "b")["hidden"], 64)
        expected = np.array([in_floats(board) for board in BOARDS])
        for path in [model, self.folder / "b"]:
            self.assertLess(np.abs(library_scores(path, POSITIONS) - expected).mean(), 0.05 * expected.std())
        self.result("export", "b", "--format", "bullet", "--out", "b.bin")
        self.assertEqual((self.folder / "b.bin").read_bytes(), contents)

    def test_output_buckets_in_either_order(self):
        # As in a trained network, the buckets weigh each unit much alike.
        chance = np.random.default_rng(2)
        first_layer = chance.integers(-30, 40, 769 * 32)
        output = chance.integers(-100, 100, (64, 1)) + chance.integers(-20, 20, (64, 8))
        scores = []
        for order, numbers in [("outer", output.T), ("inner", output)]:
            contents = np.concatenate([first_layer, numbers.ravel(), np.arange(8)]).astype("<i2").tobytes()
            (self.folder / "a.bin").write_bytes(contents)
            command = ["import", "a.bin", "--format", "bullet", "--output-buckets", 8, "--force", "--out"]
            self.assertEqual(self.result(*command, order)["bucket_order"], order)
            self.assertEqual(self.result(*command, "b", "--bucket-order", "outer")["bucket_order"], "outer")
            scores.append(library_scores(self.folder / order, POSITIONS))
            self.result("export", order, "--format", "bullet", "--bucket-order", order, "--out", "b.bin", "--force")
            self.assertEqual((self.folder / "b.bin").read_bytes()[: len(contents)], contents)
        self.assertEqual(*scores)

    def test_other_scales_and_an_unpadded_file(self):
        model = self.plain_model("a")
        scales = ["--format", "bullet", "--qa", 181, "--qb", 100, "--scale", 300]
        self.result("export", model, *scales, "--out", "a.bin")
        contents = (self.folder / "a.bin").read_bytes()
        (self.folder / "legacy.bin").write_bytes(contents[: 2 * (771 * 24 + 1)])
        self.assertEqual(self.result("import", "legacy.bin", *scales, "--out", "b")["hidden"], 24)
        before, after = (np.array(library_scores(path, POSITIONS)) for path in [model, self.folder / "b"])
        self.assertLess(np.abs(after - before).mean(), 0.05 * before.std())
        (self.folder / "cut.bin").write_bytes(contents[:-100])
        self.assert_refused("truncated", "import", "cut.bin", *scales, "--out", "c")
        self.assert_refused("do not fit 32 units", "import", "a.bin", *scales, "--hidden", 32, "--out", "c")

    def test_an_unlikely_width_is_not_taken_when_other_buckets_fit(self):
        self.result("export", self.plain_model("a", hidden=128, buckets=4), "--format", "bullet", "--out", "a.bin")
        command = ["import", "a.bin", "--format", "bullet", "--force", "--out", "b"]
        self.assert_refused("128 units with 1 king and 4 output buckets", *command)
        self.assertEqual(self.result(*command, "--output-buckets", 4)["hidden"], 128)
        self.assertEqual(self.result(*command, "--hidden", 129)["hidden"], 129)
        # An odd width that nothing else explains is taken.
        self.result("export", self.plain_model("a", hidden=5), "--format", "bullet", "--out", "a.bin", "--force")
        self.assertEqual(self.result(*command)["hidden"], 5)

    def test_a_namespace_that_would_not_compile_is_refused(self):
        for name in ["int", "namespace", "std", "main", "linux", "uint8_t", "INT8_MAX", "__cplusplus", "1st", "a b"]:
            self.assert_refused(
                "namespace", "export", "default", "--format", "header", "--out", "a", "--namespace", name
            )

    def test_refusals(self):
        self.result("train", *SMALL_A2C, "--steps", 0, "--no-rating", "--out", "a2c")
        (self.folder / "mine").write_text("mine")
        model = self.plain_model("a")
        for cause, arguments in [
            ("linear path and relations", ["default", "--out", "b"]),
            ("does not fit 8 bits", [self.plain_model("layered", layers=[4], largest=3), "--out", "b"]),
            ("only an nnue", ["a2c", "--out", "b"]),
            ("--force", [model, "--out", "mine"]),
            ("input", [model, "--out", model, "--force"]),
        ]:
            self.assert_refused(cause, "export", "--format", "bullet", *arguments)
        self.assertFalse((self.folder / "b").exists())
        self.assertEqual((self.folder / "mine").read_text(), "mine")


if __name__ == "__main__":
    unittest.main()
