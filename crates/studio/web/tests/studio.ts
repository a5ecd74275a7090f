/** A real studio on an empty folder, open in the page. An error in the page fails the test. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect, type Page } from "@playwright/test";

const repository = resolve(import.meta.dirname, "../../../..");
export const program = process.env.DRILLMASTER ?? join(repository, "target/debug/drillmaster");

export class Studio {
  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {}

  read(path: string) {
    return readFileSync(join(this.folder, path), "utf8");
  }

  write(path: string, text: string) {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), text);
  }

  copyExample(name: string) {
    cpSync(join(repository, "examples", name), this.folder, { recursive: true });
  }

  /** The tab in front. */
  get view() {
    return this.page.getByRole("tabpanel");
  }

  /** Clicks a name in the list of files. */
  async open(name: string) {
    const files = this.page.getByRole("navigation", { name: "Files" });
    await files.getByRole("button", { name, exact: true }).click();
  }

  async create(kind: "behavior" | "scenario", name: string) {
    await this.open("New");
    await this.page.getByRole("menuitem", { name: `New ${kind}` }).click();
    await this.page.getByRole("dialog").getByLabel("Name").fill(name);
    await this.page.keyboard.press("Enter");
    await expect(this.page.getByRole("tab", { name, selected: true })).toBeVisible();
  }

  async save() {
    const button = this.page.getByRole("banner").getByRole("button", { name: "Save", exact: true });
    await button.click();
    await expect(button).toBeDisabled();
  }

  /** Keeps a picture of the page, if `SCREENSHOTS` names a folder for them. */
  async screenshot(name: string) {
    const folder = process.env.SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }
}

export const test = base.extend<{ studio: Studio }>({
  studio: async ({ page }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "studio-"));
    const server = spawn(program, ["studio", folder, "--listen", "127.0.0.1:0"]);
    let log = "";
    server.stderr.on("data", (text) => {
      log += text;
    });
    const ended = once(server, "close");
    const faults: string[] = [];
    try {
      const [url] = await Promise.race([
        once(createInterface(server.stdout), "line"),
        ended.then(() => Promise.reject(new Error(log))),
      ]);
      page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
      page.on("dialog", (dialog) => {
        faults.push(`a script opened a dialog: ${dialog.message()}`);
        void dialog.dismiss();
      });
      page.on("request", (request) => {
        const address = request.url();
        if (/^(http|ws)/.test(address) && !address.startsWith(new URL(url).origin))
          faults.push(`the page asked for ${address}`);
      });
      await page.goto(url);
      await use(new Studio(page, folder));
    } finally {
      server.kill("SIGKILL");
      await ended;
      rmSync(folder, { recursive: true });
    }
    expect(faults).toEqual([]);
    expect(log).not.toContain("panicked");
  },
});

export { expect };
