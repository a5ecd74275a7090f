import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import * as steps from "./steps/scenario";
import { expect, program, type Studio, test } from "./studio";

const HOSTILE_NAME = "<img src=x onerror=alert(1)>";

/** Runs a saved scenario on the command line, and gives its log. */
function run(studio: Studio, file: string) {
  execFileSync(program, ["run", file, "--out", "result"], { cwd: studio.folder, stdio: "pipe" });
  return studio.events("result");
}

/** The colors that a part of the map shows. */
async function colorsAt(studio: Studio, place: steps.Point) {
  return studio.view.getByLabel("Map", { exact: true }).evaluate(
    (canvas: HTMLCanvasElement, [x, y]) => {
      const { left, top } = canvas.getBoundingClientRect();
      const area = canvas.getContext("2d")?.getImageData(x - left - 6, y - top - 6, 12, 12);
      return [...new Uint32Array(area?.data.buffer ?? [])].map((it) => it.toString(16));
    },
    await steps.pixelOf(studio, place),
  );
}

test("two entities are placed, given behaviors, moved and run", async ({ studio, page }) => {
  await studio.create("scenario", "duel");
  await expect(studio.view.getByText("An empty field")).toBeVisible();
  await studio.screenshot("scenario-empty");
  await steps.drawRoute(studio, "beat", [
    [-80, -60],
    [-80, 20],
    [0, 20],
  ]);
  await steps.placeEntity(studio, "Guard", [-100, -80]);
  await steps.assignBehavior(studio, "standard.drill", { entry: "patrol" });
  await expect(steps.problem(studio)).toContainText("Guard: “patrol” needs a route");
  await expect(steps.properties(studio).getByRole("alert")).toContainText("needs a route");
  await studio.screenshot("scenario-error");
  await steps.choose(studio, "Route", "beat");
  await steps.fill(studio, "Pace", "2");
  await expect(steps.problem(studio)).toBeHidden();

  await steps.placeEntity(studio, HOSTILE_NAME, [80, 80], "red");
  await steps.assignBehavior(studio, "standard.drill", {
    entry: "follower",
    values: { Target: "Guard" },
  });
  await expect(steps.contents(studio).getByText(HOSTILE_NAME)).toBeVisible();
  await steps.clickAt(studio, [80, 80], { button: "right" });
  await expect(page.getByRole("menuitem", { name: `Delete ${HOSTILE_NAME}` })).toBeVisible();
  await page.keyboard.press("Escape");
  await steps.fill(studio, "Health", HOSTILE_NAME);
  await expect(steps.problem(studio)).toContainText(HOSTILE_NAME);
  await expect(studio.view.locator("img")).toHaveCount(0);
  await steps.fill(studio, "Health", "");
  await expect(steps.problem(studio)).toBeHidden();

  await steps.drag(studio, [80, 80], [60, 100]);
  await expect(steps.properties(studio).getByLabel("East (m)")).toHaveValue("60");
  await page.keyboard.press("]");
  await expect(steps.properties(studio).getByLabel("Heading")).toHaveValue("15 deg");
  await page.keyboard.press("Delete");
  await expect(steps.contents(studio).getByText(HOSTILE_NAME)).toBeHidden();
  await page.keyboard.press("Control+z");
  await expect(steps.contents(studio).getByText(HOSTILE_NAME)).toBeVisible();
  const [friendly, hostile] = ["ffffe080", "ff8080ff"];
  await expect.poll(() => colorsAt(studio, [-100, -80])).toContain(friendly);
  await expect.poll(() => colorsAt(studio, [60, 100])).toContain(hostile);

  await steps.clickAt(studio, [-80, -40]);
  await steps.drag(studio, [-80, -20], [-110, -20]);
  await steps.fill(studio, "Pause at waypoint 4", "5");
  await steps.fill(studio, "Name", "round");
  await expect(steps.contents(studio).getByText("round", { exact: true })).toBeVisible();
  await steps.press(studio, "Terrain");
  await page.getByRole("menuitem", { name: "Building" }).click();
  await steps.drag(studio, [20, -40], [60, -70]);
  await expect(steps.properties(studio).getByLabel("Height")).toBeVisible();
  await steps.press(studio, "Text");
  await expect(studio.view.getByLabel("Text", { exact: true })).toContainText(
    "[[20, -40], [60, -70]]",
  );
  await studio.screenshot("scenario-text");
  await studio.save();

  const text = studio.read("duel.toml");
  expect(text).toContain('arguments = { route = "round", pace = "2 m/s" }');
  expect(text).toContain('[[-80, -60], [-110, -20], [-80, 20], { at = [0, 20], pause = "5 s" }]');
  const events = run(studio, "duel.toml");
  expect(events).toContainEqual(expect.objectContaining({ entity: HOSTILE_NAME, name: "follow" }));
  expect(events).toContainEqual(expect.objectContaining({ entity: "Guard", name: "fire" }));
});

