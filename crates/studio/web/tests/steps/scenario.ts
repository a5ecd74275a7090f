/** What a user does in the scenario editor, which must be the tab in front. */

import { expect, type Studio } from "../studio";

export type Point = [number, number];

export const properties = (studio: Studio) =>
  studio.view.getByRole("complementary", { name: "Properties" });
export const contents = (studio: Studio) =>
  studio.view.getByRole("navigation", { name: "Contents" });
export const problem = (studio: Studio) => studio.view.getByRole("alert", { name: "Problem" });

export async function press(studio: Studio, button: string) {
  const toolbar = studio.view.getByRole("toolbar");
  await toolbar.getByRole("button", { name: button, exact: true }).click();
}

/** Where the page shows a place, given in meters, on the map of the tab in front. */
export async function pixelOf(studio: Studio, [east, north]: Point): Promise<Point> {
  const map = studio.view.getByLabel("Map", { exact: true });
  await expect(map).toHaveAttribute("data-view");
  return map.evaluate(
    async (canvas, [east, north]) => {
      // A new size is noticed in one frame, and drawn in the next.
      await new Promise(requestAnimationFrame);
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      const [x, y, scale] = (canvas.dataset.view ?? "").split(" ").map(Number);
      const { left, top, width, height } = canvas.getBoundingClientRect();
      return [left + width / 2 + (east - x) * scale, top + height / 2 - (north - y) * scale];
    },
    [east, north],
  );
}

export async function clickAt(studio: Studio, place: Point, options = {}) {
  await studio.page.mouse.click(...(await pixelOf(studio, place)), options);
}

export async function drag(studio: Studio, from: Point, to: Point) {
  const { mouse } = studio.page;
  await mouse.move(...(await pixelOf(studio, from)));
  await mouse.down();
  await mouse.move(...(await pixelOf(studio, to)), { steps: 3 });
  await mouse.up();
}

/** Types into a field of the selected thing. */
export async function fill(studio: Studio, label: string, text: string) {
  const field = properties(studio).getByRole("textbox", { name: label, exact: true });
  await field.fill(text);
  await field.press("Enter");
}

/** Chooses in a list of the selected thing, and waits until the scenario says so. */
export async function choose(studio: Studio, label: string, option: string) {
  const list = properties(studio).getByRole("combobox", { name: label, exact: true });
  const wanted = list.getByRole("option", { name: option }).first();
  const value = (await wanted.getAttribute("value")) ?? "";
  await list.selectOption(value);
  await expect(list).toHaveValue(value);
}

export async function select(studio: Studio, name: string) {
  await contents(studio).getByRole("button", { name }).first().click();
}

async function expectSelected(studio: Studio, name: string | RegExp) {
  await expect(properties(studio).getByRole("heading").first()).toHaveText(name);
}

async function nameIt(studio: Studio, given: RegExp, name: string) {
  await expectSelected(studio, given);
  await fill(studio, "Name", name);
  await expectSelected(studio, name);
}

/** A new scenario's map reaches about 150 m from 0, 0. The entity stays selected. */
export async function placeEntity(studio: Studio, name: string, at: Point, side = "blue") {
  await press(studio, "Entity");
  await studio.view
    .getByRole("group", { name: "Tool options" })
    .getByLabel("Side")
    .selectOption(side);
  await clickAt(studio, at);
  await nameIt(studio, /^Soldier/, name);
}

/**
 * For the selected entity or unit. `file` may be `standard.drill` before the folder has it.
 * The keys of `values` are the fields' labels.
 */
export async function assignBehavior(
  studio: Studio,
  file: string,
  { entry, values = {} }: { entry?: string; values?: Record<string, string> } = {},
) {
  await choose(studio, "Behavior", file);
  if (entry) await choose(studio, "Starts with", entry);
  for (const [label, value] of Object.entries(values)) {
    const [list, field] = (["combobox", "textbox"] as const).map((role) =>
      properties(studio).getByRole(role, { name: label, exact: true }),
    );
    await expect(list.or(field)).toBeVisible();
    const isList = await list.isVisible();
    await (isList ? choose : fill)(studio, label, value);
  }
}

export async function drawArea(studio: Studio, name: string, [x, y]: Point, radius: number) {
  await press(studio, "Area");
  await drag(studio, [x, y], [x + radius, y]);
  await nameIt(studio, /^area_/, name);
}

export async function drawRoute(studio: Studio, name: string, points: Point[]) {
  await press(studio, "Route");
  for (const point of points) await clickAt(studio, point);
  await studio.page.keyboard.press("Enter");
  await nameIt(studio, /^route_/, name);
}

/** Four soldiers. The first unit is `alpha`, with Alpha1 to Alpha4, and the second `bravo`. */
export async function placeUnit(studio: Studio, at: Point) {
  await press(studio, "Unit");
  await clickAt(studio, at);
  await expect(properties(studio).getByText("4 strong")).toBeVisible();
}

/** The phase table must be shown. A unit with no behavior gets the standard ones. */
export async function giveTask(
  studio: Studio,
  [unit, phase]: [string, string],
  task: string,
  choices: Record<string, string>,
) {
  await studio.view.getByRole("button", { name: `Add a task for ${unit} in ${phase}` }).click();
  const dialog = studio.page.getByRole("dialog");
  const tasks = dialog.getByRole("combobox", { name: "Task" });
  const offer = dialog.getByRole("button", { name: "Give it the standard behaviors" });
  await expect(tasks.or(offer)).toBeVisible();
  if (await offer.isVisible()) await offer.click();
  await tasks.selectOption(task);
  for (const [name, value] of Object.entries(choices)) {
    await dialog.getByRole("combobox", { name, exact: true }).selectOption(value);
  }
  await dialog.getByRole("button", { name: "Set task" }).click();
  await expect(dialog).toBeHidden();
}

/**
 * From an empty folder to a saved `mission.toml`. The unit `alpha` starts at 0, -80, moves to the
 * area `line` at 0, -20 in the phase "form up", and on to `objective` at 60, 40 in "advance".
 * That takes about 80 s of the 10 min that it runs.
 */
export async function buildTwoPhaseMission(studio: Studio) {
  await studio.create("scenario", "mission");
  await placeUnit(studio, [0, -80]);
  await drawArea(studio, "line", [0, -20], 15);
  await drawArea(studio, "objective", [60, 40], 20);
  await press(studio, "Phases");
  for (const [phase, area] of [
    ["form up", "line"],
    ["advance", "objective"],
  ]) {
    await studio.view.getByRole("button", { name: "Add phase" }).click();
    await nameIt(studio, /^Phase/, phase);
    await giveTask(studio, ["alpha", phase], "move", { To: area });
  }
  await expect(problem(studio)).toBeHidden();
  await studio.save();
}
