"""The dashboard's server as an HTTP client sees it. apps/dashboard/web/test drives the page."""

import http.client
import json
import signal
import socket
import subprocess
import time
import unittest
import urllib.parse

from support import BIN, SMALL_ONLINE, SMALL_TD, AppTest, skip_file

if not (BIN / "chessrl-dashboard").exists():
    skip_file("the dashboard is not built; ./run peers adds it to the build")

SMALL = {"learner": "td", "hidden": "8", "games_per_step": "4"}


class Dashboard(AppTest):
    def serve(self, *arguments, program="chessrl-dashboard"):
        command = [BIN / program, *map(str, arguments), "--port", "0"]
        self.server = subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self.addCleanup(self.server.__exit__, None, None, None)
        self.addCleanup(self.server.kill)
        self.address = urllib.parse.urlsplit(self.server.stdout.readline().split()[1])

    def ask(self, route, body=None, headers=None, method=None, **query):
        """The status and the answer."""
        connection = http.client.HTTPConnection(self.address.hostname, self.address.port, timeout=30)
        self.addCleanup(connection.close)
        text = body if isinstance(body, str | None) else json.dumps(body)
        path = f"/api/{route}?{urllib.parse.urlencode(query)}"
        method = method or ("GET" if body is None else "POST")
        connection.request(method, path, text, {"Content-Type": "application/json"} | (headers or {}))
        self.response = connection.getresponse()
        return self.response.status, json.loads(self.response.read() or "null")

    def assert_error(self, status, cause, *arguments, **options):
        got, answer = self.ask(*arguments, **options)
        self.assertEqual(got, status, answer)
        self.assertIn(cause, answer["error"])

    def status_when(self, ready):
        deadline = time.monotonic() + 60
        while not ((status := self.ask("status")[1]) and ready(status)):
            self.assertLess(time.monotonic(), deadline, status)
            time.sleep(0.05)
        return status

    def test_it_answers_only_its_own_page(self):
        self.serve()
        start = {"settings": SMALL}
        self.assertEqual(self.address.hostname, "127.0.0.1")
        self.assert_error(403, "Host", "runs", headers={"Host": "other.example"})
        self.assert_error(403, "another site", "start", start, {"Origin": "http://other.example"})
        self.assert_error(415, "JSON", "start", start, {"Content-Type": "text/plain"})
        self.assert_error(413, "1 MiB", "start", "", {"Content-Length": "9999999"})
        self.assert_error(405, "GET and POST", "start", start, method="PUT")
        self.assertEqual(self.ask("start")[0], 404)
        self.assertEqual(self.ask("status"), (200, None))
        self.assertEqual(self.ask("runs", headers={"Origin": f"http://{self.address.netloc}"}), (200, []))

    def test_another_host_needs_the_token(self):
        self.serve("--host", "127.0.0.2")
        token = self.address.query.removeprefix("token=")
        self.assert_error(401, "token", "runs")
        self.assert_error(401, "token", "runs", token=token[:-1])
        self.assertEqual(self.ask("runs", token=token)[0], 200)
        self.assertEqual(
            self.ask("runs", headers={"Cookie": self.response.headers["Set-Cookie"].split(";")[0]})[0], 200
        )

    def test_requests_stay_inside_their_folders(self):
        self.result("train", *SMALL_TD, "--steps", 1, "--out", "outside")
        self.result("train", *SMALL_TD, "--steps", 1, "--out", "runs/inside")
        (self.folder / "runs/link").symlink_to("../outside")
        (self.folder / "runs/inside/games.pdn").symlink_to("../../outside/games.pgn")
        (self.folder / "data").mkdir()
        (self.folder / "data/link.pgn").symlink_to("../outside/games.pgn")
        self.serve()
        self.assertEqual([run["name"] for run in self.ask("runs")[1]], ["inside"])
        for run in ["../outside", "link", str(self.folder / "outside"), "uci:true"]:
            self.assert_error(400, "run", "file", run=run, name="config.json")
            self.assert_error(400, "run", "analyse", {"run": run, "game": "chess"})
        for name in ["../../outside/config.json", "games.pdn", "checkpoint.safetensors"]:
            self.assert_error(400, "no file", "file", run="inside", name=name)
        for name in ["../new", "inside", "link"]:
            self.assert_error(400, "run", "start", {"settings": SMALL, "name": name})
        for name in ["../outside/games.pgn", "link.pgn", "-"]:
            self.assert_error(400, "no games", "start", {"settings": {"learner": "supervised"}, "data": [name]})
        self.assert_error(400, "link that leads out", "start", {"resume": "inside"})
        self.assert_error(400, "no run", "start", {"resume": "link"})
        self.assert_error(400, "no run", "start", {"settings": SMALL, "init": {"run": "link"}})
        self.assert_error(400, "must be one of", "start", {"settings": SMALL | {"network": "outside/config.json"}})
        self.assertEqual(self.ask("file", run="inside", name="config.json")[1]["hidden"], 8)

    def test_a_rating_is_that_of_the_command_and_spares_a_users_file(self):
        def rating():
            while not (answer := self.ask("rate", {"run": "run"})[1])["complete"]:
                pass
            return answer["rating"]

        self.result("train", *SMALL_TD, "--game", "connect-four", "--steps", 1, "--out", "runs/run")
        log = self.folder / "runs/run/ratings.csv"
        log.write_text("player,rating\nme,1500\n")
        self.serve()
        first = rating()
        self.assertEqual(log.read_text(), "player,rating\nme,1500\n")
        (direct,) = self.result("rate", "runs/run", "--ladder", "levels", "--pairs", 60)["players"]
        self.assertEqual((round(first["elo"]), first["games"]), (round(direct["elo"]), direct["games"]))

        log.write_text("step,seconds,model,games,elo,elo_low,elo_high,random,greedy,depth:1,depth:3,depth:5\n")
        rating()
        self.result("train", "--resume", "--out", "runs/run", "--steps", 2, "--no-rating")
        rating()
        self.assertEqual([row.split(",")[0] for row in log.read_text().splitlines()], ["step", "1", "2"])

    def test_a_low_level_overlooks_what_full_strength_sees(self):
        def replies(**terms):
            line = {"game": "chess", "moves": ["f2f3", "e7e5", "g2g4"], "movetime": "20"}
            return [self.ask("move", line | terms | {"seed": str(seed)})[1]["move"] for seed in range(8)]

        self.serve()
        self.assertEqual(set(replies()), {"d8h4"})
        weak = replies(level="400")
        self.assertGreater(len(set(weak)), 2)
        self.assertEqual(weak, replies(level="400"))

    def test_bad_requests_name_their_cause(self):
        self.serve()
        self.assert_error(400, "hidden must be", "start", {"settings": SMALL | {"hidden": "0"}})
        self.assert_error(400, "needs games", "start", {"settings": {"learner": "supervised"}})
        self.assert_error(400, "parse error", "start", "{")
        self.assert_error(400, "nested", "start", "[" * 1000)
        self.assert_error(400, "no run has been started", "steer", {"action": "pause"})
        self.assert_error(400, "illegal move", "position", {"game": "chess", "moves": ["e2e5"]})
        self.assert_error(400, "bundled model", "analyse", {"game": "connect-four"})
        self.assertFalse((self.folder / "runs").exists())
        self.assert_refused("is in use", "train", "--dashboard", "--port", self.address.port)

    def test_stalled_clients_hold_up_neither_the_run_nor_its_saving(self):
        self.serve()
        self.assertEqual(self.ask("start", {"settings": SMALL, "threads": "1"})[0], 200)
        self.assert_error(400, "under way", "start", {"settings": SMALL})
        for i in range(50):
            client = socket.create_connection((self.address.hostname, self.address.port))
            self.addCleanup(client.close)
            client.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n" + b"\r\n" * (i % 5 > 0))
            if i % 5 == 1:
                client.close()
        steps = self.status_when(lambda status: status["board"])["steps"]
        self.status_when(lambda status: status["steps"] > steps)
        self.server.send_signal(signal.SIGINT)
        self.assertEqual(self.server.wait(30), 0)
        self.assertGreater(self.result("inspect", "latest")["recipe"]["steps"], steps)

    def test_a_run_from_the_terminal_gives_the_same_model(self):
        for learner in [SMALL_TD, SMALL_ONLINE]:
            self.serve("train", *learner, "--out", "elsewhere", "--force", "--dashboard", program="chessrl")
            self.status_when(lambda status: status["thought"] and status["board"])
            self.assertEqual(self.ask("analyse", {"run": "", "game": "chess", "movetime": "10"})[0], 200)
            self.assertTrue(self.ask("history")[1]["metrics"]["lr"])
            self.assert_error(400, "terminal", "start", {"settings": SMALL})
            self.ask("steer", {"action": "stop"})
            self.assertIn("Interrupted and saved", self.server.communicate()[0])
            steps = self.result("inspect", "elsewhere")["recipe"]["steps"]
            self.result("train", *learner, "--out", "alone", "--force", "--steps", steps)
            self.assertEqual(self.model_bytes("alone"), self.model_bytes("elsewhere"))


if __name__ == "__main__":
    unittest.main()
