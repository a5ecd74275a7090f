/** The scenario editor with 10 and with 1,000 entities: frames while dragging, and an edit. */

import { clickAt, pixelOf, press, properties } from "../tests/steps/scenario";
import { expect, type Studio, test } from "../tests/studio";

const FRAMES = 30;
const EDITS = 5;

function scenario(count: number) {
  const entities = Array.from({ length: count }, (_, index) => {
    const place = Math.floor((index * 1000) / count);
    const position = `[${(place % 40) * 20}, ${Math.floor(place / 40) * 20}]`;
    const side = index % 2 ? "red" : "blue";
    return `[[entity]]\nname = "E${index}"\ntype = "soldier"\nside = "${side}"\nposition = ${position}\n`;
  });
  const hill = 'terrain.hill = [{ center = [400, 250], radius = "300 m", height = "30 m" }]';
  return `scenario = 1\nduration = "1 min"\nside = { blue = {}, red = {} }\n${hill}\n${entities.join("")}`;
}

const median = (all: number[]) => all.toSorted((a, b) => a - b)[all.length >> 1];

/** Milliseconds of script in each frame while the view is dragged. */
async function frames({ page }: Studio, [x, y]: number[]) {
  await page.evaluate("frameTimes.length = 0");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 60, y + 10, { steps: FRAMES });
  await page.mouse.up();
  return median(await page.evaluate<number[]>("frameTimes"));
}

test("the map with many entities", async ({ studio, page }) => {
  await page.evaluate(() => {
    const [request, frameTimes] = [requestAnimationFrame, [] as number[]];
    Object.assign(window, { frameTimes });
    window.requestAnimationFrame = (draw) =>
      request((time) => {
        const start = performance.now();
        draw(time);
        frameTimes.push(performance.now() - start);
      });
  });
  const rows: Record<string, Record<string, number>> = {};
  for (const count of [10, 1000]) {
    studio.write(`${count}.toml`, scenario(count));
    await studio.open(`${count}.toml`);
    await clickAt(studio, [0, 0]);
    const edits = [];
    for (let meters = 1; meters <= EDITS; meters++) {
      const start = performance.now();
      await page.keyboard.press("ArrowRight");
      await page.waitForFunction(
        ([input, value]) => (input as HTMLInputElement).value === value,
        [await properties(studio).getByLabel("East (m)").elementHandle(), `${meters}`],
      );
      edits.push(performance.now() - start);
    }
    const beside = await pixelOf(studio, [400, -100]);
    const flat = await frames(studio, beside);
    await studio.screenshot(`map-${count}`);
    await press(studio, "3D");
    await expect(studio.view.getByLabel("3D view")).toHaveAttribute("data-view");
    rows[`${count} entities`] = {
      "2D frame": flat,
      "3D frame": await frames(studio, beside),
      edit: median(edits),
    };
    await studio.screenshot(`map-${count}-3d`);
  }
  console.table(rows);
});
