import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { driveFollower } from "./steps/runs";
import { expect, program, test } from "./studio";

const MARKUP = "<img src=x onerror=alert(1)>";

/** Someone who walks up to a halting leader, and waits within 6 m. */
function walk() {
  const rows = ["When;Who;East;North"];
  let [leader, follower] = [
    { x: 0, y: 10 },
    { x: 0, y: 0 },
  ];
  for (let time = 0; time <= 400; time++) {
    rows.push(
      `${time};${MARKUP};${leader.x};${leader.y}`,
      `${time};anna;${follower.x};${follower.y}`,
    );
    const [east, north] = [leader.x - follower.x, leader.y - follower.y];
    const step = Math.hypot(east, north) > 6 ? 1.5 / Math.hypot(east, north) : 0;
    follower = { x: follower.x + step * east, y: follower.y + step * north };
    const pace = time % 47 < 32 ? 1.2 : 0;
    leader = { x: leader.x + pace * Math.sin(time / 50), y: leader.y + pace * Math.cos(time / 50) };
  }
  return rows.join("\n");
}

/** Meters, as the editor shows them. */
async function scoredError(view: Locator) {
  const badge = view.getByRole("button", { name: "Distance error" });
  return Number(/([\d.]+) m/.exec(await badge.innerText())?.[1]);
}

async function dragAlong(page: Page, area: Locator, from: number, to: number) {
  await area.hover();
  const box = await area.boundingBox();
  if (!box) throw new Error("it is not shown");
  await page.mouse.move(box.x + from * box.width, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + to * box.width, box.y + box.height / 2, { steps: 4 });
  await page.mouse.up();
}

test("a dropped file is trimmed, labeled, learned from, and its tree edited", async ({
  studio,
  page,
}) => {
  const { view } = studio;
  await expect(view.getByRole("listitem", { name: "rescue" })).toBeVisible();
  await studio.screenshot("welcome");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "walk.csv"));
    return transfer;
  }, walk());
  await view.dispatchEvent("drop", { dataTransfer });
  await view.getByRole("button", { name: "How to read it" }).click();
  for (const [column, header] of Object.entries({
    Time: "When",
    Entity: "Who",
    East: "East",
    North: "North",
  }))
    await page.getByLabel(`${column} column`).fill(header);
  await page.getByRole("button", { name: "Read it", exact: true }).click();
  await expect(view.getByRole("radio", { name: `anna follows ${MARKUP}` })).toBeVisible();
  await view.getByRole("radio", { name: "anna follows" }).check();

  const timeline = view.getByRole("region", { name: "Timeline" });
  await dragAlong(page, timeline, 0, 0.05);
  await dragAlong(page, timeline, 0.5, 0.55);
  await view.getByLabel("Label", { exact: true }).fill("phone call");
  await view.getByLabel("Leave out").check();
  await studio.expectFile("walk.csv.marks.json").toContain('"leave_out": true');
  await studio.screenshot("recording");
  await view.getByRole("button", { name: "Learn", exact: true }).click();
  await expect(view.getByLabel("State of learning")).toHaveText("Finished", { timeout: 200_000 });
  const times = [...studio.read("walk-learned.toml").matchAll(/^(?:from|to) = (.*)$/gm)];
  expect(times.map((it) => Math.round(+it[1] / 5) * 5)).toEqual([20, 200, 220]);
  await expect(view.getByRole("region", { name: "Picked tree" })).toContainText("Distance error");
  await view.getByRole("button", { name: "Play" }).click();
  await expect(view.getByRole("slider", { name: "Time" })).not.toHaveValue(/^2?0/);
  await studio.screenshot("learned");

  await view.getByRole("button", { name: "Open in the editor" }).click();

  const error = () => scoredError(view);
  expect(await error()).toBeLessThan(1);
  await studio.screenshot("scored");
  const idle = studio
    .read("walk-learned/edited.drill")
    .replace(/^tree [\s\S]*/m, "tree idle(target: entity) { wait }");
  studio.write("walk-learned/edited.drill", idle);
  await expect.poll(error).toBeGreaterThan(20);
});

