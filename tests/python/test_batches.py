"""The vector environment and the loader of games."""

import gzip

import chess.pgn
import chessrl
import gymnasium
import numpy as np
from chessrl.gym import GymEnv
from support import GAMES, AppTest


class Batches(AppTest):
    def test_the_environment_shows_its_boards(self):
        for game in GAMES:
            env = chessrl.VectorEnv(4, game=game, ply_cap=150, opening_plies=250)
            observations, info = env.reset(seed=3)
            first, ended, endings = observations, np.zeros(4, bool), set()
            for _ in range(600):
                observations, rewards, terminated, truncated, info = env.step(env.random_actions())
                for i, board in enumerate(map(env.board, range(4))):
                    outcome = board.outcome()
                    np.testing.assert_array_equal(observations[i], chessrl.encode(board, "board-state"))
                    self.assertEqual(
                        set(np.flatnonzero(info["action_mask"][i])), set([] if outcome else board.legal_actions())
                    )
                    self.assertEqual((terminated[i], rewards[i]), (bool(outcome), bool(outcome and outcome.winner)))
                    self.assertFalse(ended[i] and (terminated[i] or truncated[i]))
                    endings.add((bool(terminated[i]), bool(truncated[i])))
                ended = terminated | truncated
            self.assertIn((True, False), endings)
            np.testing.assert_array_equal(env.reset(seed=3)[0], first)

    def test_an_illegal_action_changes_no_game(self):
        env = chessrl.VectorEnv(2)
        e2e4 = 12 * 64 + 28
        for action in [0, -1, 2**32 + e2e4]:
            self.assertRaisesRegex(ValueError, "not legal in game 1", env.step, [e2e4, action])
        env.step([e2e4, e2e4])
        env.step([e2e4, e2e4])
        self.assertEqual(env.board(0).moves, ["e2e4", "e7e5"])

    def test_gymnasiums_wrappers_take_it(self):
        plain = GymEnv(3, ply_cap=5)
        env = gymnasium.wrappers.vector.RecordEpisodeStatistics(plain)
        env.reset(seed=1)
        for _ in range(11):
            actions = plain.random_actions()
            observations, _, _, truncated, info = env.step(actions)
            self.assertTrue(env.observation_space.contains(observations) and env.action_space.contains(actions))
        self.assertEqual((truncated.all(), info["episode"]["l"].tolist()), (True, [5, 5, 5]))
        env.close()

    def test_the_loader_gives_each_position_once(self):
        boards, actions, results = [], [], []
        with self.some_games().open() as file:
            while game := chess.pgn.read_game(file):
                board = chessrl.Board()
                for move in game.mainline_moves():
                    boards.append(board.copy())
                    actions.append(board.legal_actions()[board.legal_moves.index(move.uci())])
                    results.append(
                        {"1-0": 1, "0-1": -1}.get(game.headers["Result"], 0) * (1 if board.turn == "white" else -1)
                    )
                    board.push(move)

        def read(loader):
            return [np.concatenate(column) for column in zip(*loader, strict=True)]

        packed = self.folder / "games.pgn.gz"
        packed.write_bytes(gzip.compress(self.some_games().read_bytes() + b"1. e4 e4 *\n"))
        with self.assertLogs("chessrl") as log:
            inputs, played, rewards, known, masks = read(chessrl.GameLoader(packed, 100, masks=True))
        self.assertIn("skipped", log.output[0])
        np.testing.assert_array_equal(inputs, chessrl.encode(boards))
        self.assertEqual((played.tolist(), rewards.tolist(), known.all()), (actions, results, True))
        self.assertEqual(
            [set(np.flatnonzero(mask)) for mask in masks], [set(board.legal_actions()) for board in boards]
        )

        loader = chessrl.GameLoader([self.some_games()], 64, shuffle=200, masks=True)
        once, again = read(loader)[1].tolist(), read(loader)[1].tolist()
        self.assertEqual(sorted(once), sorted(actions))
        self.assertTrue(actions != once != again)
        self.assertEqual(list(chessrl.GameLoader(self.some_games(), min_rating=1)), [])
        self.assertEqual(
            next(iter(chessrl.GameLoader(self.some_games("draughts"), 5, encoding="piece-squares"))).inputs.shape,
            (5, 128),
        )
