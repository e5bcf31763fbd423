"""Where a batch's positions came from, scored positions, and PyTorch's DataLoader."""

import pickle

import chess.pgn
import chessrl
import numpy as np
import torch
from chessrl.torch_data import GameDataset
from support import CASES, AppTest


class Wrapped(torch.utils.data.IterableDataset):
    def __init__(self, loader):
        self.loader = loader

    def __iter__(self):
        return iter(self.loader)


class Data(AppTest):
    def test_a_batch_says_where_its_positions_came_from(self):
        rated = self.folder / "rated.pgn"
        rated.write_text(
            self.some_games().read_text().replace("[Result", '[WhiteElo "1500"]\n[BlackElo "1620"]\n[Result')
        )
        expected = {}
        with rated.open() as file:
            for number, game in enumerate(iter(lambda: chess.pgn.read_game(file), None)):
                expected |= {(number, node.parent.ply()): node.parent.board().board_fen() for node in game.mainline()}
        found = {}
        for original in chessrl.GameLoader(rated, 100, shuffle=300):
            batch = pickle.loads(pickle.dumps(original))
            inputs, _, _, _, _ = batch
            np.testing.assert_array_equal(inputs, chessrl.encode(map(chessrl.Board, batch.fens)))
            self.assertTrue((batch.ratings == [1500, 1620]).all() and np.isnan(batch.scores).all())
            found |= {
                (game, ply): fen.split()[0] for game, ply, fen in zip(batch.games, batch.plies, batch.fens, strict=True)
            }
        self.assertEqual(found, expected)

    def test_scored_positions_in_every_format(self):
        made = chessrl.datagen("material", self.folder / "a.txt", 300, nodes=30, seed=1, all_positions=True)
        self.result(
            "datagen", "material", "--out", "b.txt", "--positions", 300, "--nodes", 30, "--seed", 1, "--all-positions"
        )
        self.assertEqual((self.folder / "a.txt").read_text(), (self.folder / "b.txt").read_text())
        lines = [line.split(" | ") for line in (self.folder / "a.txt").read_text().splitlines()]
        signs = np.array([1 if " w " in fen else -1 for fen, _, _ in lines])
        boards = [chessrl.Board(fen) for fen, _, _ in lines]
        self.assertEqual(made.positions, len(lines))
        self.result("data", "a.txt", "--out", "a.bf")
        for name in ["a.txt", "a.bf"]:
            (batch,) = chessrl.GameLoader(self.folder / name, 10000, encoding="piece-squares")
            np.testing.assert_array_equal(batch.inputs, chessrl.encode(boards, "piece-squares"))
            np.testing.assert_array_equal(batch.scores, signs * [int(score) for _, score, _ in lines])
            np.testing.assert_array_equal(batch.results, signs * [2 * float(result) - 1 for _, _, result in lines])
            self.assertTrue((batch.actions == -1).all())

        games = chessrl.datagen("material", self.folder / "games.binpack", 300, nodes=30, seed=1).games
        (batch,) = chessrl.GameLoader(self.folder / "games.binpack", 10000, masks=True)
        self.assertTrue(batch.action_mask[np.arange(len(batch.actions)), batch.actions].all())
        self.assertEqual(batch.games[-1] + 1, games)
        self.assertRaisesRegex(ValueError, "no scores", chessrl.datagen, lambda board: "e4", self.folder / "c.bf", 1)

    def test_positions_with_only_a_score_or_only_a_result(self):
        (scored,) = chessrl.GameLoader(CASES / "positions/scores_only.csv")
        self.assertEqual((list(scored.scores[:3]), scored.has_result.any()), ([-185, 214, -253], False))
        (played,) = chessrl.GameLoader(CASES / "positions/results_only.epd")
        self.assertTrue(np.isnan(played.scores).all() and played.has_result.all())
        self.assertEqual(list(played.results[:3]), [-1, 1, -1])

        turned = CASES / "positions/white_view.pgn"
        self.assertRaisesRegex(ValueError, "view white", list, chessrl.GameLoader(turned, scored=True))
        (batch,) = chessrl.GameLoader(turned, view="white", format="pgn")
        self.assertEqual(list(batch.scores[:3]), [105, -105, 185])

    def test_each_worker_has_its_share_and_each_epoch_its_order(self):
        whole = [
            pair
            for batch in chessrl.GameLoader(self.some_games())
            for pair in zip(batch.games, batch.plies, strict=True)
        ]
        loader = torch.utils.data.DataLoader(
            GameDataset(self.some_games(), 50, shuffle=200), batch_size=None, num_workers=2
        )
        epochs = [
            [pair for batch in loader for pair in zip(batch["games"].tolist(), batch["plies"].tolist(), strict=True)]
            for _ in range(2)
        ]
        self.assertEqual([sorted(epoch) for epoch in epochs], [whole, whole])
        self.assertNotEqual(*epochs)

        own = Wrapped(chessrl.GameLoader(self.some_games(), 50, shuffle=200, masks=True))
        loader = torch.utils.data.DataLoader(own, batch_size=None, num_workers=1)
        epochs = [torch.cat([batch.actions for batch in loader]).tolist() for _ in range(2)]
        self.assertEqual(len(epochs[0]), len(whole))
        self.assertNotEqual(*epochs)

    def test_seeds_do_not_share_streams(self):
        loaders = [chessrl.GameLoader(self.some_games(), shuffle=500, seed=seed) for seed in [1, 2]]
        self.assertEqual(len({tuple(next(iter(loader)).plies) for loader in loaders for _ in range(3)}), 6)
