/** The scenario editor with 10 and with 1,000 entities: frames while dragging, and an edit. */

import { clickAt, press, properties } from "../tests/steps/scenario";
import { expect, type Studio, test } from "../tests/studio";

const FRAMES = 20;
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

/** Drags the view from its corner, a frame at a time. */
async function drag({ page, view }: Studio, label: string) {
  const canvas = view.getByLabel(label, { exact: true });
  await expect(canvas).toHaveAttribute("data-view");
  const before = (await canvas.getAttribute("data-view")) ?? "";
  const { x = 0, y = 0 } = (await canvas.boundingBox()) ?? {};
  await page.mouse.move(x + 10, y + 10);
  await page.mouse.down();
  return async () => {
    for (let frame = 1; frame <= FRAMES; frame++) {
      await page.mouse.move(x + 15 + frame, y + 10);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    await page.mouse.up();
    expect(await canvas.getAttribute("data-view")).not.toBe(before);
  };
}

test("the map with many entities", async ({ studio, page }) => {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  async function busy() {
    const { metrics } = await session.send("Performance.getMetrics");
    return (metrics.find((it) => it.name === "TaskDuration")?.value ?? Number.NaN) * 1000;
  }
  /** Milliseconds for each of `count`: of the page's thread, and on the clock. */
  async function measure(count: number, work: () => Promise<void>) {
    const [cpu, clock] = [await busy(), performance.now()];
    await work();
    const each = (total: number) => (total / count).toFixed(1);
    return `${each((await busy()) - cpu)} / ${each(performance.now() - clock)}`;
  }

  const rows: Record<string, Record<string, string>> = {};
  for (const count of [10, 1000]) {
    studio.write(`${count}.toml`, scenario(count));
    await studio.open(`${count}.toml`);
    await clickAt(studio, [0, 0]);
    const east = await properties(studio).getByLabel("East (m)").elementHandle();
    const edit = await measure(EDITS, async () => {
      for (let meters = 1; meters <= EDITS; meters++) {
        await page.keyboard.press("ArrowRight");
        await page.waitForFunction(([input, it]) => input.value === it, [east, `${meters}`]);
      }
    });
    const flat = await measure(FRAMES, await drag(studio, "Map"));
    await press(studio, "3D");
    const deep = await measure(FRAMES, await drag(studio, "3D view"));
    rows[`${count} entities`] = { "2D frame": flat, "3D frame": deep, edit };
    await studio.screenshot(`map-${count}-3d`);
  }
  console.log("Milliseconds, of the page's thread / on the clock");
  console.table(rows);
});
