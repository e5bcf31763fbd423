// The page keeps what the user has done, and shows only what is true.

import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { SMALL_TD, scenario } from "./scenario.mjs";

const options = (select) => select.locator("option").allTextContents();

scenario("Start keeps its choices, shows resolved settings, and offers what can work", async (user) => {
  const { place, page, visit, enter, field, see } = user;
  place.chessrl(...SMALL_TD, "--steps", "1", "--out", "runs/old");
  place.chessrl("train", "programmed", "--out", "runs/circuit", "--no-rating");
  await visit("#start");
  await enter({ "Start from": "/old", Name: "mine" });
  await page.waitForFunction(() => document.querySelector('[title="hidden"] input').value === "8");
  await page.reload();
  await see(".command", "--init runs/old");
  assert.equal(await field("Name").inputValue(), "mine");
  assert.deepEqual(await options(field("Run")), ["A new run", "Continue old (td on chess)"]);

  await enter({ Learner: "a2c" });
  await see(".notice", "It cannot start from old");
  await field("Start from").locator("option", { hasText: "bundled" }).waitFor({ state: "detached" });
  assert.ok(await page.getByRole("button", { name: "Start training" }).isDisabled());
  await enter({ "Start from": "", Game: "connect-four", Name: "  " });
  assert.ok(!(await options(field("Learner"))).includes("programmed"));
  assert.equal(await field("chess960").count(), 0);
  assert.equal(await field("Name").evaluate((input) => input.checkValidity()), false);

  await enter({ Run: "old" });
  renameSync(place.path("runs/old"), place.path("old"));
  await see(".notice", "old cannot be continued");
});

scenario("a run in a terminal is marked, and a bad model stops no match", async (user) => {
  const { place, page, visit, click, see } = user;
  await page.route("**/api/rate*", () => {}); // it would only take time
  for (const name of ["a", "b", "c"])
    place.chessrl("train", "a2c", "--game", "connect-four", "--steps", "0", "--out", `runs/${name}`, "--no-rating");
  await place.serve("chessrl", [
    ...SMALL_TD,
    "--game",
    "connect-four",
    "--threads",
    "1",
    "--out",
    "runs/live",
    "--dashboard",
    "--port",
    "0",
  ]);
  await visit("#compare");
  await see(".runs li", "training now");
  assert.equal(await page.locator(".runs li", { hasText: "live" }).getByText("Continue").count(), 0);

  await page.route("**/api/rate*", (route) => route.fulfill({ json: { complete: true, rating: null } }));
  await page.route("**/api/rank*", (route) => route.abort());
  writeFileSync(place.path("runs/b/model.safetensors"), "damaged");
  await page.reload();
  await see(".runs li", "a2c");
  for (const box of await page.locator(".runs li", { hasText: "a2c" }).getByRole("checkbox").all()) await box.check();
  await see("tr", /^b.*safetensors/);
  await click("Play a match between them");
  await see(".matches li", /^c against a: \+/);
  await visit("#play");
  await visit("#compare");
  await see(".matches li", /^c against a: \+/);
});

scenario("Play loses no game to a click, a tab or a moved folder", async (user) => {
  const { place, page, visit, click, enter, field, see, square, squares, newTab } = user;
  place.chessrl(...SMALL_TD, "--game", "connect-four", "--steps", "0", "--out", "runs/discs");
  const other = await newTab();
  await other.visit("#play");
  await other.see("[role=status]", "White to move");

  await visit("#play?run=discs");
  await enter({ "You play": "Both sides" });
  await see(".thought", "for");
  await square("a1").dblclick({ delay: 100 });
  for (const [ply, name] of ["a1", "b1", "b1", "c1", "c1", "d1"].entries()) {
    await page.waitForFunction((count) => document.querySelectorAll(".piece").length === count, ply + 1);
    await square(name).click();
  }
  await see(".moves", /^1\.\s1 1 2\.\s2 2 3\.\s3 3 4\.\s4 1-0/);
  assert.deepEqual(await squares(".winning"), ["a1", "b1", "c1", "d1"]);
  await enter({ FEN: " " });
  assert.equal(await field("FEN").evaluate((input) => input.checkValidity()), false);
  await click("New game");
  await see(".moves", "No moves yet");
  await click("Back to the last game");
  await see(".moves", "1-0");

  await other.enter({ "You play": "Both sides" });
  const third = await newTab();
  await third.visit("#play?run=discs");
  await third.see(".moves", "1-0");
  await page.bringToFront();
  renameSync(place.path("runs/discs"), place.path("discs"));
  await see("#problem", "discs is no longer among the runs");
});

scenario(
  "a phone shows the Elo, the whole replayed board, and one dialog",
  async ({ place, page, visit, see }) => {
    place.chessrl(...SMALL_TD, "--steps", "1", "--out", `runs/${"long".repeat(20)}`);
    await visit("#compare");
    await see("td", /\d/);
    const elo = await page.locator("td").first().boundingBox();
    assert.ok(elo.x + elo.width < 360, `the Elo ends at ${elo.x + elo.width}`);
    await page.setViewportSize({ width: 740, height: 360 });
    await page.getByRole("button", { name: "Replay" }).evaluate((button) => [button.click(), button.click()]);
    await see("dialog .moves", "No moves yet");
    const [board, dialog] = await Promise.all(
      ["dialog .board", "dialog"].map((part) => page.locator(part).boundingBox()),
    );
    assert.ok(board.y >= dialog.y && board.y + board.height <= dialog.y + dialog.height);
  },
  { viewport: { width: 360, height: 740 } },
);

scenario("the arrow keys move through a promotion's choices", async ({ page, visit, click, enter, see, square }) => {
  await visit("#play");
  await enter({ FEN: "8/P6k/8/8/8/8/8/K7 w - - 0 1" });
  await click("Set up");
  await page.getByRole("button", { name: "a7 white pawn" }).waitFor();
  for (const name of ["a7", "a8"]) await square(name).click();
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await see(".moves", /a8=[RBN]/);
});
