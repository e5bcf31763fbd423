// The page Play.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { SMALL_TD, scenario } from "./scenario.mjs";

const CIRCUIT = ["train", "programmed", "--game", "draughts", "--out", "runs/circuit", "--no-rating"];

scenario("a board of ten files takes moves", async ({ visit, enter, see, square, squares }) => {
  await visit("#play");
  await enter({ Model: "The bundled model (international)" });
  await square("j10").waitFor();
  await see("[role=status]", "White to move");
  await square("d4").click();
  assert.deepEqual(await squares(".target"), ["c5", "e5"]);
  await square("e5").click();
  await see(".moves", /^1\.\s32-28 \S+$/);
});

scenario(
  "a game outlasts a reload and another model, and can be copied and saved",
  async ({ place, page, visit, click, field, enter, see, text, square, squares, downloaded }) => {
    place.chessrl(...CIRCUIT);
    await visit("#play");
    await see("[role=status]", "White to move");
    await square("g1").click();
    assert.deepEqual(await squares(".target"), ["f3", "h3"]);
    await square("f3").click();
    await see(".moves", /^1\.\sNf3 \S+$/);
    const moves = await text(".moves");

    await page.reload();
    await see(".moves", moves);
    assert.deepEqual(await field("Model").locator("option").allTextContents(), [
      "The bundled model (chess)",
      "The bundled model (draughts)",
      "The bundled model (international)",
      "circuit (draughts)",
    ]);
    await field("Model").press("ArrowDown");
    await page.getByRole("button", { name: "c3 white man" }).waitFor();
    await field("Model").press("ArrowUp");
    await see(".moves", moves);

    await click("Copy FEN");
    const [name, record] = await downloaded(() => click("Save PGN"));
    assert.equal(name, "Human - The bundled model.pgn");
    writeFileSync(place.path("saved.pgn"), record);
    const { fen } = place.chessrl("position", "--moves", moves);
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), fen);
    assert.ok(record.toString().includes(moves.replace("\u00a0", " ")));
    assert.deepEqual(place.chessrl("games", "saved.pgn", "--summary"), { games: 1, skipped: 0 });

    await enter({ FEN: "no position" });
    await click("Set up");
    await see("#problem", "FEN");
    await click("Take back");
    await see(".moves", "No moves yet");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

scenario("a pasted position turns the board, and shows check and the best move first", async (user) => {
  const { page, visit, click, field, enter, see, text, squares } = user;
  // The list of models comes late, as from a busy server.
  await page.route("**/api/runs*", (route) => setTimeout(500).then(() => route.continue()), { times: 1 });
  await visit("#play");
  await enter({ FEN: "rnbqkbnr/ppp2ppp/8/1B1pp3/4P3/8/PPPP1PPP/RNBQK1NR b KQkq - 1 3" });
  await click("Set up");
  await see("[role=status]", "Black to move, in check");
  assert.equal(await field("You play").inputValue(), "Black");
  assert.equal(await page.locator(".cell").first().getAttribute("data-square"), "h1");
  assert.deepEqual(await squares(".check"), ["e8"]);

  await see(".thought", "worth to Black");
  const candidates = (await page.locator(".candidates li").allTextContents()).map((line) => line.split(" "));
  const values = candidates.map(([, value]) => Number(value.replace("−", "-")));
  assert.deepEqual(
    values,
    values.toSorted((a, b) => b - a),
  );
  assert.ok(values[0] > values[4]);
  assert.ok((await text(".thought p")).includes(`3…\u00a0${candidates[0][0]}`));
});

scenario("levels hold the model back, and a failed move can be tried again", async (user) => {
  const { page, visit, click, field, enter, see, square } = user;
  await visit("#play");
  const levels = Array.from({ length: 13 }, (_, i) => `Level ${400 + 200 * i}`);
  assert.deepEqual(await field("Strength").locator("option").allTextContents(), ["Full strength", ...levels]);
  await enter({ Strength: "400" });
  await page.route("**/api/move*", (route) => route.abort(), { times: 1 });
  await see("[role=status]", "White to move");
  for (const name of ["e2", "e4"]) await square(name).click();
  await see("[role=status]", "No answer");
  const [request] = await Promise.all([page.waitForRequest("**/api/move*"), click("Try again")]);
  assert.equal(request.postDataJSON().level, "400");
  await see(".moves", /^1\.\se4 \S+$/);

  await click("New game");
  await see(".moves", "No moves yet");
  const [next] = await Promise.all([page.waitForRequest("**/api/move*"), enter({ "You play": "Black" })]);
  assert.notEqual(next.postDataJSON().seed, request.postDataJSON().seed);
});

