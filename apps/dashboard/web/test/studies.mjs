// Analysed games, generated positions and sweeps.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { SMALL_TD, scenario } from "./scenario.mjs";

scenario("a pasted game is analysed, with the better move on the board", async (user) => {
  const { page, visit, click, enter, see, drawn } = user;
  await visit("#play");
  await enter({ "PGN or PDN": "1. e4 e5 2. Ke3" });
  await click("Analyse it");
  await see("#problem", "line 1");
  await enter({ "PGN or PDN": '[White "A"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0' });
  await click("Analyse it");
  await drawn("White's expected result by ply", 8);
  await page.getByRole("button", { name: /Nf6\?\?/ }).click();
  await see("dialog [role=status]", /blunder 3…\sNf6\?\? Better was \w/);
  assert.equal(await page.locator("dialog .policy line").count(), 1);
});

scenario("generated positions train nnue, which goes on with the same file", async (user) => {
  const { place, page, visit, click, enter, follow, field, see } = user;
  await page.route("**/api/rate*", (route) => route.abort());
  await visit("#start");
  for (const file of ["other.txt", "mine.txt"]) {
    await enter({ File: file, Positions: "1500", "Nodes a move": "10" });
    await click("Generate");
    await see("[role=status]", `${file} has`);
  }
  await click("Generate");
  await see("#problem", "already has");
  await enter({ Learner: "nnue" });
  await enter({ "Files to learn from": "mine.txt", Name: "net", Minutes: "0.005", hidden: "8", batch: "64" });
  await click("Start training");
  await follow("Continue it");
  await see("small", "It learned from mine.txt");
  assert.equal(await field("Files to learn from").inputValue(), "mine.txt");
  assert.ok(existsSync(place.path("runs/net/model.safetensors")));
});

scenario("a sweep appears with its bands", async ({ place, visit, enter, see, drawn }) => {
  const flags = ["--game", "draughts", "--vary", "lr=0.001,0.01", "--seeds", "2", "--steps", "3", "--pairs", "2"];
  place.chessrl("sweep", ...SMALL_TD.slice(1, -1), ...flags, "--match-nodes", "10", "--out", "runs/rates");
  await visit("#compare");
  await see(".legend", "lr=0.01");
  await enter({ Compute: "nodes" });
  await drawn("Elo by nodes", 6);
});
