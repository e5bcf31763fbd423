"""Scored positions as other programs write them: the cases in tests/cases/positions, and their like."""

import json
import random
import shutil
import unittest

from support import CASES, AppTest

POSITIONS = CASES / "positions"
TINY_NNUE = ["train", "nnue", "--hidden", 8, "--batch", 64, "--steps", 1, "--no-rating"]


class FormTest(AppTest):
    def rows(self, *arguments):
        """Each position as its FEN, and White's score and points, which are None where it has none."""
        self.result("data", *arguments, "--out", "rows.txt", "--force")
        lines = [line.split(" | ") for line in (self.folder / "rows.txt").read_text().splitlines()]
        return [
            (fen, None if score == "-" else int(score), None if points == "-" else float(points))
            for fen, score, points in lines
        ]

    def scores(self, *arguments):
        return [score for _, score, _ in self.rows(*arguments)]

    def write(self, name, lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))
        return name


class Comments(FormTest):
    def test_every_kind_gives_the_same_positions(self):
        truth = self.rows(POSITIONS / "score_then_space.pgn")
        self.assertEqual((len(truth), [score for _, score, _ in truth[:3]]), (93, [105, 105, 185]))
        self.assertEqual([score for _, score, _ in truth if abs(score) > 30000], [31999, -31997, -31998, -31999])
        self.assertEqual(self.rows(POSITIONS / "whole_centipawns.pgn"), truth)
        self.assertEqual(self.rows(POSITIONS / "white_view.pgn", "--view", "white"), truth)
        for name, count, start in [
            ("eval_in_centipawns", 87, [105, 185, 185]),
            ("mate_with_m", 91, [105, 185, 185]),
            ("named_fields", 89, [105, 105, 185]),
        ]:
            with self.subTest(name):
                rows = self.rows(POSITIONS / f"{name}.pgn")
                self.assertEqual((len(rows), [score for _, score, _ in rows[:3]]), (count, start))
                self.assertLessEqual(set(rows), set(truth))

    def test_whites_view_is_noticed(self):
        self.assert_refused("give --view white", "data", POSITIONS / "white_view.pgn", "--out", "a.txt")
        self.assertFalse((self.folder / "a.txt").exists())
        self.assert_refused("give --view white", *TINY_NNUE, "--data", POSITIONS / "white_view.pgn")
        self.result(*TINY_NNUE, "--data", POSITIONS / "white_view.pgn", "--view", "white")

    def test_a_forfeited_game_is_left_out(self):
        text = (POSITIONS / "forfeit.pgn").read_text()
        by_comment = text.replace('[Termination "time forfeit"]\n', "")
        by_crash = text.replace("time forfeit", "abandoned").replace("{White loses on time}", "")
        for variant in [text, by_comment, by_crash]:
            result = self.result("data", self.write("a.pgn", [variant]))
            self.assertEqual((result["positions"], result["skipped"]), (54, 36))
        adjudicated = self.write("a.pgn", [text.replace("time forfeit", "adjudication")])
        self.assertEqual(self.result("data", adjudicated)["positions"], 90)

    def test_prose_is_no_score_and_units_come_from_the_game(self):
        game = "1. e4 {+0.25/9} e5 {3/4 of all games} 2. Nf3 {1.50 hours} Nc6 {played 12/03} 3. a3 {1/2} 1-0"
        self.assertEqual(self.scores(self.write("a.pgn", [game])), [25])
        game = "1. e4 {[%eval 1]} e5 {[%eval 0.5]} 2. Nf3 {[%eval 2,20]} *"
        self.assertEqual(
            [row[1:] for row in self.rows(self.write("a.pgn", [game]))], [(100, None), (50, None), (200, None)]
        )


