// The dashboard's targets. `./run bench dashboard` runs this.

import { createWriteStream, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { launchChromium, Workplace } from "./support.mjs";

const ROUNDS = 3;
const TRAIN = [
  "train",
  "td",
  "--threads",
  "2",
  "--steps",
  process.argv[2] ?? "140",
  "--out",
  "runs/a",
  "--force",
  "--no-rating",
];
const browser = await launchChromium();
const place = new Workplace();

/** The seconds of a run with the dashboard. `attend` returns what to do when it has ended. */
async function watched(attend) {
  const server = await place.serve("chessrl", [...TRAIN, "--dashboard", "--port", "0", "--json"]);
  const leave = await attend(server.address);
  await server.ended;
  await leave();
  return JSON.parse(server.output.match(/^\{.*/m)[0]).seconds;
}

async function onePage(address) {
  await page.goto(address);
  return () => page.goto("about:blank");
}

/** Of 50 listeners, a third never read and a third drop after a second. */
let longestGap = 0;
function crowd(address) {
  const { hostname, port, host } = new URL(address);
  const sockets = Array.from({ length: 50 }, (_, i) => {
    const socket = connect(port, hostname).on("error", () => {});
    socket.write(`GET /api/events HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
    if (i % 3 === 1) setTimeout(() => socket.destroy(), 1000);
    let last;
    if (i % 3 === 2) {
      socket.on("data", () => {
        longestGap = Math.max(longestGap, performance.now() - (last ?? performance.now()));
        last = performance.now();
      });
    }
    return socket;
  });
  return () => sockets.map((socket) => socket.destroy());
}

const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
const hashes = new Set();
const ratios = { "a page open": [], "50 clients": [] };
for (let round = 0; round < ROUNDS; ++round) {
  const alone = place.chessrl(...TRAIN).seconds;
  hashes.add(place.chessrl("inspect", "runs/a").sha256);
  for (const [name, attend] of Object.entries({ "a page open": onePage, "50 clients": crowd })) {
    ratios[name].push(alone / (await watched(attend)));
    hashes.add(place.chessrl("inspect", "runs/a").sha256);
  }
}
for (const [name, all] of Object.entries(ratios)) {
  const [low, median, high] = all.sort((a, b) => a - b).map((ratio) => `${(100 * ratio).toFixed(0)}%`);
  console.log(`Training speed with ${name}: ${median} (${low} to ${high}); target 95%`);
}
console.log(`Distinct models: ${hashes.size}. Longest wait of a reading client: ${longestGap.toFixed(0)} ms, of 250`);

const rows = createWriteStream(join(place.folder, "runs/a/metrics.csv"));
rows.write("step,seconds,games,positions,loss,draw_rate,game_plies,move_nodes,lr,replay\n");
for (let n = 1; n <= 1e6; ++n)
  rows.write(`${n},${n / 8},${64 * n},${6e3 * n},${(n ** -0.1).toFixed(6)},0.1,99.5,310.25,0.002,${n}\n`);
await finished(rows.end());
const server = await place.serve();
const start = performance.now();
const since = () => `${((performance.now() - start) / 1000).toFixed(2)} s`;
const whole = page.waitForResponse(
  async (answer) => answer.url().includes("history") && (await answer.json()).complete,
);
await page.addInitScript(() => localStorage.setItem("compare", '{"metric": "loss"}'));
await page.goto(`${server.address}#compare`);
await page.locator('canvas[data-points]:not([data-points="0"])').waitFor();
console.log(`A million rows: the first chart after ${since()}; target 1 s`);
await whole;
const peak = readFileSync(`/proc/${server.child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1];
console.log(`All of them after ${since()}, with ${(peak / 1024).toFixed(0)} MB in the server at most`);
await browser.close();
await place.close();
