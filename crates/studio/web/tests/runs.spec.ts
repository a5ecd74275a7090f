import { drawCombatPatrol } from "./steps/behaviors";
import {
  button,
  driveFollower,
  finishRecording,
  hold,
  inspector,
  panel,
  pause,
  play,
  scrubTo,
  selectEntity,
  startRecording,
  startRun,
  submit,
  timeShown,
  trackOf,
  waitUntil,
} from "./steps/runs";
import {
  assignBehavior,
  buildTwoPhaseMission,
  clickAt,
  drawRoute,
  pixelOf,
  placeEntity,
} from "./steps/scenario";
import { expect, test } from "./studio";

test("a drawn patrol stops at a breakpoint, and responds to a changed threshold", async ({
  studio,
  page,
}) => {
  const editor = await drawCombatPatrol(studio);
  await studio.create("scenario", "field");
  await drawRoute(studio, "beat", [
    [-100, 0],
    [100, 0],
  ]);
  await placeEntity(studio, "Intruder", [20, 20], "red");
  await placeEntity(studio, "Guard", [-100, -10]);
  await assignBehavior(studio, "patrol.drill");
  await startRun(studio);
  await selectEntity(studio, "Guard");

  await studio.view
    .getByRole("treeitem", { name: "State fight", exact: true })
    .click({ position: { x: 30, y: 11 } });
  await expect(panel(studio, "Breakpoints")).toContainText("state fight");
  await play(studio, "30×");
  await expect(panel(studio, "Breakpoints")).toContainText("Stopped here for Guard");
  await expect(panel(studio, "Doing")).toContainText(/patrol\s*suspended.*fight/);
  await expect(panel(studio, "Perceives")).toContainText(/Intruder\s*enemy, now\s*(39|40) m/);
  await studio.screenshot("run-breakpoint");

  // Back to where the intruder is some 80 m off, and the guard walks on.
  const contact = await timeShown(studio);
  await scrubTo(studio, contact - 30);
  await expect(panel(studio, "Doing")).not.toContainText("fight");
  const before = await timeShown(studio);
  await button(studio, "Edit behavior").click();
  await editor.select(/^Interrupt|^Transition 2/);
  await editor.enter("range", "100");
  await page.getByRole("tab", { name: "Run: field.toml" }).click();
  await expect(studio.view.getByRole("treeitem", { name: /100 m/ })).toBeVisible();
  await button(studio, "Play").click();
  await expect(panel(studio, "Breakpoints")).toContainText("Stopped here for Guard");
  await expect(inspector(studio)).toContainText("kneeling");
  expect(await timeShown(studio)).toBeLessThanOrEqual(before + 1);
  expect(studio.read("patrol.drill")).toContain("40 m");
});

