// The pages Start and Watch.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { scenario } from "./scenario.mjs";

const SMALL = { Threads: "1", hidden: "8", games_per_step: "4" };
const faultOf = (input) => input.evaluate((at) => at.validationMessage);
/** For tests that do not look at the saved model's rating, which would only take time. */
const withoutRatings = (page) => page.route("**/api/rate*", (route) => route.abort());

scenario("start and steer a run from two tabs, and repeat it by its command line", async (user) => {
  const { place, page, visit, click, follow, field, enter, see, text, drawn, newTab } = user;
  await withoutRatings(page);
  await visit("#watch");
  await follow("Start one, or continue a stored one");
  await enter({ Game: "draughts", Name: "it's <b>mine", Threads: "1", hidden: "99999", lr: "0,001" });
  await click("Start training");
  assert.match(await faultOf(field("hidden")), /4096/);
  assert.match(await faultOf(field("lr")), /comma/);
  await click("Reset to the preset");
  await enter(SMALL);
  assert.equal(
    await text(".command"),
    "./run train td --game draughts --hidden=8 --games-per-step=4 --minutes 2 --threads 1 --out 'runs/it'\\''s <b>mine'",
  );
  await click("Start training");

  await see("h2", "it's <b>mine: td on draughts");
  await see("dt", "Positions");
  await click("Pause");
  await see(".phase", "paused");
  await click("Save");
  await see("dd", /^step/);
  const steps = place.chessrl("inspect", "latest").recipe.steps;
  const other = await newTab();
  await other.visit("#watch");
  await other.enter({ lr: "0,005" });
  await other.click("Apply lr");
  assert.match(await faultOf(other.field("lr")), /comma/);
  await other.enter({ lr: "5e-3" });
  await other.click("Apply lr");
  await other.see("[role=status]", "Set to 0.005");
  await other.page.close();
  await see("[role=status]", "Set to 0.005");
  assert.equal(await field("lr").inputValue(), "0.005");
  await click("Resume");
  await see(".phase", "running");
  await drawn("loss by step");
  await page.waitForFunction(
    (before) => Number(document.querySelector("dd").textContent.replace(",", "")) > before,
    steps,
  );
  await click("Stop");
  await see(".phase", "stopped");

  const { recipe, sha256 } = place.chessrl("inspect", "latest");
  assert.deepEqual(recipe.changes, [`${steps}:lr=0.005`]);
  const flags = ["--game", "draughts", "--hidden=8", "--games-per-step=4", "--change", recipe.changes[0]];
  place.chessrl("train", "td", ...flags, "--steps", String(recipe.steps), "--out", "again", "--no-rating");
  assert.equal(place.chessrl("inspect", "again").sha256, sha256);
});

scenario("continue a run after a restart, and start another from its model", async (user) => {
  const { place, server, restart, page, visit, click, follow, field, enter, see, text } = user;
  await withoutRatings(page);
  await visit("#start");
  await enter({ Learner: "online-td", lr: "0.0123", Preset: "causal" });
  assert.equal(await field("lr").inputValue(), "0.0123");
  assert.match(await text(".command"), / --preset causal --lr=0.0123 /);
  await enter({ Learner: "td", ...SMALL });
  assert.match(await text(".command"), / --out runs\/td-001$/);
  await click("Start training");
  await see("dt", "Positions");
  server.child.kill("SIGINT");
  await see("#offline", "Reconnecting");
  assert.equal(await text(".phase"), "stopped");
  await server.ended;

  // Its last step is given a time that no test reaches.
  const metrics = place.path("runs/td-001/metrics.csv");
  writeFileSync(metrics, readFileSync(metrics, "utf8").replace(/\n(\d+),[^,]+(,.*\n)$/, "\n$1,600$2"));
  const before = place.chessrl("inspect", "latest");
  const second = await restart();
  await follow("Start one, or continue a stored one");
  assert.ok(await page.locator("#offline").isHidden());
  await enter({ Run: "td-001", Minutes: "0.005" });
  assert.equal(await text(".command"), "./run train --resume --minutes 0.005 --threads 1 --out runs/td-001");
  await click("Continue training");
  await see(".phase", "finished");
  await see("dd", /^10:0\d$/);
  const { recipe, sha256 } = place.chessrl("inspect", "latest");
  assert.ok(recipe.steps > before.recipe.steps);
  place.chessrl(
    "train",
    "td",
    "--hidden=8",
    "--games-per-step=4",
    `--steps=${recipe.steps}`,
    "--out=whole",
    "--no-rating",
  );
  assert.equal(place.chessrl("inspect", "whole").sha256, sha256);
  await follow("Continue it");
  await see("button", "Continue training");

  await enter({ Run: "", "Start from": "/td-001", Minutes: "2" });
  assert.match(await text(".command"), / --init runs\/td-001 .* --out runs\/td-002$/);
  await click("Start training");
  await see(".phase", "running");
  assert.equal(JSON.parse(readFileSync(place.path("runs/td-002/config.json"))).init_sha256, sha256);
  second.child.kill("SIGKILL");
  await see(".phase", "unknown");
});

