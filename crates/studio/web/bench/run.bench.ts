/** Frame and response times of a run with 1,000 entities. */

import { button, inspector, panel, pause, play, timeShown, waitUntil } from "../tests/steps/runs";
import { expect, test } from "../tests/studio";

const ROUNDS = 30;
const WATCHED_MS = 5000;

/** Two blocks of 500 soldiers, who patrol in sight of each other and then fight. */
const CROWD = `scenario = 1
duration = "80 min"
side = { blue = {}, red = {} }
area.field = { corners = [[0, 0], [900, 450]] }
entity = [
  { name = "B", count = 500, type = "soldier", side = "blue", position = [0, 0], spacing = "18 m", behavior = "crowd.drill" },
  { name = "R", count = 500, type = "soldier", side = "red", position = [500, 0], spacing = "18 m", behavior = "crowd.drill" },
]`;
const BEHAVIOR = `drill 1
network roam(field: area, reach: m = 40 m) {
  state walk {
    repeat { wander(field) }
    when is_within(reach, nearest_enemy) interrupt fight
  }
  state fight { selector { fire(nearest_enemy)  reload  wait } }
}`;

function summary(times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => Number(sorted[Math.ceil(share * sorted.length) - 1].toFixed(1));
  return { count: times.length, "median ms": at(0.5), "95% ms": at(0.95), "worst ms": at(1) };
}

test("a run with 1,000 entities", async ({ studio, page }) => {
  const results: Record<string, object> = {};

  /** From a key or button going down to the end of the first frame in which an element's text differs. */
  async function response(act: () => Promise<unknown>, selector: string) {
    const watch = await page.evaluateHandle((selector) => {
      const text = () => document.querySelector(`.run ${selector}`)?.textContent;
      let [start, before] = [0, text()];
      const listening = new AbortController();
      const begin = (event: Event) => {
        [start, before] = [event.timeStamp, text()];
      };
      for (const type of ["keydown", "pointerdown"])
        addEventListener(type, begin, { capture: true, signal: listening.signal });
      const time = new Promise<number>((done) => {
        const look = () => {
          if (!start || !text() || text() === before) return requestAnimationFrame(look);
          listening.abort();
          return setTimeout(() => done(performance.now() - start));
        };
        look();
      });
      return { time };
    }, selector);
    await act();
    return watch.evaluate((it) => it.time);
  }

  async function responses(
    name: string,
    selector: string,
    act: (round: number) => Promise<unknown>,
  ) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++)
      times.push(await response(() => act(round), selector));
    results[name] = summary(times);
  }

  /** The times between frames, and of the server's answers, while the run plays. */
  async function frames(name: string) {
    const { stamps, answers, seconds } = await page.evaluate(async (duration) => {
      const stamps = [await new Promise(requestAnimationFrame)];
      const shown = () =>
        (document.querySelector("[role=timer]")?.textContent ?? "")
          .split(":")
          .reduce((sum, it) => 60 * sum + Number(it), 0);
      const first = shown();
      performance.clearResourceTimings();
      while (performance.now() < stamps[0] + duration)
        stamps.push(await new Promise(requestAnimationFrame));
      const polls = performance
        .getEntriesByType("resource")
        .filter((it) => it.name.endsWith("/frame"));
      return { stamps, answers: polls.map((it) => it.duration), seconds: shown() - first };
    }, WATCHED_MS);
    const speed = Number(((1000 * seconds) / (Math.max(...stamps) - stamps[0])).toFixed(1));
    results[`frames: ${name}`] = {
      ...summary(stamps.slice(1).map((it, index) => it - stamps[index])),
      speed,
    };
    results[`polls: ${name}`] = summary(answers);
  }

  studio.write("crowd.toml", CROWD);
  studio.write("crowd.drill", BEHAVIOR);
  const file = page.getByRole("navigation", { name: "Files" }).getByText("crowd.toml");
  await file.click({ button: "right" });
  results["open the run"] = summary([
    await response(() => page.getByRole("menuitem", { name: "Run" }).click(), "[role=timer]"),
  ]);
  const entities = inspector(studio).getByLabel("Entity", { exact: true });
  await expect(entities.getByRole("option")).toHaveCount(1001);

  await frames("paused");
  await play(studio);
  await frames("map, real time");
  await button(studio, "3D").click();
  await expect(studio.view.getByLabel("3D view")).toBeVisible();
  await frames("3D, real time");
  await button(studio, "2D").click();
  await studio.view.getByLabel("Speed").selectOption({ label: "Fastest" });
  await frames("map, fastest");
  await waitUntil(studio, 40);
  await pause(studio);

  await responses("step", "[role=timer]", () => page.keyboard.press("."));
  await responses("step back", "[role=timer]", () => page.keyboard.press(","));
  const slider = studio.view.getByRole("slider", { name: "Time" });
  const width =
    ((await slider.boundingBox())?.width ?? 0) *
    ((await timeShown(studio)) / Number(await slider.getAttribute("max")));
  await responses("scrub", "[role=timer]", (round) =>
    slider.click({ position: { x: 7 + (width - 14) * (((round * 7) % ROUNDS) / ROUNDS), y: 10 } }),
  );
  await entities.focus();
  await responses("select another entity", ".run-perceived", () =>
    page.keyboard.press("ArrowDown"),
  );
  await expect(panel(studio, "Doing")).toContainText(/walk|fight/);
  console.table(results);
});