test("an entity is taken over and handed back in a mission, which is reviewed in 2D and 3D", async ({
  studio,
  page,
}) => {
  await buildTwoPhaseMission(studio);
  await startRun(studio);
  await play(studio, "5×");
  await expect(panel(studio, "Plan")).toContainText("move");
  await button(studio, "Take control").click();
  await expect(panel(studio, "Driving")).toBeVisible();
  const taken = await timeShown(studio);
  await hold(studio, ["a", "Shift"], 10);
  await studio.screenshot("run-taken-over");
  await panel(studio, "Driving").getByRole("button", { name: "Hand back" }).click();
  await button(studio, "Log").click();
  await studio.view.getByLabel("Speed").selectOption({ label: "30×" });
  const log = studio.view.getByRole("table", { name: "Log" });
  await expect(log.getByText("reported task done")).toHaveCount(2);
  await pause(studio);
  await button(studio, "Save run").click();
  await submit(studio, "Save run");

  const track = trackOf(studio, "runs/mission/tracks.csv", "Alpha1");
  expect(Math.min(...track.map((row) => Number(row.x)))).toBeLessThan(-15);
  expect(Number(track.at(-1)?.x)).toBeGreaterThan(40);
  await button(studio, "Open its report").click();
  await expect(page.getByRole("tab", { name: "report.html", selected: true })).toBeVisible();

  await page.getByRole("tab", { name: "Run: mission.toml" }).click();
  await button(studio, "Review it").click();
  await expect(
    page.getByRole("tab", { name: "Run: mission", exact: true, selected: true }),
  ).toBeVisible();
  await expect(panel(studio, "Perceives")).toBeVisible();
  await scrubTo(studio, taken + 6);
  await expect(inspector(studio)).toContainText("under manual control");
  await expect(panel(studio, "Driving")).toBeHidden();
  const lastDone = studio.events("runs/mission").findLast((it) => it.name === "task done");
  await scrubTo(studio, lastDone.time - 10);
  await expect(panel(studio, "Plan")).toContainText("move");
  await button(studio, "Log").click();
  await expect(log).toContainText(/phase began: advance.*handed back.*taken over/);
  await studio.screenshot("review-2d");

  await button(studio, "3D").click();
  const view = studio.view.getByLabel("3D view");
  await expect(view).toHaveAttribute("data-view");
  const { x, y, width, height } = (await view.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  const picture = () => page.screenshot({ clip: { x, y, width, height } });
  const first = await picture();
  await page.mouse.move(x + 200, y + 100);
  await page.mouse.down();
  await page.mouse.move(x + 320, y + 120, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => (await picture()).equals(first)).toBe(false);
  await studio.screenshot("review-3d");
  const shown = await timeShown(studio);
  await play(studio);
  await waitUntil(studio, shown + 1);
});

test("a name that looks like markup stays text", async ({ studio, page }) => {
  const name = "<img src=x onerror=alert(1)>";
  await studio.create("scenario", "names");
  await placeEntity(studio, name, [0, 0]);
  await startRun(studio);
  await expect(inspector(studio).getByLabel("Entity", { exact: true })).toHaveValue(name);

  await button(studio, "Add entity").click();
  await clickAt(studio, [10, -10]);
  await page.getByRole("dialog").getByLabel("Name").fill(`${name}2`);
  await submit(studio, "Add");
  await button(studio, "Take control").click();
  await button(studio, "Step").click();
  await expect(panel(studio, "Perceives").getByRole("button")).toHaveText(name);
  await button(studio, "Log").click();
  await expect(studio.view.getByRole("cell", { name: `${name}2` })).toHaveCount(2);
  await studio.screenshot("run-names");
  await button(studio, "Remove").click();
  await expect(studio.view.getByRole("row", { name: "removed" })).toContainText(`${name}2`);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("a team is driven by keys and by mouse, one member over the replay of the other", async ({
  studio,
  page,
}) => {
  studio.write(
    "pair.toml",
    `scenario = 1
duration = "5 min"
side = { blue = {}, red = {} }
entity = [
  { name = "Lead", type = "soldier", side = "blue", position = [0, 0] },
  { name = "Wing", type = "soldier", side = "blue", position = [-10, -5] },
  { name = "Dummy", side = "red", position = [0, 25] },
]`,
  );
  await studio.open("pair.toml");
  await startRun(studio);
  await startRecording(studio, "Lead");
  await hold(studio, ["w"], 2);
  await page.keyboard.press("2");
  await page.mouse.move(...(await pixelOf(studio, [0, 25])));
  await hold(studio, ["Space"], 3);
  await studio.screenshot("run-recording");
  await button(studio, "Next member").click();
  await submit(studio, "Start driving");
  await expect(panel(studio, "Driving")).toContainText("Wing beside the replay of Lead");
  await clickAt(studio, [-10, -1]);
  await waitUntil(studio, 5);
  await finishRecording(studio, "pair.csv");

  const [lead, wing] = ["Lead", "Wing"].map((it) => trackOf(studio, "pair.csv", it).at(-1));
  expect(Number(lead?.y)).toBeGreaterThan(2);
  expect(lead?.stance).toBe("kneeling");
  expect(Number(wing?.y)).toBeCloseTo(-1, 0);
  expect(studio.read("pair.events.jsonl")).toContain('"name":"fired"');
});

test("a follower is driven with the mouse", async ({ studio }) => {
  studio.write(
    "walk.toml",
    `scenario = 1
duration = "5 min"
entity = [{ name = "F", position = [0, 0] }, { name = "W", route = [[0, 8], [0, 25], [40, 25]] }]`,
  );
  await studio.open("walk.toml");
  await startRun(studio);
  await driveFollower(studio, { follower: "F", leader: "W", path: "walk.csv", seconds: 20 });
  const [follower, leader] = ["F", "W"].map((it) => trackOf(studio, "walk.csv", it).at(-1));
  const [east, north] = ["x", "y"].map((it) => Number(leader?.[it]) - Number(follower?.[it]));
  expect(Math.hypot(east, north)).toBeLessThan(10);
});
