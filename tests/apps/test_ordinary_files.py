"""Games, positions and puzzles in the forms that users have reported."""

import json
import unittest

from support import CASES, AppTest

REPORTS = CASES / "reports"
BACK_RANK = "6k1/5ppp/8/8/8/8/R7/3R2K1"
RUY_LOPEZ = "r1bqkbnr/pppp1ppp/2n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R b KQkq - 3 3"


class OrdinaryFiles(AppTest):
    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def games(self, path, *flags):
        """Each game's result and plies, and how many were skipped."""
        *games, counts = map(json.loads, self.run_app("games", path, *flags, "--json").stdout.splitlines())
        return [(game["result"], game["plies"]) for game in games], counts["skipped"]

    def solved(self, path, player="material"):
        result = self.result("score", player, "--puzzles", path)
        return result["solved"], result["puzzles"]

    def test_an_unclosed_comment_spoils_only_its_own_game(self):
        for tags in ['[Event "a"]\n\n', ""]:
            for note in ["", "{fine}"]:
                text = f"{tags}1. e4 {{oops e5 1-0\n\n{tags}1. d4 {note} d5 0-1\n\n{tags}1. c4 *\n"
                self.assertEqual(self.games(self.write("a.pgn", text)), ([("0-1", 2), ("*", 1)], 1))
        self.assertIn("a.pgn:1: skipped: the comment", self.run_app("games", "a.pgn").stderr)
        quoting = '1. e4 {as in\n[Event "b"]\n1. d4 0-1\n} e5 1-0'
        self.assertEqual(self.games(self.write("a.pgn", quoting)), ([("1-0", 2)], 0))

    def test_figurines_and_pasted_moves(self):
        self.assertEqual(self.games(self.write("a.pgn", "1. ♘f3 ♞c6 2. e4 e5 3. ♗b5 *")), ([("*", 5)], 0))
        for moves in [
            ["1. e4 e5 2. Nf3 Nc6 3. Bb5"],
            ["1.e4", "e5", "2.♘f3", "2...", "Nc6", "3.", "Bb5!", "{Ruy", "Lopez}", "1-0"],
            ["1 e4 e5 2 Nf3 Nc6 3 Bb5"],
        ]:
            self.assertEqual(self.result("position", "--moves", *moves)["fen"], RUY_LOPEZ)
        for moves in ["hello", "e4 5", "e4 1-0 e5", "e4 {e5"]:
            self.assert_refused("move", "position", "--moves", moves)

    def test_russian_notation(self):
        self.assertEqual(self.games(REPORTS / "short_moves.pdn"), ([("*", 4)], 0))
        self.assertEqual(self.games(REPORTS / "double_forfeit.pdn"), ([("*", 2)], 0))
        text = "1. c3-d4 % a remark\n f6-e5 0-0\n1. cd4 fe5% another\n2. d:f6 1-0"
        self.assertEqual(self.games(self.write("untagged.txt", text)), ([("*", 2), ("1-0", 3)], 0))
        position = ["position", "--game", "draughts"]
        expected = self.result(*position, "--moves", "c3-b4 d6-c5 b4:d6")
        for moves in ["1. cb4 dc5 2. bd6", "\u0441b4 d\u04415 b:d6"]:
            self.assertEqual(self.result(*position, "--moves", moves), expected)
        self.assert_refused("ambiguous", *position, "--fen", "W:Wc3,Kc5:Bh8", "--moves", "cb4")

    def test_written_pdn_follows_version_3(self):
        for fen, move, written in [
            ("W:Wa1:Bb2,d4", "a1:c3:e5", "1. a1:e5 {no_moves} *"),
            ("W:Wc1:Bb2,d2,b4,d4,h8", "c1:e3:c5:a3:c1", "1. c1:c1"),
            ("W:WKa1:Bb2,f6,g3,b8", "a1:e5:h2", "1. a1:h2"),
        ]:
            arguments = ["play", "random", "--game", "draughts", "--fen", fen, "--moves", move]
            record = self.result(*arguments, input="quit\n")["record"]
            self.assertIn(written, record)
            self.assertTrue(record.endswith("*\n\n"))

    def test_epd_suites(self):
        self.assertEqual(self.solved(REPORTS / "mate_suite.epd"), (1, 2))
        self.assertEqual(self.solved(REPORTS / "surplus_dash.epd"), (1, 1))
        self.assertEqual(self.solved(self.write("a.epd", "7k/8/5K2/8/8/8/8/1R6 w - - dm 1;")), (0, 1))
        self.assertEqual(self.solved(REPORTS / "mate_suite.epd", "random"), (0, 2))
        quoted = f'"{BACK_RANK} w - - bm Rd8#; id ""a, b"";"\n"{BACK_RANK} w - - bm Ra8#";" id ""c"""\n'
        self.assertEqual(self.solved(self.write("a.epd", quoted), "greedy")[1], 2)

    def test_puzzles_from_a_spreadsheet(self):
        row = f'"two\nlines",{BACK_RANK} b - - 0 1,g8h8 d1d8'
        ratings = ['"1,736"', "1.736", "1 736", '"1736,0"', '"1,736.00"']
        text = "My puzzles,,,\n,,,\nId,FEN,Moves,Rating\n" + "".join(f"{row},{rating}\n" for rating in ratings)
        result = self.result("score", "greedy", "--puzzles", self.write("a.csv", text))
        self.assertEqual([(band["low"], band["solved"], band["puzzles"]) for band in result["bands"]], [(1600, 1, 5)])

    def test_puzzles_that_start_with_the_solution(self):
        solution_first = "a,7k/8/5K2/8/8/8/8/1R6 w - - 0 1,f6g6 h8g8 b1b8,900\n"
        only_the_mate = f"b,{BACK_RANK} w - - 0 1,d1d8,900\n"
        self.assertEqual(self.solved(self.write("a.csv", only_the_mate), "greedy"), (1, 1))
        self.assertEqual(self.solved(self.write("a.csv", solution_first), "greedy"), (0, 1))
        mixed = self.write("a.csv", f"{only_the_mate}c,{BACK_RANK} b - - 0 1,g8h8 d1d8,900\n")
        self.assert_refused("line 2: this row has an even number", "score", "greedy", "--puzzles", mixed)

    def test_a_band_of_ratings_or_one_player(self):
        def game(white, black, ratings):
            tags = {"White": white, "Black": black, "WhiteElo": ratings[0], "BlackElo": ratings[1]}
            return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "1. e4 e5 2. Nf3 *\n"

        self.write("a.pgn", game("Ann", "Bo", [1500, 1550]) + game("Bo", "Cy", [1550, 2000]) + game("Cy", "Ann", "??"))
        for flags, positions in [
            (["--min-rating", 1520], 3),
            (["--max-rating", 2000], 6),
            (["--player", "ann"], 3),
            (["--player", "Bo", "--max-rating", 1600], 1),
        ]:
            self.assertEqual(self.result("score", "random", "--games", "a.pgn", *flags)["positions"], positions)
        self.assert_refused("the player 'Di'", "score", "random", "--games", "a.pgn", "--player", "Di")

    def test_chess960_castling_is_not_lost(self):
        book = REPORTS / "chess960_book.epd"
        self.assert_refused("--chess960", "match", "random", "random", "--openings", book)
        self.result("match", "random", "random", "--pairs", 1, "--openings", book, "--chess960")
        half_ordinary = "rnbbkrqn/pppppppp/8/8/8/8/PPPPPPPP/RNBBKRQN w KQkq - 0 1"
        self.assert_refused("--chess960", "position", "--fen", half_ordinary)
        untagged = self.write("a.pgn", f'[FEN "{half_ordinary}"]\n*')
        self.assertIn(half_ordinary, self.run_app("games", untagged).stdout)

    def test_the_real_cause_is_named(self):
        done = self.run_app("score", "uci:/bin/false", "--puzzles", REPORTS / "surplus_dash.epd")
        self.assertEqual(done.returncode, 2)
        self.assertIn("false", done.stderr)
        self.assertNotIn("surplus_dash", done.stderr)
        self.assert_refused("--game draughts", "position", "--fen", "W:Wa1:Bh8")
        self.assert_refused("--game chess", "position", "--game", "draughts", "--fen", RUY_LOPEZ)
        self.assert_refused("--game draughts", "match", "random", "random", "--openings", REPORTS / "short_moves.pdn")
        done = self.run_app("games", self.write("a.pgn", "1. e4 e5 *"), "--game", "draughts")
        self.assertIn("--game chess", done.stderr)


if __name__ == "__main__":
    unittest.main()
