"""The environments, beside the checkers of Gymnasium and PettingZoo."""

import copy
import importlib.util
import pickle
import unittest

import chessrl
import chessrl.gym
import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env
from support import AppTest

PROMOTIONS = "1n2k3/P7/8/8/8/8/7p/4K1N1 w - - 0 1"
IDS = ["chessrl/Chess-v0", "chessrl/Draughts-v0", "chessrl/ConnectFour-v0"]


class Vector(unittest.TestCase):
    def test_any_encoding(self):
        for encoding in ["planes", "planes-white", "piece-planes", "piece-squares+opponent+relations"]:
            env = chessrl.gym.GymEnv(3, encoding=encoding, opening_plies=30)
            env.reset(seed=1)
            observations, *_, info = env.step(env.random_actions())
            boards = [env.board(i) for i in range(3)]
            np.testing.assert_array_equal(observations, chessrl.encode(boards, encoding))
            self.assertTrue(env.observation_space.contains(observations))
            self.assertEqual(info["to_move"].tolist(), [int(board.turn == "black") for board in boards])
            view = "white" if encoding in ("planes-white", "piece-planes") else "mover"
            self.assertEqual(set(np.flatnonzero(info["action_mask"][0])), set(boards[0].legal_actions(view)))

    def test_gymnasiums_wrappers_find_a_mask_for_each_key(self):
        env = chessrl.gym.GymEnv(3)
        for info in [env.reset(seed=1)[1], env.step(env.random_actions())[4]]:
            for key in ["action_mask", "to_move", "winner"]:
                self.assertEqual(info[f"_{key}"].tolist(), [True] * 3)
        infos = gymnasium.wrappers.vector.DictInfoToList(env).reset(seed=1)[1]
        self.assertEqual([sorted(info) for info in infos], [["action_mask", "to_move", "winner"]] * 3)

    def test_chosen_games_start_again_from_given_positions(self):
        env = chessrl.VectorEnv(3)
        env.step(env.random_actions())
        untouched = env.board(2)
        env.reset(options={"reset_mask": np.array([True, False, False])})
        black_mates = chessrl.Board("3r2k1/8/8/8/8/8/5PPP/6K1 b - - 0 1")
        observations, info = env.reset(options={"boards": {1: black_mates.fen()}})
        self.assertEqual([env.board(i) for i in range(3)], [chessrl.Board(), black_mates, untouched])
        np.testing.assert_array_equal(observations[1], chessrl.encode(black_mates, "board-state"))
        actions = env.random_actions()
        actions[1] = black_mates.legal_actions()[black_mates.legal_moves.index("d8d1")]
        self.assertEqual((info["winner"].tolist(), env.step(actions)[4]["winner"].tolist()), ([-1] * 3, [-1, 1, -1]))
        self.assertRaisesRegex(ValueError, "over", env.reset, options={"boards": env.board(1)})

    def test_every_promotion_has_an_action_of_its_own(self):
        for fen in [PROMOTIONS, PROMOTIONS.replace(" w ", " b ")]:
            for view in ["mover", "white"]:
                env = chessrl.VectorEnv(1, action_space="underpromotions", view=view)
                played = set()
                for action in np.flatnonzero(env.reset(options={"boards": fen})[1]["action_mask"][0]):
                    env.reset(options={"boards": fen})
                    env.step([action])
                    played.add(chessrl.Board(fen).push_action(action, view, action_space="underpromotions"))
                    self.assertIn(env.board(0).moves[0], played)
                self.assertEqual(played, set(chessrl.Board(fen).legal_moves))
        self.assertEqual(chessrl.action_count("chess", "underpromotions"), env.action_count)
        self.assertEqual(chessrl.Board(game="connect-four").push_action(2, action_space="columns"), "3")
        self.assertRaisesRegex(ValueError, "action space", chessrl.VectorEnv, 1, action_space="columns")

    def test_a_copy_goes_on_as_the_original_does(self):
        env = chessrl.gym.GymEnv(5, game="draughts", ply_cap=7, opening_plies=40)
        env.reset(seed=4)
        for _ in range(16):
            twins = [pickle.loads(pickle.dumps(env)), copy.deepcopy(env), copy.copy(env)]
            expected = [env.step(env.random_actions()) for _ in range(9)]
            for twin in twins:
                np.testing.assert_equal([twin.step(twin.random_actions()) for _ in range(9)], expected)

    def test_seeds_do_not_share_streams(self):
        one, two = (chessrl.VectorEnv(8, opening_plies=20) for _ in range(2))
        first = one.reset(seed=1)[0]
        for other in [first, two.reset(seed=2)[0]]:
            self.assertFalse(np.array_equal(copy.copy(one).reset()[0], other))

    def test_a_key_is_the_positions(self):
        a, b = chessrl.Board(), chessrl.Board()
        for move in ["Nf3", "Nf6", "Ng1", "Ng8"]:
            self.assertEqual(a.key() == b.key(), not b.moves)
            b.push(move)
        self.assertIn(b.key(), {a.key()})


class Single(AppTest):
    def test_gymnasiums_checker(self):
        for name in IDS:
            check_env(gymnasium.make(name, render_mode="ansi").unwrapped)

    def test_a_game_against_an_opponent(self):
        env = gymnasium.make(IDS[2], opponent="depth:3", action_space="columns", render_mode="ansi")
        env.action_space.seed(1)
        rewards, colors = [], set()
        for seed in range(20):
            (_, info), terminated = env.reset(seed=seed), False
            colors.add(info["player"])
            while not terminated:
                self.assertEqual(env.unwrapped.board.turn, ["white", "black"][info["player"]])
                _, reward, terminated, _, info = env.step(env.action_space.sample(mask=info["action_mask"]))
            self.assertFalse(info["illegal_action"])
            rewards.append(reward)
        self.assertEqual((colors, env.render()), ({0, 1}, str(env.unwrapped.board)))
        self.assertLess(np.mean(rewards), -0.7)

    def test_an_illegal_action_loses_and_an_opponent_may_underpromote(self):
        env = chessrl.gym.OpponentEnv(lambda board: "a7a8n", color="black")
        env.reset(options={"board": PROMOTIONS})
        self.assertEqual(env.board.moves, ["a7a8n"])
        self.assertEqual(env.step(0)[1:3], (-1, True))

    def test_a_pickle_holds_its_opponent(self):
        chessrl.Model().save(self.folder / "model.safetensors")
        env = chessrl.gym.OpponentEnv(f"afterstate:{self.folder / 'model.safetensors'}", opening_plies=4)
        _, info = env.reset(seed=5)
        pickled = pickle.dumps(env)
        (self.folder / "model.safetensors").unlink()
        twin, action = pickle.loads(pickled), np.flatnonzero(info["action_mask"])[0]
        np.testing.assert_equal([twin.step(action), twin.reset()], [env.step(action), env.reset()])

    @unittest.skipUnless(importlib.util.find_spec("pettingzoo"), "pettingzoo is not installed")
    def test_pettingzoos_checker(self):
        from chessrl.aec import AecEnv
        from pettingzoo.test import api_test, seed_test

        for game in ["chess", "draughts", "connect-four"]:
            api_test(AecEnv(game=game, render_mode="ansi"), num_cycles=300)
            seed_test(lambda game=game: AecEnv(game=game, opening_plies=6))