scenario(
  "online-td's best line follows on from its board, and its heuristic's weight is the true one",
  async (user) => {
    const { page, visit, click, enter, see } = user;
    await withoutRatings(page);
    await visit("#start");
    await enter({ Learner: "online-td", Threads: "1", hidden: "8", weight_controller: "divergence" });
    await enter({ adaptive_weight_smoothing: "0.5" });
    await click("Start training");
    await see("[role=status]", /^Set to 0\.5, and (?!0\.5 )[\d.e-]+ at the last step$/);
    await see(".moves", /\b3\.\s/);
    await click("Pause");
    await see(".phase", "paused");
    const [moves, thought] = await page.evaluate(() =>
      [".moves", ".thought p"].map((part) => document.querySelector(part).textContent),
    );
    const plies = moves.split(/\s+/).filter((word) => /^[a-hKQRBNO]/.test(word)).length;
    const [, number, dots] = thought.match(/ (\d+)(\.+|…)\s?/);
    assert.equal(2 * (number - 1) + (dots === "." ? 0 : 1), plies, `${moves} | ${thought}`);
  },
);

scenario("a setting of another preset's network picks that preset, as on the command line", async (user) => {
  const { visit, field, enter, see } = user;
  await visit("#start");
  await enter({ Learner: "supervised", blocks: "1" });
  await field("blocks").blur();
  await see(".command", "--preset resnet --blocks=1");
  assert.equal(await field("network").inputValue(), "resnet");
  await enter({ Preset: "default" });
  await see(".command", "--preset default --blocks=1");
});

scenario("learners that read files say where to put them", async ({ place, page, visit, click, enter, see, drawn }) => {
  await withoutRatings(page);
  for (const [learner, lack, settings, chart, write] of [
    [
      "supervised",
      "games",
      { channels: "16", batch: "64" },
      "top1",
      ["match", "greedy", "random", "--pairs=5", "--pgn=some.pgn"],
    ],
    [
      "nnue",
      "scored positions",
      { hidden: "16", batch: "64" },
      "loss",
      ["datagen", "--out=some.txt", "--positions=2000", "--nodes=10"],
    ],
  ]) {
    await visit("#start");
    await enter({ Learner: learner, Threads: "1", ...settings });
    await see(".notice", new RegExp(`The folder /\\S+/data holds no ${lack}`));
    assert.ok(await page.getByRole("button", { name: "Start training" }).isDisabled());
    mkdirSync(place.path("data"));
    place.chessrl(...write.map((word) => word.replace("some.", "data/some.")));
    await see(".command", "--data data/some.");
    await click("Start training");
    await see("h2", `${learner}-001: ${learner} on chess`);
    await drawn(`${chart} by step`);
    await see(".candidates li", /\d/);
    await page.request.post(new URL("/api/steer", page.url()).href, { data: { action: "stop" } }); // unless it has ended
    await see(".phase", /stopped|finished/);
    rmSync(place.path("data"), { recursive: true });
  }
});

