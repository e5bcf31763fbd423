// The uses of the page, in Chromium.

import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, Workplace } from "./support.mjs";

const browser = await launchBrowser();
after(() => browser.close());

const SMALL_TD = ["train", "td", "--hidden", "8", "--games-per-step", "4", "--nodes", "10", "--no-rating"];

function scenario(name, work, options = {}) {
  test(name, async () => {
    const place = new Workplace();
    const page = await browser.newPage(options);
    page.setDefaultTimeout(180_000); // the sanitizers slow a learner down many times
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    try {
      const server = await place.serve();
      const visit = (hash) => page.goto(server.address + hash);
      const click = (name) => page.getByRole("button", { name, exact: true }).click();
      const field = (name) => page.getByLabel(name, { exact: true });
      const see = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
      await work({ place, server, page, visit, click, field, see });
      assert.deepEqual(errors, []);
    } finally {
      await page.close();
      await place.close();
    }
  });
}

async function drawn(page, label) {
  await page.locator(`canvas[aria-label="${label}"]`).scrollIntoViewIfNeeded();
  await page.locator(`canvas[aria-label="${label}"][data-points]:not([data-points="0"])`).waitFor();
}

scenario("start and steer a run, whose command line repeats it", async ({ place, page, visit, click, field, see }) => {
  await visit("#watch");
  await see(".empty", "No run has been started");
  await page.getByRole("link", { name: "Start one" }).click();
  await field("Game").selectOption("draughts");
  await field("Name").fill("it's <b>mine");
  await field("Threads").fill("1");
  await field("hidden").fill("99999");
  await click("Start training");
  assert.match(await field("hidden").evaluate((input) => input.validationMessage), /4096/);
  await field("hidden").fill("8");
  await field("games_per_step").fill("4");
  assert.equal(
    await page.locator(".command").textContent(),
    "./run train td --game draughts --hidden=8 --games-per-step=4 --minutes 2 --threads 1 --out 'runs/it'\\''s <b>mine'",
  );
  await click("Start training");

  await see("h2", "it's <b>mine: td on draughts");
  await click("Pause");
  await see(".phase", "paused");
  await click("Save");
  await see("dd", /^step/);
  const steps = place.chessrl("inspect", "latest").recipe.steps;
  await field("lr").fill("0.005");
  await click("Apply lr");
  await see("button", "Applied");
  await click("Resume");
  await see(".phase", "running");
  await drawn(page, "loss by step");
  await click("Stop");
  await see(".phase", "stopped");

  const { recipe, sha256 } = place.chessrl("inspect", "latest");
  assert.deepEqual(recipe.changes, [`${steps}:lr=0.005`]);
  const flags = ["--game", "draughts", "--hidden=8", "--games-per-step=4", "--change", recipe.changes[0]];
  place.chessrl("train", "td", ...flags, "--steps", String(recipe.steps), "--out", "again", "--no-rating");
  assert.equal(place.chessrl("inspect", "again").sha256, sha256);
});

scenario(
  "watch each kind of learner, reload, and lose the server",
  async ({ place, server, page, visit, click, field, see }) => {
    mkdirSync(join(place.folder, "data"));
    place.chessrl("match", "greedy", "random", "--pairs", "5", "--pgn", "data/some.pgn");
    for (const [learner, chart, title] of [
      ["supervised", "top1 by step", "A slow game"],
      ["online-td", "divergence by step", "The game it is learning from"],
    ]) {
      await visit("#start");
      await field("Learner").selectOption(learner);
      await field("Threads").fill("1");
      if (learner === "supervised") await field("Games to learn from").selectOption("some.pgn");
      await click("Start training");
      await see("h2", `${learner}-001`);
      await see("h2", title);
      await see(".moves", /2\.\s/);
      await see(".candidates li", /\d/);
      assert.equal(await page.locator(".board").first().locator(".last").count(), 2);
      await drawn(page, chart);
      await drawn(page, "Elo by step");
      await click("Stop");
      await see(".phase", "stopped");
    }
    await page.reload();
    await drawn(page, "heuristic_weight by step");
    server.child.kill("SIGINT");
    await see("#offline", "Reconnecting");
    await server.ended;
    await place.serve("chessrl-dashboard", ["--port", new URL(server.address).port]);
    await see(".empty", "No run has been started");
    assert.ok(await page.locator("#offline").isHidden());
  },
);

