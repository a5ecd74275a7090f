import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./studio";

test("edits survive a reload, and never overwrite the disk unseen", async ({ studio, page }) => {
  studio.write("notes.txt", "\ufefffirst\r\nsecond\r\n");
  await studio.open("notes.txt");
  const text = studio.view.getByRole("textbox", { name: "Text" });
  await text.click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("third\n");
  await page.reload();
  await expect(text).toContainText("third");
  await studio.save();
  expect(studio.read("notes.txt")).toBe("\ufefffirst\r\nsecond\r\nthird\r\n");

  studio.write("notes.txt", "theirs\n");
  await expect(text).toHaveText("theirs");
  await text.click();
  await page.keyboard.type("mine");
  studio.write("notes.txt", "theirs again\n");
  await page.keyboard.press("Control+s");
  await expect(studio.view.getByRole("alert")).toContainText("changed on disk");
  await studio.screenshot("conflict");
  expect(studio.read("notes.txt")).toBe("theirs again\n");
  await page.getByRole("button", { name: "Load the disk's version" }).click();
  await expect(text).toHaveText("theirs again");
  await page.getByRole("button", { name: "Undo" }).click();
  await studio.save();
  expect(studio.read("notes.txt")).toBe("theirs\nmine");
});

test("files are added, renamed and deleted without loss", async ({ studio, page }) => {
  const large = "0123456789".repeat(700_000);
  studio.write("data.bin", "old");
  await studio.open("data.bin");
  const file = { name: "data.bin", mimeType: "text/plain", buffer: Buffer.from(large) };
  const chooser = page.waitForEvent("filechooser");
  await studio.open("New");
  await page.getByRole("menuitem", { name: "Add a file" }).click();
  await (await chooser).setFiles(file);
  await page.getByRole("button", { name: "Close data-2.bin" }).click();
  expect(studio.read("data-2.bin") === large && studio.read("data.bin")).toBe("old");

  await studio.chooseFor("data.bin", "Rename");
  await studio.giveName("data-2.bin");
  await expect(page.getByRole("dialog")).toContainText("already is a file");
  await page.getByRole("dialog").getByLabel("Name").fill("kept.bin");
  await page.keyboard.press("Enter");
  await studio.chooseFor("kept.bin", "Delete");
  await page.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(existsSync(join(studio.folder, "kept.bin"))).toBe(false);
  expect(studio.read(".trash/1/kept.bin")).toBe("old");
});

test("a project's page runs apart from the studio", async ({ studio }) => {
  const script = `try { parent.location.search; } catch { document.write("kept apart"); }`;
  studio.write("report.html", `<p>Report</p><script>${script}</script>`);
  await studio.open("report.html");
  await expect(studio.view.frameLocator("iframe").locator("body")).toContainText("kept apart");
});
