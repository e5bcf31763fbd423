// Starts the real server in a folder of its own, and a browser.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const bin = resolve(process.env.CHESSRL_BIN ?? fileURLToPath(new URL("../../../../build/bin", import.meta.url)));

export function launchBrowser() {
  const folders = process.env.PATH.split(":");
  const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!executablePath) {
    console.log("skipped: chromium is not installed; ./run peers installs it");
    process.exit(77);
  }
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Workplace {
  folder = mkdtempSync(join(tmpdir(), "chessrl-"));
  #processes = [];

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