scenario("compare runs, replay a game, and download", async ({ place, page, visit, click, field, see }) => {
  const odd = "<img src=x onerror=alert(1)> & #?";
  place.chessrl(...SMALL_TD, "--steps", "5", "--out", `runs/${odd}`);
  place.chessrl(...SMALL_TD, "--steps", "8", "--out", "runs/longer");
  appendFileSync(join(place.folder, "runs", odd, "games.pgn"), '[White "<i>A</i>"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n');
  await visit("#compare");
  const row = page.locator(".runs li").filter({ hasText: odd });
  await row.getByRole("checkbox").check();
  await field("Metric").selectOption("game_plies");
  await field("Against").selectOption("step");
  await page.locator('canvas[aria-label="game_plies by step"][data-points="13"]').waitFor();

  await row.getByRole("button", { name: "Replay" }).click();
  await see(".moves", "No moves yet");
  assert.match(await field("Sample game").textContent(), /<i>A<\/i>/);
  await click("Last");
  await see(".moves", "Qh4# 0-1 (checkmate)");
  await click("Back");
  await see(".moves", /g4$/);
  assert.equal(await page.locator("main img, main i").count(), 0);

  for (const name of ["model.safetensors", "metrics.csv", "games.pgn"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), row.getByRole("link", { name }).click()]);
    assert.deepEqual(readFileSync(await download.path()), readFileSync(join(place.folder, "runs", odd, name)));
  }
});

const square = (page, name) => page.locator(`[data-square="${name}"]`);

scenario("play chess by click, drag and keys", async ({ page, visit, click, field, see }) => {
  await visit("#play");
  await see("[role=status]", "White to move");
  await square(page, "g1").click();
  assert.deepEqual(await page.locator(".target").evaluateAll((all) => all.map((at) => at.dataset.square)), [
    "f3",
    "h3",
  ]);
  await square(page, "f3").click();
  await see(".moves", /^1\.\sNf3 \S+$/);
  await click("Take back");
  await see(".moves", "No moves yet");
  await square(page, "e2").dragTo(square(page, "e4"));
  await see(".moves", /^1\.\se4 \S+$/);
  await click("Flip");
  assert.equal(await page.locator(".cell").first().getAttribute("data-square"), "h1");
  await click("Flip");

  await field("FEN").fill("no position");
  await click("Set up");
  await see("#problem", "FEN");
  await field("FEN").fill("8/5P1k/5K2/8/8/8/8/8 w - - 0 1");
  await click("Set up");
  await see(".candidates li", "f8=R");
  await square(page, "f7").focus();
  for (const key of ["Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await click("Promote to rook");
  await see(".moves", "f8=R Kh6");
});

scenario(
  "play draughts by touch, on a phone",
  async ({ place, page, visit, click, field, see }) => {
    place.chessrl("train", "programmed", "--game", "draughts", "--out", "runs/circuit", "--no-rating");
    await visit("#play");
    await field("Model").selectOption({ label: "circuit" });
    await page.getByRole("button", { name: "c3 white man" }).waitFor();
    await field("FEN").fill("W:Wc3:Bd4,f6,d6,a7");
    await click("Set up");
    await page.getByRole("button", { name: "d4 black man" }).waitFor();
    for (const name of ["c3", "e5"]) await square(page, name).tap();
    assert.equal(await page.locator(".target").count(), 2);
    await square(page, "g7").tap();
    await see(".moves", "c3:g7");
    for (const hash of ["#play", "#start", "#compare"]) {
      await visit(hash);
      await page.locator(".card").first().waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    }
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" },
);

scenario("play Connect Four against an alphazero model", async ({ place, page, visit, field, see }) => {
  place.chessrl("train", "alphazero", "--game", "connect-four", "--steps", "1", "--out", "runs/discs", "--no-rating");
  await visit("#play");
  await field("Model").selectOption({ label: "discs" });
  await square(page, "g6").waitFor();
  await square(page, "h1").waitFor({ state: "detached" });
  assert.equal(await page.locator(".cell").count(), 42);
  await square(page, "d6").click();
  await see(".moves", /^1\.\s4 [1-7]$/);
});
