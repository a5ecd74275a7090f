/** A real studio on an empty folder, open in the page. An error in the page fails the test. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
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
    return fs.readFileSync(join(this.folder, path), "utf8");
  }

  /** The log of a saved run. */
  events(run: string) {
    const lines = this.read(`${run}/events.jsonl`).trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  }

  /** For a file that is about to be written. It is empty until then, since a throw ends a poll. */
  expectFile(path: string) {
    return expect.poll(() => (fs.existsSync(join(this.folder, path)) ? this.read(path) : ""));
  }

  /** In one step, since the page would take half a scenario for plain text. */
  write(path: string, content: string | Buffer) {
    const [staged, place] = [join(this.folder, ".staged"), join(this.folder, path)];
    fs.mkdirSync(dirname(place), { recursive: true });
    fs.writeFileSync(staged, content);
    fs.renameSync(staged, place);
  }

  copyExample(name: string) {
    const example = join(repository, "examples", name);
    for (const entry of fs.readdirSync(example, { recursive: true, withFileTypes: true })) {
      const file = join(entry.parentPath, entry.name);
      if (entry.isFile()) this.write(relative(example, file), fs.readFileSync(file));
    }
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

  /** Chooses from the menu of a name in the list of files. */
  async chooseFor(name: string, item: string) {
    const files = this.page.getByRole("navigation", { name: "Files" });
    await files.getByRole("button", { name, exact: true }).click({ button: "right" });
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  /** Types into the dialog that asks for a name. */
  async giveName(name: string) {
    await expect(this.page.getByRole("dialog").getByLabel("Name")).toBeFocused();
    await this.page.keyboard.type(`${name}\n`);
  }

  async create(kind: "behavior" | "scenario", name: string) {
    await this.open("New");
    await this.page.getByRole("menuitem", { name: `New ${kind}` }).click();
    await this.giveName(name);
    await expect(this.page.getByRole("tab", { name, selected: true })).toBeVisible();
    await expect(this.page.getByRole("dialog")).toBeHidden();
  }

  /** It is disabled once the disk has the text. */
  get saveButton() {
    return this.page.getByRole("banner").getByRole("button", { name: "Save", exact: true });
  }

  async save() {
    await this.saveButton.click();
    await expect(this.saveButton).toBeDisabled();
  }

  /** Keeps a picture of the page, if `SCREENSHOTS` names a folder for them. */
  async screenshot(name: string) {
    const folder = process.env.SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }
}

export const test = base.extend<{ studio: Studio }>({
  studio: async ({ page }, use) => {
    const folder = fs.mkdtempSync(join(tmpdir(), "studio-"));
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
      fs.rmSync(folder, { recursive: true });
    }
    expect(faults).toEqual([]);
    expect(log).not.toContain("panicked");
  },
});

export { expect };
