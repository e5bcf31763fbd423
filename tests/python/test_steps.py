"""A step of td or alphazero that a Python function runs."""

import chessrl
import numpy as np
import torch
from support import AppTest
from test_runs import SMALL

AZ = {"game": "connect-four", "widths": [16, 8], "simulations": 6, "parallel_games": 32, "batch": 64, "progress": False}
LEARNERS = {"td": SMALL, "alphazero": AZ}


def with_updates(update):
    def step_function(step):
        for _ in range(step.updates):
            update(step, step.draw())
        step.play()
        step.add(step.targets())

    return step_function


def torch_loss_of_td(seen):
    return torch.nn.functional.binary_cross_entropy_with_logits(seen.logits, (seen.targets + 1) / 2, seen.weights)


def torch_loss_of_alphazero(seen):
    errors = seen.weights * (torch.tanh(seen.logits / 2) - seen.targets) ** 2
    likelihoods = seen.weights.repeat_interleave(seen.policy_sizes) * seen.policy_targets * seen.log_policies
    return (errors.sum() - likelihoods.sum()) / len(errors)


class Steps(AppTest):
    def train(self, learner, name, **given):
        return chessrl.train(learner, out=self.folder / f"{learner}-{name}", **(LEARNERS[learner] | given))

    def test_the_stock_parts_give_the_learners_bytes(self):
        for name, (learner, more) in enumerate([("td", {}), ("td", {"shards": 1}), ("alphazero", {})]):
            native = self.train(learner, f"{name}-native", steps=6, **more)
            stepped = self.train(learner, name, steps=6, step=chessrl.stock_step, **more)
            for file in ["model.safetensors", "checkpoint.safetensors"]:
                self.assertEqual((stepped.folder / file).read_bytes(), (native.folder / file).read_bytes())

    def test_pytorchs_form_of_the_loss_makes_the_same_weighted_update(self):
        weights = np.linspace(0, 2, 64)
        for learner, loss, more in [
            ("td", torch_loss_of_td, {}),
            ("alphazero", torch_loss_of_alphazero, {"value_weight": 1}),
        ]:
            models, losses = [], []
            for own in [None, loss]:

                def once(step, own=own, losses=losses):
                    if step.updates:
                        losses.append(step.update(step.draw()[:64], weights, own))
                    step.play()
                    step.add(step.targets())

                updates = len(losses) + 1
                stop = lambda _, losses=losses, updates=updates: len(losses) == updates  # noqa: E731
                models.append(self.train(learner, len(models), steps=50, step=once, callback=stop, **more).model)
            self.assertAlmostEqual(*losses, 4)
            for name, tensor in models[0].weights().items():
                self.assertLess(np.mean(np.abs(tensor - models[1].weights()[name]) > 1e-4), 0.02, name)

    def test_the_arrays_give_tds_targets_by_their_formula(self):
        def check(step):
            games = step.play(leaves=True)
            ended = ~np.isnan(games.outcomes)
            self.assertTrue(ended.any())
            np.testing.assert_allclose(step.targets()[ended], games.outcomes[ended], atol=1e-6)
            boards, leaves = step.boards(), step.boards(leaves=True)
            self.assertEqual(boards.shape, (len(games.values), 42))
            np.testing.assert_array_equal((leaves != 0).sum(1), (boards != 0).sum(1) + games.leaf_plies)
            step.add(step.targets())

        self.train("td", "run", steps=1, step=check, game="connect-four", discount=1, **{"lambda": 1})

    def test_state_and_weights_outlast_a_resume(self):
        def counting(step):
            step.state["calls"] = step.state.get("calls", np.zeros(1)) + 1
            self.assertEqual(step.state["calls"], step.number + 1)
            for _ in range(step.updates):
                step.update(step.random.integers(step.replay.start, step.replay.stop, 40))
            if step.replay:
                self.assertEqual(step.outputs([step.replay[-1]]).weights, [step.number])
            games = step.play()
            step.add(step.targets(), weights=np.full(len(games.values), step.number + 1))

        whole = self.train("td", "whole", steps=5, step=counting)
        half = self.train("td", "half", steps=3, step=counting)
        self.assert_refused("only that program", "train", "--resume", "--out", half.folder)
        self.assertEqual(bytes(self.train("td", "half", steps=5, step=counting, resume=True).model), bytes(whole.model))

    def test_a_step_that_raises_leaves_no_trace(self):
        def failing(step):
            chessrl.stock_step(step)
            kept.append(step)
            return 1 / (2 - step.number)

        kept = []
        self.assertRaises(ZeroDivisionError, self.train, "td", "run", steps=5, step=failing)
        self.assertEqual(bytes(chessrl.Model(self.folder / "td-run")), bytes(self.train("td", "native", steps=2).model))
        self.assertRaisesRegex(ValueError, "has ended", kept[0].play)

    def test_misuse_is_named(self):
        def adding(**given):
            return lambda step: step.add(**({"targets": np.zeros(len(step.play().values))} | given))

        for index, (cause, function) in enumerate(
            [
                ("must play its games", lambda step: None),
                ("still empty", lambda step: step.draw()),
                ("holds the samples from 0 up to 0", lambda step: step.update([-1])),
                ("once", lambda step: [step.play(), step.play()]),
                ("there must be", adding(targets=[0.5])),
                ("from -1 to 1, not nan", lambda step: step.add(step.play().values * np.nan)),
                ("without their leaves", adding(at_leaves=True)),
            ]
        ):
            self.assertRaisesRegex(ValueError, cause, self.train, "td", index, steps=1, step=function)
        with self.assertRaisesRegex(ValueError, "no parts to replace"):
            chessrl.train("a2c", step=chessrl.stock_step, out=self.folder / "a2c")

    def test_a_sweep_tries_functions_and_the_levels_rate_as_the_command_does(self):
        half = with_updates(lambda step, samples: step.update(samples[:32]))
        common = {"seeds": 1, "steps": 3, "pairs": 2, "points": 1, "match_nodes": 10, "out": self.folder / "s"}
        result = chessrl.sweep(vary={"step": [chessrl.stock_step, half]}, **common, **SMALL)
        self.assertEqual([row.settings["step"] for row in result.rows], [chessrl.stock_step, half])
        runs = [self.folder / f"s/step={name}/seed-1" for name in ["stock_step", "step_function"]]
        self.assertNotEqual(*[bytes(chessrl.Model(run)) for run in runs])

        ours = chessrl.rate_on_levels(runs, nodes=10, pairs=6)
        theirs = self.result("rate", *runs, "--ladder", "levels", "--nodes", 10, "--pairs", 6)["players"]
        self.assertEqual(
            [row._asdict() for row in ours], [{key: row[key] for key in ours[0]._fields} for row in theirs]
        )
