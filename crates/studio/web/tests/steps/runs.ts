/** What a user does in a run, which must be the tab in front. */

import { expect, type Studio } from "../studio";
import { type Point, pixelOf, press } from "./scenario";

export const inspector = (studio: Studio) =>
  studio.view.getByRole("complementary", { name: "Selected entity" });
export const panel = (studio: Studio, name: string) =>
  studio.view.getByRole("region", { name, exact: true });
export const button = (studio: Studio, name: string) =>
  studio.view.getByRole("button", { name, exact: true });

/** From the scenario editor. */
export async function startRun(studio: Studio) {
  await press(studio, "Run");
  await expect(button(studio, "Play")).toBeVisible();
}

/** The seconds of the moment shown. */
export async function timeShown(studio: Studio) {
  const [minutes, seconds] = (await studio.view.getByRole("timer").innerText()).split(":");
  return 60 * Number(minutes) + Number(seconds);
}

export async function waitUntil(studio: Studio, seconds: number) {
  await expect
    .poll(() => timeShown(studio), { intervals: [50], timeout: 120_000 })
    .toBeGreaterThanOrEqual(seconds);
}

/** `speed` is as the list has it, such as `5×`. */
export async function play(studio: Studio, speed = "1×") {
  await studio.view.getByLabel("Speed").selectOption({ label: speed });
  await button(studio, "Play").click();
}

export async function pause(studio: Studio) {
  await button(studio, "Pause").click();
  await expect(button(studio, "Play")).toBeVisible();
}

export async function selectEntity(studio: Studio, name: string) {
  await inspector(studio).getByLabel("Entity", { exact: true }).selectOption(name);
}

/** Clicks the time line at a moment. */
export async function scrubTo(studio: Studio, seconds: number) {
  const slider = studio.view.getByRole("slider", { name: "Time" });
  const { width, height } = (await slider.boundingBox()) ?? { width: 0, height: 0 };
  const end = Number(await slider.getAttribute("max"));
  await slider.click({ position: { x: 7 + ((width - 14) * seconds) / end, y: height / 2 } });
  // A step, and two pixels, which stand for more time the longer the run went on.
  const slack = 1 + (2 * end) / width;
  await expect.poll(async () => Math.abs((await timeShown(studio)) - seconds)).toBeLessThan(slack);
}

export async function submit(studio: Studio, action: string) {
  const dialog = studio.page.getByRole("dialog");
  await dialog.getByRole("button", { name: action, exact: true }).click();
  await expect(dialog).toBeHidden();
}

/** Holds keys until the run has gone on by some seconds. */
export async function hold(studio: Studio, keys: string[], seconds: number) {
  for (const key of keys) await studio.page.keyboard.down(key);
  await waitUntil(studio, (await timeShown(studio)) + seconds);
  for (const key of keys) await studio.page.keyboard.up(key);
}

export async function startRecording(studio: Studio, entity: string) {
  await button(studio, "Drive and record").click();
  await studio.page.getByRole("dialog").getByLabel("Entity to drive").selectOption(entity);
  await submit(studio, "Start driving");
  await expect(panel(studio, "Driving")).toContainText(`Move to start recording ${entity}`);
}

/** Saves the recording, whose tab then comes to the front. */
export async function finishRecording(studio: Studio, path: string) {
  await button(studio, "Finish").click();
  await studio.page.getByRole("dialog").getByLabel("Name").fill(path);
  await submit(studio, "Save recording");
  const name = path.slice(path.lastIndexOf("/") + 1);
  await expect(studio.page.getByRole("tab", { name, selected: true })).toBeVisible();
}

/** Where entities are in the frames that the page gets from now on, as a driver would see them. */
function watch(studio: Studio) {
  const places = new Map<string, Point>();
  studio.page.on("response", async (response) => {
    if (!response.url().endsWith("/runs/frame")) return;
    const frame = await response.json().catch(() => null);
    for (const { name, x, y } of frame?.figures ?? []) places.set(name, [x, y]);
  });
  return places;
}

interface Following {
  follower: string;
  leader: string;
  /** Of the recording. */
  path: string;
  /** Meters behind the leader to click at. */
  gap?: number;
  /** Of the run. */
  seconds?: number;
  speed?: string;
}

/** In an open run: records one entity that is driven after another with the mouse. */
export async function driveFollower(studio: Studio, following: Following) {
  const { follower, leader, path, gap = 5, seconds = 60, speed = "2×" } = following;
  const places = watch(studio);
  if (await panel(studio, "Driving").isHidden()) await startRecording(studio, follower);
  await studio.view.getByLabel("Speed").selectOption({ label: speed });
  await studio.view.getByLabel("Pace").selectOption({ label: "Brisk" });
  await expect.poll(() => places.has(leader)).toBe(true);
  while ((await timeShown(studio)) < seconds) {
    const [[x, y], [east, north]] = [follower, leader].map((it) => places.get(it) ?? [0, 0]);
    const share = Math.max(0, 1 - gap / Math.hypot(east - x, north - y));
    const goal: Point = [x + (east - x) * share, y + (north - y) * share];
    await studio.page.mouse.click(...(await pixelOf(studio, goal)));
    await studio.page.waitForTimeout(100);
  }
  await finishRecording(studio, path);
}

/** The rows of one entity in a track CSV, by column. */
export function trackOf(studio: Studio, path: string, entity: string) {
  const lines = studio
    .read(path)
    .split("\n")
    .filter((it) => !it.startsWith("#"));
  const [header, ...rows] = lines.map((it) => it.split(","));
  const own = rows.filter((row) => row[1] === entity);
  return own.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));
}