class Columns(FormTest):
    def test_the_cases(self):
        def boards(rows):
            return [(" ".join(fen.split()[:4]), score, points) for fen, score, points in rows]

        truth = boards(self.rows(POSITIONS / "result_then_score.book"))
        self.assertEqual([score for _, score, _ in truth[:3]], [185, 214, 253])
        self.assertEqual([points for _, _, points in truth], [1] * 6 + [0] * 8)
        only_scores = [(fen, score, None) for fen, score, _ in truth]
        for name, expected in [
            ("entries.plain", truth),
            ("results_only.epd", [(fen, None, points) for fen, _, points in truth]),
            ("scores_only.csv", only_scores),
            ("evaluations.jsonl", only_scores),
            ("mover_samples.csv", [row for row in truth if abs(row[1]) < 30000]),
        ]:
            with self.subTest(name):
                self.assertEqual(boards(self.rows(POSITIONS / name)), expected)
                shutil.copy(POSITIONS / name, self.folder / "unnamed")
                self.assertEqual(boards(self.rows("unnamed")), expected)
                self.result(*TINY_NNUE, "--data", POSITIONS / name)

    def test_random_layouts_give_the_same_positions(self):
        self.result("datagen", "material", "--nodes", 30, "--positions", 600, "--seed", 1, "--out", "a.txt")
        truth = self.rows("a.txt")
        draw = random.Random(1)
        for _ in range(40):
            separator = draw.choice([" | ", "|", ",", ";", "\t", " "])
            has_header = separator != " " and draw.random() < 0.5
            columns = draw.choice([["score"], ["result"], ["score", "result"], ["result", "score"]])
            columns = draw.sample(["fen", "id", *columns], 2 + len(columns)) if has_header else ["fen", *columns]
            words = draw.choice([["0.0", "0.5", "1.0"], ["0-1", "1/2-1/2", "1-0"], ["[0]", "[0.5]", "[1]"]])
            sign = draw.choice(["+", "-"])
            records = [
                {"fen": fen, "id": str(number), "score": f"{score:{sign}}", "result": words[int(2 * points)]}
                for number, (fen, score, points) in enumerate(truth)
            ]
            lines = [separator.join(record[name] for name in columns) for record in records]
            lines = [separator.join(columns), *lines] if has_header else lines
            if draw.random() < 0.2:
                lines = [json.dumps({name: record[name] for name in columns}) for record in records]
            expected = [
                (fen, score if "score" in columns else None, points if "result" in columns else None)
                for fen, score, points in truth
            ]
            self.assertEqual(self.rows(self.write("b.txt", lines)), expected, lines[:2])

    def test_names_that_say_more(self):
        fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"
        searches = [{"depth": 9, "pvs": [{"cp": 5}]}, {"depth": 30, "pvs": [{"cp": 35}, {"cp": 60}]}]
        for lines, expected in [
            ([f'{fen} ce -35; bm e5; c9 "1-0"; hmvc 0; fmvn 7;'], (f"{fen} 0 7", 35, 1)),
            ([json.dumps({"fen": fen, "evals": searches})], (f"{fen} 0 1", 35, None)),
            (["# a comment", "eval,fen", f"#-2,{fen}"], (f"{fen} 0 1", -31997, None)),
            (["Analysis of 2025", "fen,depth,cp,mate", f"{fen},20,,-2"], (f"{fen} 0 1", -31997, None)),
        ]:
            self.assertEqual(self.rows(self.write("a.txt", lines)), [expected])

    def test_damage_and_doubt_are_refused(self):
        fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
        for cause, *lines in [
            ("line 2: it has 1 values", f"{fen} | 35 | 1.0", f"{fen} | 1"),
            ("line 2: the result '2'", f"{fen} | 35 | 0.5", f"{fen} | 35 | 2"),
            ("line 3: it has 2 columns", "fen,score,result", f"{fen},35,1", f"{fen},3"),
            ("in a header", f"7,{fen},1.0"),
            ("in a header", f"{fen},12,35,1.0"),
            ("does not end", f"fen {fen}", "score 35"),
            ("line 1: invalid JSON", '{"fen": "8/8'),
            ("no position has a score", fen),
        ]:
            self.assert_refused(cause, "data", self.write("a.txt", lines))

    def test_a_folder_gives_the_files_that_hold_positions(self):
        (self.folder / "all").mkdir()
        for name in ["scores_only.csv", "entries.plain", "start.epd"]:
            shutil.copy(POSITIONS / name, self.folder / "all")
        self.write("all/notes.csv", ["day,games", "1,200"])
        self.assertEqual(self.result("data", "all")["positions"], 28)

    def test_what_a_position_lacks_survives_conversions(self):
        inputs = [POSITIONS / name for name in ["results_only.epd", "scores_only.csv", "entries.plain"]]
        truth = self.rows(*inputs)
        summary = self.result("data", *inputs, "--out", "expected.bf")
        self.assertEqual((summary["only_result"], summary["only_score"]), (14, 14))
        for ending in ["txt", "vf", "bf"]:
            self.result("data", *inputs, "--out", f"a.{ending}")
            self.result("data", f"a.{ending}", "--out", "back.bf", "--force")
            self.assertEqual((self.folder / "back.bf").read_bytes(), (self.folder / "expected.bf").read_bytes())
        self.assertCountEqual(self.rows("a.vf", "--shuffle"), truth)
        self.result("data", inputs[1], "--out", "a.pgn")
        self.assertEqual(self.rows("a.pgn"), truth[14:28])
        self.assert_refused("no score", "data", inputs[0], "--out", "b.pgn")
        self.assert_refused("no result", "data", inputs[1], "--out", "b.binpack")


class Views(FormTest):
    def test_each_wrong_view_is_refused_with_the_flag_that_mends_it(self):
        self.result("datagen", "material", "--nodes", 30, "--positions", 3000, "--seed", 1, "--out", "a.txt")
        truth = self.rows("a.txt")
        for view, turns_scores, turns_results in [("mover", 1, 1), ("mover-scores", 1, 0), ("mover-results", 0, 1)]:
            with self.subTest(view):
                lines = [
                    f"{fen} | {-score if turns_scores and ' b ' in fen else score} | "
                    f"{1 - points if turns_results and ' b ' in fen else points}"
                    for fen, score, points in truth
                ]
                for order in [lines, random.Random(1).sample(lines, len(lines))]:
                    self.assert_refused(f"give --view {view}\n", "data", self.write("b.txt", order))
                self.assert_refused(f"give --view {view}\n", *TINY_NNUE, "--data", "b.txt")
                self.assert_refused("give --view white", "data", "a.txt", "--view", view)
                self.assertEqual(self.rows(self.write("b.txt", lines), "--view", view), truth)
                models = [
                    self.result("inspect", self.result(*TINY_NNUE, "--data", *data)["model"])["recipe"]["data_sha256"]
                    for data in [["a.txt"], ["b.txt", "--view", view]]
                ]
                self.assertEqual(*models)
        self.result("data", "a.txt", "--out", "a.bf")
        self.assert_refused("--view is for text", "data", "a.bf", "--view", "mover")


if __name__ == "__main__":
    unittest.main()
