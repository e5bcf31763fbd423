"""`chessrl engine` in Hub, UGI and UCI, and outside engines in those protocols."""

import subprocess
import unittest

from support import BIN, SMALL_ALPHAZERO, SMALL_SUPERVISED, SMALL_TD, AppTest

START = "W" + "b" * 20 + "e" * 10 + "w" * 20
ENGINE = f"{BIN / 'chessrl'} engine"


class EngineTest(AppTest):
    def engine(self, *arguments):
        """Starts it, and gives a function that sends some lines and reads up to the one that starts with a word."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = subprocess.Popen([self.program, "engine", *arguments], cwd=self.folder, **pipes)
        self.addCleanup(process.__exit__, None, None, None)

        def ask(lines, until):
            print(lines, file=process.stdin, flush=True)
            answer = []
            for line in process.stdout:
                answer.append(line.strip())
                if line.split()[0] == until:
                    return answer
            self.fail(f"the engine ended after {answer}")

        return ask


class Hub(EngineTest):
    def test_the_greeting_and_a_search(self):
        ask = self.engine("--protocol", "hub")
        self.assertIn('param name=variant value=normal type=enum values="normal"', ask("hub", "wait"))
        self.assertEqual(ask("set-param name=hash value=4\nunknown words\ninit", "ready"), ["ready"])
        answer = ask(f'pos pos={START} moves="32-28 19-23"\nlevel depth=5\ngo think', "done")
        self.assertRegex(answer[-1], r"^done move=28x19x23 ponder=1[34]x2[34]x19$")
        self.assertRegex(answer[-2], r'^info depth=\d+ score=-?\d\.\d\d nodes=\d+ .* pv="28x19x23 ')

    def test_pondering_waits_and_answers_a_ping(self):
        ask = self.engine("--game", "international")
        self.assertFalse(
            any("done" in line for line in ask(f"pos pos={START}\nlevel depth=2\ngo ponder\nping", "pong"))
        )
        self.assertIn("move=", ask("ponder-hit", "done")[-1])
        self.assertIn("move=", ask("level infinite\ngo analyze\nstop", "done")[-1])
        self.assertIn("move=", ask("level time=0.1 inc=0.01 moves=5\ngo think", "done")[-1])

    def test_a_bad_position_is_never_searched(self):
        ask = self.engine("--game", "draughts")
        self.assertIn("32 of the letters", ask(f"pos pos={START}", "error")[0])
        self.assertEqual(ask("level depth=1\ngo think", "done")[-1], "done")
        self.assertIn("variant russian", ask("set-param name=variant value=frisian", "error")[0])

    def test_a_level_limits_the_search(self):
        ask = self.engine("--protocol", "hub")
        ask("set-param name=limitstrength value=true\nset-param name=elo value=1000\ninit", "ready")
        info = ask(f"pos pos={START}\nlevel nodes=1000000\ngo think", "done")[-2]
        self.assertLess(int(info.split("nodes=")[1].split()[0]), 10_000)


class Ugi(EngineTest):
    def test_queries_and_clocks(self):
        self.result("train", *SMALL_TD, "--game", "connect-four", "--steps", 1, "--out", "run")
        ask = self.engine("run")
        self.assertIn("option name UGI_Elo type spin default 1400 min 400 max 2800", ask("ugi", "ugiok"))
        self.assertEqual(ask("position startpos moves 1 2 1 2 1\nquery p1turn", "response"), ["response false"])
        self.assertEqual(ask("go p1time 500 p2time 500 p1inc 5 p2inc 5", "bestmove")[-1].split()[1], "1")
        self.assertEqual(ask("position startpos moves 1 2 1 2 1 2 1\nquery result", "response"), ["response p1win"])
        self.assertEqual(ask("query gameover", "response"), ["response true"])

    def test_a_protocol_must_fit_the_game(self):
        self.assert_refused("UCI is a protocol for chess", "engine", "--game", "draughts", "--protocol", "uci")
        self.assert_refused("Hub is a protocol for draughts", "engine", "--game", "chess", "--protocol", "hub")
        self.assert_refused("must be uci, hub or ugi", "engine", "--protocol", "xboard")
        self.assertIn("uciok", self.run_app("engine", input="uci\n").stdout)


class OutsideEngines(AppTest):
    def test_an_engine_plays_as_its_model_does(self):
        for game, protocol in [("international", "hub"), ("draughts", "hub"), ("draughts", "ugi"), ("chess", "ugi")]:
            with self.subTest(game=game, protocol=protocol):
                terms = ["depth:2", "--game", game, "--pairs", 2, "--depth", 2]
                piped = self.result("match", f"{protocol}:{ENGINE} --game {game} --protocol {protocol}", *terms)
                direct = self.result("match", "default", *terms)
                self.assertEqual(
                    [piped[key] for key in ["wins", "draws", "forfeits"]], [direct["wins"], direct["draws"], 0]
                )

    def test_a_hub_engine_of_another_variant_is_refused(self):
        player = f"hub:{ENGINE} --protocol hub"
        self.assert_refused("does not play the variant russian", "match", player, "random", "--game", "draughts")
        self.assert_refused("give --game international", "match", player, "random")

    def test_its_scores_and_options_serve_the_jobs(self):
        player = [f"hub:{ENGINE} --game draughts", "--game", "draughts"]
        self.result("datagen", *player, "--depth", 2, "--positions", 20, "--out", "a.txt")
        self.assertGreater(self.result("data", "a.txt", "--game", "draughts")["mean_absolute_score"], 0)
        tuned = self.result("tune", *player, "--vary", "move-overhead", "--depth", 1, "--pairs", 1, "--steps", 1)
        self.assertEqual(list(tuned["values"]), ["move-overhead"])


class LargeBoard(AppTest):
    def test_convolutions_learn_international_draughts(self):
        games = self.some_games("international")
        self.assertEqual(self.result("games", games, "--summary"), {"games": 12, "skipped": 0})
        for learner in [[*SMALL_ALPHAZERO, "--game", "international"], [*SMALL_SUPERVISED, "--data", games]]:
            self.result("train", *learner, "--steps", 2, "--out", "run", "--force")
            self.assertRegex(self.result("eval", "run", "--nodes", 10)["best"], r"^3[1-5]-(2[6-9]|30)$")


if __name__ == "__main__":
    unittest.main()