test("a unit's two-phase mission is built and carried out", async ({ studio, page }) => {
  await steps.buildTwoPhaseMission(studio);
  await studio.screenshot("scenario-mission");
  await steps.select(studio, "Ends and measures");
  await studio.view.getByRole("button", { name: "Add end" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Look at").selectOption("tasks_done");
  await dialog.getByRole("combobox", { name: "Group" }).selectOption("alpha");
  await dialog.getByLabel("Value").fill("2");
  await studio.screenshot("scenario-condition");
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  await studio.save();

  const done = run(studio, "mission.toml").filter((it) => it.name === "task done");
  expect(done.map((it) => it.phase)).toEqual(["form up", "advance"]);
  expect(studio.read("result/summary.json")).toContain('"end"');

  await studio.view.getByRole("button", { name: "Wait for alpha in form up" }).click();
  await studio.save();
  expect(studio.read("mission.toml")).toContain("wait_for = []");
  await steps.press(studio, "Run");
  await expect(page.getByRole("tab", { name: "Run: mission", selected: true })).toBeVisible();
});

test("an example is shown in 2D and 3D, and an edit changes one line", async ({ studio, page }) => {
  studio.copyExample("rescue");
  const before = studio.read("rescue.toml");
  await studio.open("rescue.toml");
  await steps.clickAt(studio, [8, 51]);
  await steps.choose(studio, "Morale", "low");
  await studio.screenshot("scenario-rescue");
  await studio.save();
  const warden = 'role = "warden", way = "beat"';
  expect(studio.read("rescue.toml")).toBe(before.replace(warden, `${warden}, morale = "low"`));

  await steps.press(studio, "3D");
  const view = studio.view.getByLabel("3D view");
  await expect(view).toHaveAttribute("data-view");
  await studio.screenshot("scenario-rescue-3d");
  const first = (await view.getAttribute("data-view")) ?? "";
  await page.keyboard.press("Escape");
  await expect(steps.properties(studio).getByRole("heading").first()).toHaveText("Settings");
  const findRed = () =>
    view.evaluate((canvas: HTMLCanvasElement) => {
      const { data, width } =
        canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
      const index = new Uint32Array(data?.buffer ?? []).indexOf(0xff8080ff);
      return { x: index % (width ?? 1), y: Math.floor(index / (width ?? 1)) };
    });
  await expect.poll(async () => (await findRed()).y).toBeGreaterThanOrEqual(0);
  await view.dblclick({ position: await findRed() });
  await expect(steps.properties(studio).getByRole("heading").first()).toHaveText(
    /Warden|Rover|Sentry/,
  );
  await expect(view).not.toHaveAttribute("data-view", first);
  await studio.screenshot("scenario-rescue-close");
});

test("units, phases and the text of an example are edited", async ({ studio, page }) => {
  studio.copyExample("hill");
  const before = studio.read("hill.toml");
  await studio.open("hill.toml");
  await steps.select(studio, "tanks");
  await steps.drag(studio, [170, -40], [250, -40]);
  await steps.fill(studio, "Name", "heavy troop");
  await expect(studio.view.getByRole("rowheader", { name: "heavy troop" })).toBeVisible();
  await studio.view.getByRole("button", { name: "2. move tactically" }).click();
  await studio.view.getByRole("button", { name: "Earlier" }).click();
  await expect(studio.view.getByRole("button", { name: "1. move tactically" })).toBeVisible();
  await steps.select(studio, "armor");
  await page.keyboard.press("Delete");
  await expect(steps.contents(studio).getByText("armor")).toBeHidden();
  await studio.save();
  await expect(steps.problem(studio)).toBeHidden();
  expect(studio.read("hill.toml")).toContain('unit = "heavy troop"\nposition = [250, -40]');
  expect(studio.read("hill.toml")).not.toContain('name = "X"');
  for (let step = 0; step < 4; step++) await page.keyboard.press("Control+z");
  await studio.save();
  expect(studio.read("hill.toml")).toBe(before);

  await steps.press(studio, "Text");
  await studio.view.getByLabel("Text", { exact: true }).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("lost = ");
  await expect(steps.problem(studio)).toBeVisible();
  await expect(studio.view.getByRole("rowheader", { name: "tanks" })).toBeVisible();
  await studio.screenshot("scenario-half-typed");
  await page.keyboard.type('"lost(blue)"');
  await expect(steps.problem(studio)).toBeHidden();
});

test("a scenario cannot show a file from outside the folder", async ({ studio }) => {
  const outside = mkdtempSync(join(tmpdir(), "outside-"));
  writeFileSync(join(outside, "a.drill"), "private words");
  const behavior = relative(studio.folder, join(outside, "a.drill"));
  const entity = `[[entity]]\nname = "A"\nposition = [0, 0]\nbehavior = '${behavior}'\n`;
  studio.write("prying.toml", `scenario = 1\nduration = "1 s"\n${entity}`);
  await studio.open("prying.toml");
  await expect(steps.problem(studio)).toContainText("Cannot read");
  await expect(studio.view).not.toContainText("private words");
  rmSync(outside, { recursive: true });
});

test("without WebGL, the 3D view says so", async ({ studio, page }) => {
  await page.evaluate(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return kind === "2d" ? getContext.call(this, kind, options) : null;
    };
  });
  await studio.create("scenario", "flat");
  await steps.press(studio, "3D");
  await expect(studio.view.getByRole("alert")).toContainText("needs WebGL");
});
