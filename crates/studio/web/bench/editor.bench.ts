/** Frame and response times of the behavior editor, with a tree of 500 nodes. */

import { BehaviorEditor, largeBehavior } from "../tests/steps/behaviors";
import { expect, test } from "../tests/studio";

const ROUNDS = 30;

function summary(times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => Number(sorted[Math.ceil(share * sorted.length) - 1].toFixed(1));
  return { count: times.length, "median ms": at(0.5), "95% ms": at(0.95), "worst ms": at(1) };
}

test("the editor with 500 nodes", async ({ studio, page }) => {
  const editor = new BehaviorEditor(studio);
  const results: Record<string, object> = {};

  /** From the last key or button going down to the end of the first frame that shows the result. */
  async function response(act: () => Promise<unknown>, selector: string) {
    const watch = await page.evaluateHandle((selector) => {
      let start = 0;
      const listening = new AbortController();
      for (const type of ["keydown", "pointerdown"])
        addEventListener(
          type,
          (event) => {
            start = event.timeStamp;
          },
          { capture: true, signal: listening.signal },
        );
      if (document.querySelector(selector)) throw new Error(`${selector} is there already`);
      const time = new Promise<number>((done, fail) => {
        setTimeout(() => fail(new Error(`${selector} never came`)), 30_000);
        const look = () => {
          if (!document.querySelector(selector)) return requestAnimationFrame(look);
          listening.abort();
          return setTimeout(() => done(performance.now() - start));
        };
        look();
      });
      return { time };
    }, selector);
    await act();
    const time = await watch.evaluate((it) => it.time);
    await editor.settled();
    return time;
  }

  async function responses(name: string, once: (round: number) => Promise<number>) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await once(round));
    results[name] = summary(times);
  }

  /** The times between frames while the user does something. */
  async function frames(name: string, act: () => Promise<unknown>) {
    const watch = await page.evaluateHandle(() => {
      const record = { stamps: [] as number[], isOn: true };
      const note = (stamp: number) =>
        record.stamps.push(stamp) && record.isOn && requestAnimationFrame(note);
      requestAnimationFrame(note);
      return record;
    });
    await act();
    const stamps = await watch.evaluate((record) => {
      record.isOn = false;
      return record.stamps;
    });
    results[name] = summary(stamps.slice(1).map((stamp, index) => stamp - stamps[index]));
  }

  async function pan() {
    const { x, y } = await editor.emptySpot();
    await page.mouse.move(x, y);
    await page.mouse.down();
    for (const height of [y - 550, y]) await page.mouse.move(x, height, { steps: 30 });
    await page.mouse.up();
  }

  studio.write("large.drill", largeBehavior());
  const file = page.getByRole("navigation", { name: "Files" }).getByText("large.drill");
  await expect(file).toBeVisible();
  results["open the file"] = summary([
    await response(() => file.click(), '[aria-label^="Selector"]'),
  ]);
  await editor.select(/^Selector/);

  await frames("frames: idle page", () => page.waitForTimeout(1000));
  await frames("frames: panning", pan);
  const selected = (id: string) => `[data-part="${id}"][aria-selected=true]`;
  await responses("select the next node", (round) => {
    const [branch, step] = [Math.floor(round / 5), round % 5];
    const id = step ? `0.0.${branch}.${step - 1}` : `0.0.${branch}`;
    return response(() => page.keyboard.press("ArrowDown"), selected(id));
  });

  await editor.form.getByRole("textbox", { name: "duration" }).click();
  await responses("change a number", (round) =>
    response(
      () => page.keyboard.press("ArrowUp"),
      `${selected("0.0.5.3")}[aria-label*="${106 + round}"]`,
    ),
  );
  await editor.press("Escape", "Home", "ArrowDown", "ArrowDown", "ArrowDown");
  const fifthStep = '[data-part="0.0.0.4"]';
  const undone: number[] = [];
  await responses("add a node", async () => {
    const time = await response(() => page.keyboard.press("Control+d"), fifthStep);
    undone.push(
      await response(() => page.keyboard.press("Control+z"), `[role=tree]:not(:has(${fifthStep}))`),
    );
    return time;
  });
  results.undo = summary(undone);

  await studio.view.getByRole("button", { name: "Show all" }).click();
  await expect.poll(() => editor.diagram.getByRole("treeitem").count()).toBeGreaterThan(150);
  await frames("frames: panning, zoomed out", pan);
  console.table(results);
});
