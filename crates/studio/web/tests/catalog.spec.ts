import { BehaviorEditor } from "./steps/behaviors";
import { expect, test } from "./studio";

const FILE = `drill 1
tree all { sequence { speed < 1 m/s } }
task goal { achieves health > 0 }
task other { achieves reserve > 0  reload }
network net { state one { wait }  state two { wait } }
blackboard { way: route }
descriptor mood { calm }
gauge level {}
fuzzy range = distance(nearest_enemy) { near = ramp(50 m, 10 m) }
body {}
individual "Ada" {}
`;

test("whatever the catalog and the forms offer starts without an error", async ({
  studio,
  page,
}) => {
  test.slow();
  const editor = new BehaviorEditor(studio);
  const catalog = studio.view.getByRole("region", { name: "Catalog" });
  const faults: string[] = [];
  let count = 0;
  /** Makes an edit, notes what is wrong with it, and takes it back. */
  async function attempt(name: string, act: () => Promise<unknown>) {
    await act();
    await editor.settled();
    const complaints = await page
      .locator(".problem.error, .notice.error, .bh-error")
      .allTextContents();
    if (complaints.length) faults.push(`${name}: ${complaints}`);
    const undo = page.getByRole("button", { name: "Undo" });
    if (await undo.isEnabled()) await editor.press("Control+z");
    else faults.push(`${name}: nothing changed`);
    count++;
  }
  async function addEach(entries: string[]) {
    for (const name of entries)
      await attempt(name, () => catalog.getByRole("button", { name, exact: true }).first().click());
  }
  const offered = () => catalog.locator(".offer").allTextContents();

  studio.write("all.drill", FILE);
  await studio.open("all.drill");
  for (const name of [
    "goal",
    "net",
    "Variables",
    "mood",
    "level",
    "range",
    "Body",
    "Individual Ada",
  ]) {
    await editor.open(name);
    await addEach(await offered());
  }
  await editor.open("all");
  const closed = catalog.getByRole("button", { expanded: false });
  while (await closed.count()) await closed.first().click();
  await addEach((await offered()).filter((it) => it !== "option"));

  await editor.select(/^speed/);
  await editor.form.getByRole("button", { name: /^Condition: / }).click();
  const functions = page.getByRole("listbox").locator("h3:text-is('Functions') ~ button > b");
  const names = await functions.allTextContents();
  await editor.press("Escape");
  for (const name of names) await attempt(name, () => editor.pick("Condition", name));

  expect(faults).toEqual([]);
  expect(count).toBeGreaterThan(150);
});