scenario(
  "the model that is named is the one that moves",
  async ({ place, page, visit, field, see, square, newTab }) => {
    place.chessrl(...SMALL_TD, "--steps", "1", "--out", "runs/old");
    await visit("#play?run=old");
    await see("[role=status]", "White to move");
    const other = await newTab();
    await other.visit("#start");
    await other.enter({ Name: "new", Threads: "1", hidden: "8", games_per_step: "4" });
    await other.click("Start training");
    await other.click("Pause");
    await field("Model").locator("option", { hasText: "new (chess, training)" }).waitFor({ state: "attached" });
    assert.equal(await field("Model").inputValue(), "/old");
    await square("e2").click();
    const [request] = await Promise.all([page.waitForRequest("**/api/move*"), square("e4").click()]);
    assert.equal(request.postDataJSON().run, "old");

    await see(".moves", /^1\.\se4 \S+$/);
    await field("Model").selectOption("/new"); // it has saved no model yet
    await field("You play").selectOption("Black");
    await see(".moves", /2\.\s\S+$/);
  },
);

scenario(
  "play draughts by touch, on a phone",
  async ({ place, page, visit, click, enter, see, square, squares }) => {
    place.chessrl(...CIRCUIT);
    await visit("#play?run=circuit");
    await page.getByRole("button", { name: "c3 white man" }).waitFor();
    await enter({ FEN: "W:Wc3,a1:Bd4,f6,d6,a7,h8:F20" });
    await click("Set up");
    await see("[role=status]", "White to move, and must capture");
    assert.deepEqual(await squares(".forced"), ["c3"]);
    for (const name of ["c3", "e5"]) await square(name).tap();
    assert.deepEqual(await squares(".target"), ["c7", "g7"]);
    assert.deepEqual(await squares(".taken"), ["d4"]);
    assert.equal(await square("e5").getAttribute("aria-label"), "e5 white man");
    await square("c7").tap();
    await see(".moves", /^20\.\sc3:c7 \S+$/);
    await see(".thought p", /for White 21\.\s/);

    for (const hash of ["#start", "#compare", "#play"]) {
      await visit(hash);
      await see("h2", { "#start": "Train", "#compare": "Side by side", "#play": "Opponent" }[hash]);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    }
    await page.setViewportSize({ width: 740, height: 360 });
    const { width, height } = await page.locator(".board").boundingBox();
    assert.ok(height > 250 && height < 320 && Math.abs(width - height) < 1, `${width} by ${height}`);
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" },
);

scenario("play Connect Four against an alphazero model", async ({ place, page, visit, see, square }) => {
  place.chessrl("train", "alphazero", "--game", "connect-four", "--steps", "1", "--out", "runs/discs", "--no-rating");
  await visit("#play?run=discs");
  await see(".thought", "The search's policy");
  assert.equal(await page.locator(".cell").count(), 42);
  await square("d6").click();
  await see(".moves", /^1\.\s4 [1-7]$/);
});

scenario("a user's own game gets a plain board", async ({ place, page, click, enter, follow, see, square }) => {
  const { address } = await place.serve("example_08_own_game", ["dashboard", "--port", "0"]);
  await page.goto(address);
  await enter({ Game: "breakthrough", Threads: "1", Minutes: "0.002", hidden: "8", games_per_step: "4" });
  await click("Start training");
  await see("dt", "Elo above random play");
  await follow("Play it");
  await see("[role=status]", "White to move");
  assert.equal(await page.locator(".cell").count(), 30);
  for (const name of ["b2", "c3"]) await square(name).click();
  await see(".moves", /^1\.\sb2c3 \S+$/);
});