scenario("a stop while games are being read is no failure", async ({ place, visit, click, enter, see }) => {
  mkdirSync(place.path("data"));
  // Reading these takes far longer than a click.
  const game = `${"Nf3 Nf6 Ng1 Ng8 ".repeat(100)}1-0\n\n[Event "?"]\n\n`;
  writeFileSync(place.path("data/long.pgn.gz"), Buffer.concat(Array(2000).fill(gzipSync(game.repeat(1000)))));
  await visit("#start");
  await enter({ Learner: "supervised", Threads: "1" });
  await click("Start training");
  await see("h2", "A new run: supervised on chess");
  await click("Stop");
  await see(".phase", "stopped");
  await see(".message", "nothing was written");
  assert.ok(!existsSync(place.path("runs")));
});

scenario("a long step shows what waits for it", async ({ page, visit, click, enter, see }) => {
  await withoutRatings(page);
  await visit("#start");
  await enter({ Threads: "1", Minutes: "0.06", nodes: "100000", games_per_step: "1000" });
  await click("Start training");
  await see("dl", /Steps0Time0:(?!00)/);
  await click("Pause");
  await see(".phase", "pausing");
  await click("Save");
  await see("dd", "after this step");
  await enter({ lr: "0.005" });
  await click("Apply lr");
  await see("[role=status]", "Waiting for the step to end");
  await see("dd", /^this step$/);
  await click("Stop");
  await see(".phase", "stopped");
  await see("#problem", "lr is unchanged");
});

scenario("each run has its own boards and charts, also under a name that is used again", async (user) => {
  const { place, page, visit, click, see, drawn, newTab } = user;
  await withoutRatings(page);
  await visit("#watch");
  const other = await newTab();
  async function start(values) {
    await other.visit("#start");
    await other.enter({ Name: "same", Threads: "1", ...values });
    await other.click("Start training");
    await other.see("h2", "same: ");
    await other.visit("#start");
  }

  await start({ Learner: "online-td" });
  await see("h2", "The game it is learning from");
  await see(".moves", /2\.\s/);
  await see(".candidates li", /\d/);
  assert.equal(await page.locator(".board").first().locator(".last").count(), 2);
  await drawn("divergence by step");
  await drawn("Elo by seconds");
  await click("Stop");
  await see(".phase", "stopped");
  await page.reload();
  await drawn("heuristic_weight by step");

  rmSync(place.path("runs/same"), { recursive: true });
  await see(".empty", "No run is under way");
  await start({ Game: "connect-four", Learner: "alphazero" });
  await see("h2", "same: alphazero on connect-four");
  assert.equal(await page.locator('.board[data-game="chess"], [aria-label^="heuristic_weight"]').count(), 0);
  await see("h2", "with its search's policy");
  const shares = await page.locator(".policy text").allTextContents();
  const total = shares.reduce((sum, share) => sum + Number.parseInt(share, 10), 0);
  assert.ok(shares.length === 5 && total > 70 && total < 103, String(shares));
  await drawn("policy_loss by step");
  await click("Stop");
  await see(".phase", "stopped");
});

scenario("a programmed network shows its result, and leads to Play", async (user) => {
  const { page, visit, click, follow, field, enter, see, text } = user;
  await visit("#start");
  await enter({ Game: "draughts", Learner: "programmed" });
  await click("Start training");
  await see("dt", "Elo above random play");
  await see("h2", "The saved model's view of the start");
  assert.doesNotMatch(await text("main"), /No data yet|Steps|Left/);
  await follow("Play it");
  await page.getByRole("button", { name: "c3 white man" }).waitFor();
  assert.equal(await field("Model").inputValue(), "/programmed-001");
});