test("a search that is watched, stopped and resumed ends as an unbroken one", async ({
  studio,
  page,
}) => {
  const { view } = studio;
  studio.write("walk.csv", walk().replace(/.*/, "time;entity;x;y"));
  const settings = `experiment = 1\nmethod = "thesis"\npairs = ["anna:${MARKUP}"]\n[[recording]]\npath = "walk.csv"\n`;
  const withEpochs = (count: number) =>
    studio.write("search.toml", `${settings}[thesis]\nepochs = ${count}\n`);
  withEpochs(100_000);
  await studio.open("search.toml");
  await view.getByRole("button", { name: "Go to its learning" }).click();
  await view.getByRole("button", { name: "Learn", exact: true }).click();
  await expect(view.getByText(/Generation \d\d+/)).toBeVisible();
  await studio.screenshot("searching");
  await view.getByRole("button", { name: "Stop" }).click();
  await expect(view.getByLabel("State of learning")).toContainText("Stopped");

  // The stop may have cut the last generation short. The one before it is whole.
  await view.getByRole("slider", { name: "Generation" }).press("ArrowLeft");
  const trees = view.getByRole("list", { name: "Trees" }).getByRole("button");
  for (const group of ["Old population", "Offspring", "New population"]) {
    await view.getByRole("button", { name: group }).click();
    await expect(trees).toHaveCount(30);
  }
  await view.getByRole("button", { name: "Non-dominated" }).click();
  await trees.last().click();
  await expect(trees.last().locator("img")).toBeVisible();
  const plot = view.getByRole("figure", { name: "Plot of nodes" });
  await dragAlong(page, plot, 0.5, 0.8);
  await expect(plot.locator("[data-from]")).not.toHaveAttribute("data-from", "0");
  await studio.screenshot("stopped");

  withEpochs(JSON.parse(studio.read("search/summary.json")).epochs + 3);
  studio.write("search/best.drill", "drill 1 tree mine { wait }");
  await view.getByRole("button", { name: "Resume" }).click();
  await page.getByRole("button", { name: "Replace" }).click();
  await expect(view.getByLabel("State of learning")).toHaveText("Finished", { timeout: 200_000 });
  execFileSync(program, ["learn", "search.toml", "--out", "unbroken"], {
    cwd: studio.folder,
    stdio: "ignore",
  });
  expect(studio.read("search/best.drill")).toBe(studio.read(join("unbroken", "best.drill")));
});

test("a follower that is driven is learned, and the result opened", async ({ studio }) => {
  const { view } = studio;
  await view.getByRole("button", { name: "Drive a follower" }).click();
  await expect(view.getByRole("region", { name: "Driving" })).toContainText("Follower");
  await studio.screenshot("driving");
  await driveFollower(studio, {
    follower: "Follower",
    leader: "Leader",
    path: "shown.csv",
    seconds: 90,
  });
  await view.getByRole("button", { name: "Learn", exact: true }).click();
  await expect(view.getByLabel("State of learning")).toHaveText("Finished", { timeout: 200_000 });
  const { pairs, validation } = JSON.parse(studio.read("shown-learned/summary.json"));
  expect(pairs).toMatchObject([{ subject: "Follower", target: "Leader" }]);
  await expect(view.getByRole("region", { name: "Picked tree" })).toContainText("Distance error");
  await studio.screenshot("driven-learned");
  await view.getByRole("button", { name: "Open in the editor" }).click();
  // The leader ends 90 m from the start, so only a tree that follows comes this close.
  expect(await scoredError(view), validation.verdict).toBeLessThan(10);
  await expect(view.getByText(/follow|move to/).last()).toBeVisible();
});

test("an example runs from the first screen", async ({ studio }) => {
  const card = studio.view.getByRole("listitem", { name: "follow" });
  await card.getByRole("button", { name: "Run the demo" }).click();
  await card.getByRole("button", { name: "See the result" }).click({ timeout: 200_000 });
  await expect(studio.view.getByRole("list", { name: "Trees" })).toContainText("Chosen");
});
