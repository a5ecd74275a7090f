import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { button, finishRecording, hold, panel } from "./steps/runs";
import { expect, test } from "./studio";

test("a drive is not lost by a reload, by closing its tab, or by a new name", async ({
  studio,
  page,
}) => {
  const { view } = studio;
  const dialog = page.getByRole("dialog");
  await button(studio, "Drive a follower").click();
  await expect(panel(studio, "Driving")).toContainText("Follower");
  await hold(studio, ["s"], 3);
  await page.reload();
  await expect(panel(studio, "Driving")).toContainText("Recording Follower");
  await page.getByRole("button", { name: "Close Run: follow-me.toml" }).click();
  await expect(dialog).toContainText("will be lost");
  await studio.screenshot("closing");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await finishRecording(studio, "away.csv");
  // Nobody follows anybody here, so only having been driven makes it the subject.
  await expect(view.getByLabel("Subject")).toHaveValue("Follower");
  await page.getByRole("button", { name: "Close Run: follow-me.toml" }).click();
  await expect(page.getByRole("tab", { name: "Run:" })).toBeHidden();

  const marks = JSON.stringify({ marks: 1, from: 1, stretches: [] });
  studio.write("away.csv.marks.json", marks);
  await view.getByRole("region", { name: "Timeline" }).dragTo(button(studio, "Learn"));
  await expect(page.getByText("was changed on disk")).toBeVisible();

  const events = "\n";
  studio.write("away.events.jsonl", events);
  await studio.chooseFor("away.csv", "Rename");
  await studio.giveName("south.csv");
  await expect(dialog).toBeHidden();
  expect([studio.read("south.csv.marks.json"), studio.read("south.events.jsonl")]).toEqual([
    marks,
    events,
  ]);
  await studio.chooseFor("south.csv", "Delete");
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(dialog).toBeHidden();
  expect(existsSync(join(studio.folder, "south.events.jsonl"))).toBe(false);
});

test("an experiment and its results are renamed together", async ({ studio, page }) => {
  studio.write("old.toml", "experiment = 1\n");
  studio.write("old/best.drill", "drill 1 tree mine { wait }");
  await studio.chooseFor("old", "Rename");
  await studio.giveName("new");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(studio.read("new.toml")).toBe("experiment = 1\n");
  expect(studio.read("new/best.drill")).toContain("mine");
});

test("the marks that release 0.1 stored are shown", async ({ studio }) => {
  const stored = join(import.meta.dirname, "../../../drillmaster/tests/stored/0.1");
  for (const name of ["live.csv.marks.json", "live.csv"])
    studio.write(name, readFileSync(join(stored, name)));
  await studio.open("live.csv");
  const timeline = studio.view.getByRole("region", { name: "Timeline" });
  await expect(timeline.getByRole("button")).toContainText(["marching", "left out"]);
});
