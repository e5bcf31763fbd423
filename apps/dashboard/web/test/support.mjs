// Starts the real server in a folder of its own, and a browser.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import playwright from "playwright-core";

const bin = resolve(process.env.CHESSRL_BIN ?? fileURLToPath(new URL("../../../../build/bin", import.meta.url)));

const program = readFileSync(join(bin, "chessrl"));
/** The milliseconds that a test waits for anything. The sanitizers slow a learner down many times. */
export const PATIENCE = program.includes("__asan_init") || program.includes("__tsan_init") ? 180_000 : 20_000;

/** The first of these programs that is installed. Without one, the tests are skipped. */
function findBrowser(...names) {
  const paths = names.flatMap((name) => process.env.PATH.split(":").map((folder) => join(folder, name)));
  if (paths.some(existsSync)) return paths.find(existsSync);
  console.log(`skipped: ${names[0]} is not installed; ./run peers installs it`);
  process.exit(77);
}

export function launchChromium() {
  return playwright.chromium.launch({
    executablePath: findBrowser("chromium"),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** Playwright's own `firefox` needs a patched build. An ordinary one is driven through WebDriver BiDi. */
export function launchFirefox() {
  return playwright._bidiFirefox.launch({ executablePath: findBrowser("firefox-esr", "firefox") });
}

export class Workplace {
  folder = mkdtempSync(join(tmpdir(), "chessrl-"));
  #processes = [];

  path(...parts) {
    return join(this.folder, ...parts);
  }

  /** A command's JSON result. */
  chessrl(...words) {
    const options = { cwd: this.folder, stdio: ["ignore", "pipe", "ignore"] };
    return JSON.parse(execFileSync(join(bin, "chessrl"), [...words, "--json"], options));
  }

  /** Runs a program until it prints the dashboard's address. */
  async serve(program = "chessrl-dashboard", words = ["--port", "0"]) {
    const child = spawn(join(bin, program), words, { cwd: this.folder });
    const server = { child, output: "", ended: once(child, "close") };
    this.#processes.push(server);
    server.address = await new Promise((found, failed) => {
      child.on("close", () => failed(new Error(server.output)));
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (text) => {
          server.output += text;
          const printed = server.output.match(/Dashboard: (\S+)\n/);
          if (printed) found(printed[1]);
        });
      }
    });
    return server;
  }

  async close() {
    for (const { child, ended } of this.#processes) {
      child.kill("SIGKILL");
      await ended;
    }
    rmSync(this.folder, { recursive: true });
  }
}
