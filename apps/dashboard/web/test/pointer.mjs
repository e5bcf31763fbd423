// Dragging and promotion.

import assert from "node:assert/strict";
import { scenario } from "./scenario.mjs";

const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel);

/** With the mouse's own events, and a tremble at the end. */
async function drag(page, from, to) {
  const centreOf = async (square) => {
    const { x, y, width, height } = await square.boundingBox();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
  };
  // Both squares are measured after the only scroll.
  await page.locator(".board").scrollIntoViewIfNeeded();
  const [[x, y], start] = [await centreOf(to), await centreOf(from)];
  await page.mouse.move(...start);
  await page.mouse.down();
  await page.mouse.move(x, y, { steps: 3 });
  await page.mouse.move(x + 2, y + 2);
  await page.mouse.up();
}

scenario("drag pieces, and promote", async ({ page, visit, click, enter, see, square, squares }) => {
  await visit("#play");
  await see("[role=status]", "White to move");
  await drag(page, square("e2"), square("e5"));
  assert.deepEqual(await squares(".chosen, .cell:has(.dragged)"), []);
  await drag(page, square("e2"), square("e4"));
  await see(".moves", /^1\.\se4 \S+$/);

  await enter({ FEN: "8/5P1k/5K2/8/8/8/8/8 w - - 0 1" });
  await click("Set up");
  await see(".candidates li", "f8=R");
  await drag(page, square("f7"), square("f8"));
  assert.equal(await focused(page), "Promote to queen");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".promotion").count(), 0);
  assert.equal(await focused(page), "f8");

  for (const key of ["ArrowDown", "Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("button", { name: "Promote to rook" }).press("Enter");
  await see(".moves", "f8=R Kh6");
  assert.equal(await focused(page), "f8 white rook");

  await click("Take back");
  await see(".moves", "No moves yet");
  await square("f7").click();
  await drag(page, square("f8"), square("f8"));
  await click("Promote to knight");
  await see(".moves", "f8=N+");
});
