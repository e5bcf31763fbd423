// A test in which a user has the real server, in a fresh folder, and a page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { PATIENCE, Workplace } from "./support.mjs";

export const SMALL_TD = ["train", "td", "--hidden", "8", "--games-per-step", "4", "--nodes", "10", "--no-rating"];

let browser;

export function useBrowser(launched) {
  browser = launched;
  after(() => browser.close());
}

/** What a user does and sees on one page. */
function handsOn(page, address) {
  page.setDefaultTimeout(PATIENCE);
  const hands = {
    page,
    /** The document loads before the server's first answers, so this waits until the page is drawn. */
    async visit(hash) {
      await page.goto(address + hash);
      await page.locator(`nav a[href="${hash.split("?")[0]}"][aria-current="page"]`).waitFor();
    },
    click: (name) => page.getByRole("button", { name, exact: true }).click(),
    follow: (name, within = page) => within.getByRole("link", { name, exact: true }).click(),
    field: (name) => page.getByLabel(name, { exact: true }),
    see: (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor(),
    text: (selector) => page.locator(selector).first().textContent(),
    square: (name) => page.locator(`[data-square="${name}"]`),
    squares: (selector) => page.locator(selector).evaluateAll((all) => all.map((at) => at.dataset.square).sort()),
    /** Fills in fields and picks options, by their labels. */
    async enter(values) {
      for (const [name, value] of Object.entries(values)) {
        const isChoice = await hands.field(name).evaluate((input) => input.tagName === "SELECT");
        await (isChoice ? hands.field(name).selectOption(value) : hands.field(name).fill(value));
      }
    },
    async drawn(label, points) {
      const canvas = `canvas[aria-label="${label}"]`;
      await page.locator(canvas).scrollIntoViewIfNeeded();
      await page
        .locator(canvas + (points ? `[data-points="${points}"]` : '[data-points]:not([data-points="0"])'))
        .waitFor();
    },
    /** The name and the bytes of the file that an action downloads. */
    async downloaded(action) {
      const [download] = await Promise.all([page.waitForEvent("download"), action()]);
      return [download.suggestedFilename(), readFileSync(await download.path())];
    },
  };
  return hands;
}

export function scenario(name, work, options = {}) {
  test(name, async () => {
    const place = new Workplace();
    const context = await browser.newContext(options);
    const errors = [];
    try {
      const server = await place.serve();
      const newTab = async () => {
        const page = await context.newPage();
        page.on("pageerror", (error) => errors.push(error));
        return handsOn(page, server.address);
      };
      const restart = () => place.serve("chessrl-dashboard", ["--port", new URL(server.address).port]);
      await work({ place, server, newTab, restart, ...(await newTab()) });
      assert.deepEqual(errors, []);
    } finally {
      await context.close();
      await place.close();
    }
  });
}
