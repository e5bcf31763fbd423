// The page Compare.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { SMALL_TD, scenario } from "./scenario.mjs";

const rowOf = (page, name) => page.locator(".runs li").filter({ has: page.getByText(name, { exact: true }) });
const tickOf = (page, name) => rowOf(page, name).getByRole("checkbox");

scenario("runs of different learners from the terminal are ranked as their match ranks them", async (user) => {
  const { place, page, visit, click, field, enter, see, text, drawn } = user;
  // These two learners have different usual opponents.
  place.chessrl("train", "td", "--game", "draughts", "--steps", "6", "--out", "runs/td", "--no-rating");
  place.chessrl("train", "a2c", "--game", "draughts", "--steps", "30", "--out", "runs/a2c", "--no-rating");
  await visit("#compare");
  await tickOf(page, "td").check();
  await see(".meaning", "All runs of draughts are on this one scale");
  assert.equal(await field("Metric").inputValue(), "Elo");
  await drawn("Elo by seconds", 2);
  await see("tr:last-child td:nth-child(3)", /^2$/);
  assert.deepEqual(await page.locator("th[scope=row]").allTextContents(), ["td", "a2c"]);
  await click("Play a match between them");
  await see(".matches li", /^a2c against td: .* score \d\.\d%/);

  const colour = () =>
    page.locator(".legend button", { hasText: "td" }).evaluate((at) => at.style.getPropertyValue("--color"));
  const before = await colour();
  const canvas = page.locator("canvas").first();
  await canvas.hover({ position: { x: 600, y: 40 } });
  await see("[role=tooltip]", /^(td|a2c): \S+ \(\S+ to \S+\) at/);
  const withBoth = await canvas.evaluate((at) => at.toDataURL());
  await click("a2c");
  await drawn("Elo by seconds", 1);
  const withOneHidden = await canvas.evaluate((at) => at.toDataURL());
  await click("a2c");
  await tickOf(page, "a2c").uncheck();
  await drawn("Elo by seconds", 1);
  assert.ok(withOneHidden !== withBoth && withOneHidden === (await canvas.evaluate((at) => at.toDataURL())));
  assert.equal(await colour(), before);
  await tickOf(page, "a2c").check();

  await enter({ Metric: "draw_rate" });
  await see(".notice", "a2c (a2c) has no draw_rate.");
  await see(".meaning", "neither side won");
  await see("tr:last-child", "policy");
  await page.locator("table", { hasText: "so far" }).waitFor({ state: "detached" });
  const table = await text("table");
  await page.reload();
  await see("table", table);
  assert.ok((await tickOf(page, "td").isChecked()) && (await tickOf(page, "a2c").isChecked()));
  assert.equal(readFileSync(place.path("runs/td/ratings.csv"), "utf8").trim().split("\n").length, 2);
});

scenario("replay a game, download and export, and reuse a name", async (user) => {
  const { place, page, visit, click, follow, field, enter, see, drawn, downloaded } = user;
  await page.route("**/api/rate*", (route) => route.abort()); // it would only take time
  const odd = "<img src=x onerror=alert(1)> & #?";
  place.chessrl(...SMALL_TD, "--steps", "5", "--out", `runs/${odd}`);
  place.chessrl(...SMALL_TD, "--steps", "8", "--out", "runs/longer");
  appendFileSync(place.path("runs", odd, "games.pgn"), '[White "<i>A</i>"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n');
  await visit("#compare");
  await tickOf(page, odd).check();
  await enter({ Metric: "game_plies", Against: "step" });
  await drawn("game_plies by step", 13);

  await rowOf(page, odd).getByRole("button", { name: "Replay" }).click();
  await see(".moves", "No moves yet");
  assert.match(await field("Sample game").textContent(), /<i>A<\/i>/);
  await page.keyboard.press("ArrowRight");
  await see(".moves", /f3$/);
  await click("Last");
  await see(".moves", "Qh4# 0-1 (checkmate)");
  await page.keyboard.press("ArrowLeft");
  await see(".moves", /g4$/);
  assert.equal(await page.locator("img, i").count(), 0);
  await page.keyboard.press("Escape");

  for (const file of ["model.safetensors", "metrics.csv", "games.pgn"]) {
    const got = await downloaded(() => follow(file, rowOf(page, "longer")));
    assert.deepEqual(got, [`longer-${file}`, readFileSync(place.path("runs/longer", file))]);
  }
  place.chessrl("export", "runs/longer", "--format", "header", "--out", "net.hpp");
  const header = await downloaded(() => follow("Export as header", rowOf(page, "longer")));
  assert.deepEqual(header, ["longer.hpp", readFileSync(place.path("net.hpp"))]);
  await see(".runs small", "No export as bullet: ");

  rmSync(place.path("runs/longer"), { recursive: true });
  place.chessrl(...SMALL_TD, "--steps", "2", "--out", "runs/longer");
  await drawn("game_plies by step", 7);
});

scenario("every metric of the library's learners is explained", async ({ place, page, visit }) => {
  place.chessrl("match", "greedy", "random", "--pairs", "5", "--pgn", "some.pgn");
  place.chessrl("datagen", "--out", "some.txt", "--positions", "500", "--nodes", "10");
  await visit("#compare");
  const { learners } = await page.evaluate(async () => (await fetch("/api/catalog")).json());
  const glossary = readFileSync(new URL("../src/metrics.ts", import.meta.url), "utf8");
  for (const { name, data } of learners) {
    const files = data ? ["--data", data === "games" ? "some.pgn" : "some.txt"] : [];
    place.chessrl("train", name, ...files, "--steps", "0", "--out", name, "--no-rating");
    const columns = readFileSync(place.path(name, "metrics.csv"), "utf8").split("\n")[0].split(",").slice(6);
    assert.deepEqual(
      columns.filter((column) => !glossary.includes(`\n  ${column}: "`)),
      [],
      name,
    );
  }
});
