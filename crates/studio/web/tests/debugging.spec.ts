import { execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import {
  button,
  inspector,
  panel,
  pause,
  play,
  scrubTo,
  selectEntity,
  startRun,
  submit,
  timeShown,
  waitUntil,
} from "./steps/runs";
import { expect, program, type Studio, test } from "./studio";

async function runExample(studio: Studio, example: string, scenario: string) {
  studio.copyExample(example);
  await studio.open(scenario);
  await startRun(studio);
}

async function stopWhen(studio: Studio, condition: string) {
  await button(studio, "Stop when…").click();
  await studio.page.getByRole("dialog").getByLabel("Condition").fill(condition);
  await submit(studio, "Add breakpoint");
}

test("a rescuer is stopped in a firefight, changed, and found again after a reload", async ({
  studio,
  page,
}) => {
  await runExample(studio, "rescue", "rescue.toml");
  await studio.view.getByLabel("Behavior shown").selectOption({ label: "Firefight" });
  await studio.view
    .getByRole("treeitem", { name: "State engage", exact: true })
    .click({ position: { x: 30, y: 11 } });
  const breakpoints = panel(studio, "Breakpoints");
  const condition = breakpoints.getByLabel("Condition at state engage");
  await condition.fill("magazine < 3 m");
  await condition.press("Enter");
  await expect(breakpoints.getByRole("alert")).toContainText("length");
  await condition.fill("team == rescuers and magazine < 28");
  await condition.press("Enter");
  await expect(breakpoints.getByRole("alert")).toBeHidden();
  await play(studio, "30×");
  await expect(breakpoints).toContainText(/Stopped here for (Adams|Baker|Clark)/);
  await expect(panel(studio, "Doing")).toContainText(/Firefight.*engage/);
  await studio.screenshot("debug-rescue");

  const foe = panel(studio, "Variables").getByLabel("foe", { exact: true });
  await foe.selectOption("Warden");
  await expect(foe).toHaveValue("Warden");
  const time = await timeShown(studio);
  await page.reload();
  await expect(foe).toHaveValue("Warden");
  expect(await timeShown(studio)).toBe(time);

  await button(studio, "Give orders…").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Behavior or mission").selectOption("CombatPatrol");
  await dialog.getByRole("combobox", { name: "path" }).selectOption("way_out");
  await studio.screenshot("debug-orders");
  await submit(studio, "Give orders");
  await expect(panel(studio, "Variables").getByLabel("path")).toHaveValue("way_out");

  await button(studio, "Text").click();
  await studio.view.getByLabel("Text of soldier.drill").click();
  await page.keyboard.type("}}");
  await expect(studio.view.getByRole("alert")).toContainText("The last working behavior goes on");
  await studio.screenshot("debug-text");
  await page.keyboard.press("Control+z");
  await expect(studio.view.getByRole("alert")).toBeHidden();
});

test("the sentry shows its scores and takes a new value for its gauge", async ({ studio }) => {
  await runExample(studio, "sentry", "post.toml");
  await stopWhen(studio, "attacking");
  await play(studio, "30×");
  await expect(panel(studio, "Breakpoints")).toContainText("Stopped here for guard");
  await expect(panel(studio, "Utility scores")).toContainText("chosen");
  await studio.screenshot("debug-sentry");
  const alertness = panel(studio, "Variables").getByLabel("alertness");
  await alertness.fill("1/4");
  await alertness.press("Enter");
  await expect(alertness).toHaveValue("0.25");
});

test("a leader on the hill shows its plan, also in an exercise", async ({ studio, page }) => {
  await runExample(studio, "hill", "hill.toml");
  await selectEntity(studio, "A1");
  await stopWhen(studio, "present_order > 1");
  await play(studio, "Fastest");
  await expect(panel(studio, "Breakpoints")).toContainText("Stopped here for A1");
  await page.keyboard.press(".");
  await expect(panel(studio, "Plan")).toContainText("running");
  await studio.screenshot("debug-hill");

  const listener = createSocket("udp4").bind(0, "127.0.0.1").unref();
  await once(listener, "listening");
  const heard = once(listener, "message");
  await button(studio, "Join exercise").click();
  await page.getByRole("dialog").getByLabel("Send to").fill(`127.0.0.1:${listener.address().port}`);
  await studio.screenshot("debug-join");
  await submit(studio, "Join");
  await heard;
  await expect(studio.view.getByText("In the exercise at")).toBeVisible();
  await waitUntil(studio, 2);
  await pause(studio);
  await expect(button(studio, "Go to the present")).toBeVisible();
  await expect(inspector(studio)).toContainText("cross");
  await button(studio, "Log").click();
  await studio.screenshot("debug-exercise");
  await button(studio, "Leave exercise").click();
  await expect(studio.view.getByText("Left the exercise at")).toBeVisible();
  listener.close();
});

test("a past run whose scenario has changed is reviewed from its log", async ({ studio }) => {
  studio.copyExample("hill");
  execFileSync(program, ["run", "hill.toml", "--out", "old", "--until", "60"], {
    cwd: studio.folder,
  });
  studio.write("hill.toml", studio.read("hill.toml").replace("[-100, -10]", "[-90, -10]"));
  // The list of files may have seen the folder while it was half written.
  await studio.page.reload();
  await studio.open("old");
  await expect(studio.view.getByText("but no variables or perception")).toBeVisible();
  await selectEntity(studio, "A1");
  await scrubTo(studio, 40);
  await expect(panel(studio, "Plan")).toContainText("approach");
  await expect(studio.view.getByRole("table", { name: "Log" })).toContainText("move tactically");
});
