import {
  BehaviorEditor,
  buildOccupyMission,
  drawCombatPatrol,
  largeBehavior,
} from "./steps/behaviors";
import { expect, test } from "./studio";

test("a network with an interrupt is drawn without code", async ({ studio, page }) => {
  const editor = await drawCombatPatrol(studio);
  await editor.select(/^Transition 2/);
  await studio.screenshot("combat-patrol");

  await editor.press("Alt+ArrowUp");
  await expect(editor.part(/^Transition 1: is within/)).toHaveAttribute("aria-selected", "true");
  await editor.connect("fight", "goto");
  await editor.drag(editor.part(/^Transition 1: succeeded/), editor.part("State patrol"), 0.1);
  await expect(editor.part("Transition 1: succeeded, goto patrol")).toBeVisible();
  await editor.part("State fight").click({ button: "right", position: { x: 30, y: 11 } });
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(editor.part(/^Transition/)).toHaveCount(1);
});

test("a mission is built from tasks", async ({ studio }) => {
  const editor = await buildOccupyMission(studio);
  await studio.screenshot("mission");
  await editor
    .part(/^move: /)
    .locator("[data-opens]")
    .click();
  await expect(editor.part("Needs: magazine > 0")).toBeVisible();
  await editor.press("Escape");
  await expect(editor.part(/^Uses/)).toBeVisible();
});

test("a tree and a reasoner with a curve are built, by pointer and by keys", async ({
  studio,
  page,
}) => {
  const editor = new BehaviorEditor(studio);
  const add = async (entry: string) => {
    await page.keyboard.press("Insert");
    await page.keyboard.type(entry);
    await editor.press("Enter");
  };
  const saved = async () => {
    await editor.press("Control+s");
    await expect(studio.saveButton).toBeDisabled();
    return studio.read("wary.drill").replace(/\s+/g, " ").slice("drill 1 ".length, -1);
  };
  await studio.create("behavior", "wary");
  await expect(studio.view.getByRole("button", { name: "Tree" })).toBeVisible();
  await studio.screenshot("empty");
  await editor.start("Tree", "wary");
  await editor.addOptional("parameter");
  await editor.drop("selector");
  await add("sequence");
  await add("distance");
  await editor.enter("Value for Condition", "0,25");
  await editor.choose("Unit of Value for Condition", "km");
  await editor.press("Escape");
  await add("turn to target");
  await editor.drop("wait", editor.part(/^Sequence/), 0.9);
  const tree =
    "tree wary(target: entity) { selector { sequence { distance < 0.25 km turn_to_target } wait } }";
  expect(await saved()).toBe(tree);

  await editor.press(
    "Control+c",
    "ArrowUp",
    "Control+v",
    "Alt+ArrowUp",
    "Control+d",
    "Alt+ArrowLeft",
  );
  expect(await saved()).toContain("{ distance < 0.25 km wait turn_to_target } wait wait }");
  await editor.press("Shift+ArrowDown", "Control+x", "Home", "Control+v");
  expect(await saved()).toContain("wait turn_to_target } } wait wait }");
  await editor.press(...Array(6).fill("Control+z"));
  expect(await saved()).toBe(tree);
  await editor.press("Control+y");
  expect(await saved()).toContain("turn_to_target wait } wait }");
  await editor.press("Control+z");

  await editor.drop("reasoner", editor.part("wait"), 0.1);
  await editor.drag(editor.part("wait"), editor.part(/^Reasoner/));
  await editor.drop("move away", editor.part(/^Reasoner/));
  await editor.press("ArrowLeft");
  await editor.pick("score", "distance");
  const [plot, end] = [
    editor.form.locator(".bh-plot"),
    editor.form.getByRole("slider", { name: "Point 2" }),
  ];
  await editor.drag(end, plot);
  await editor.form.getByRole("slider", { name: "Point 1" }).press("ArrowRight");
  await editor.settled();
  await studio.screenshot("reasoner");
  const reasoner =
    /reasoner { option\(1\) { wait } option\(ramp\(distance, 0\.5 m, (5|6)\d m\)\) { move_away\(2 m\/s\) } }/;
  expect(await saved()).toMatch(reasoner);

  await editor.part(/^Reasoner/).click({ button: "right" });
  await studio.screenshot("menu");
  await page.getByRole("menuitem", { name: "Make it a sub-behavior" }).click();
  await editor.name("react");
  await editor.part("react: target").dblclick({ position: { x: 30, y: 11 } });
  await expect(editor.part(/^Reasoner/)).toBeVisible();

  await editor.define("Descriptor", "morale");
  await editor.drop("value", editor.part("low"));
  await editor.enter("Name", "broken");
  await editor.open("react");
  await studio.view.getByRole("button", { name: "New version" }).click();
  await page.getByRole("menuitem", { name: "For morale: broken" }).click();
  await editor.settled();
  await editor.select("Option: score 1");
  await editor.press("Delete");
  await editor.define("Fuzzy variable", "range");
  await editor.pick("Value", "distance");
  await studio.view.getByRole("slider", { name: "Point 1 of low" }).press("ArrowLeft");
  await editor.settled();
  await editor.define("Gauge", "alertness");
  await editor.drop("raise");
  await editor.pick("when", "can see");
  await editor.addOptional("or");
  await editor.pick("when 2", "range");
  await editor.form.getByRole("button", { name: "Negate when 2" }).click();
  await editor.form.getByRole("button", { name: /^when 2: / }).click();
  await studio.screenshot("picker");
  await editor.press("Escape");
  await editor.drop("mode");
  await editor.saveSound();
  const text = await saved();
  expect(text).toContain(
    "{ raise(0.4, when: can_see(nearest_enemy) or not (range is low)) mode alert(0.5) }",
  );
  expect(text).toContain("tree react(target: entity) for morale: broken { reasoner { option(ramp");
  expect(text).toContain("descriptor morale { low { broken } high }");
  expect(text).toContain("fuzzy range = distance(nearest_enemy) { low = ramp(59 m, 20 m)");
});

test("editing a commented file of 500 nodes loses nothing", async ({ studio, page }) => {
  const original = largeBehavior();
  const editor = new BehaviorEditor(studio);
  studio.write("large.drill", original);
  await studio.open("large.drill");
  await editor.select(/^Selector/);
  await editor.press("Control+s");
  expect(studio.read("large.drill")).toBe(original);

  await editor.press("End");
  await editor.enter("duration", "9");
  await studio.screenshot("large");
  await studio.save();
  expect(studio.read("large.drill")).toBe(original.replace("7.50 s", "9 s"));

  await page.getByRole("button", { name: "Undo" }).click();
  await studio.save();
  expect(studio.read("large.drill")).toBe(original);
});

test("the text stays in step, and errors show in place", async ({ studio, page }) => {
  const [editor, markup] = [new BehaviorEditor(studio), "<img src=x onerror=alert(1)>"];
  studio.write("a.drill", `drill 1\n\ntree a {\n  placeholder("${markup}")\n  wait(2 s)\n}\n`);
  await studio.open("a.drill");
  await expect(editor.part(`[${markup}]`)).toContainText("<img");
  await studio.view.getByRole("button", { name: "Text" }).click();
  const text = studio.view.getByRole("textbox", { name: "Text" });
  await editor.select(/^wait/);
  await editor.enter("duration", "3");
  await expect(text).toContainText("wait(3 s)");

  await text.click();
  await editor.press("Control+End", "ArrowUp", "ArrowLeft");
  await page.keyboard.type("\nmove_toward(5 m");
  await expect(studio.view.getByText("The text has a mistake")).toBeVisible();
  await studio.screenshot("syntax-error");
  await page.keyboard.type(", me)");
  await expect(editor.part(/^move toward/)).toHaveAttribute("aria-invalid", "true");
  await editor.select(/^move toward/);
  await expect(editor.form.getByRole("alert")).toContainText("speed");
  await studio.view.getByRole("button", { name: "1 error" }).click();
  await studio.screenshot("error");
  await editor.choose("Unit of speed", "km/h");
  await expect(editor.part(/^move toward/)).not.toHaveAttribute("aria-invalid");
  await expect(text).toContainText("move_toward(5 km/h, me)");
});

test("the examples have diagrams and forms", async ({ studio }) => {
  const editor = new BehaviorEditor(studio);
  const views: [string, string, [string, string | RegExp][]][] = [
    [
      "rescue",
      "soldier",
      [
        ["RescueHostages", /^Transition 1: escorting/],
        ["Firefight", /^Transition 1: not can fire/],
        ["Attack", /^attack/i],
        ["role", /^posted/],
        ["enemy near", /^enemy near/],
        ["exertion", /^Raise/],
      ],
    ],
    [
      "sentry",
      "guard",
      [
        ["sentry", /^Guard: attacking/],
        ["in cover", /^Option: score exp/],
        ["threat", /^threat/],
      ],
    ],
    [
      "hill",
      "attack",
      [
        ["seize", /^Uses/],
        ["charge", /^Unless/],
        ["enemy", /^few/],
      ],
    ],
  ];
  for (const [example, file, definitions] of views) {
    studio.copyExample(example);
    await studio.open(`${file}.drill`);
    for (const [name, part] of definitions) {
      await editor.open(name);
      await editor.select(part);
      await expect(editor.part(part)).toHaveAttribute("aria-selected", "true");
      await studio.screenshot(`${example}-${name}`);
    }
    await expect(studio.view.getByText("No problems")).toBeVisible();
  }
});

test("the words of a mapping are known, and offered", async ({ studio }) => {
  const editor = new BehaviorEditor(studio);
  const word = 'class = "Rover"\nattribute = "Charge"\ntype = "%"';
  studio.write("rover.toml", `mapping = 1\n[observation.charge]\n${word}\n`);
  studio.write("rover.drill", "drill 1 tree rover { sequence { charge > 20 % } }");
  await studio.open("rover.drill");
  await expect(studio.view.getByText("No problems")).toBeVisible();
  await editor.drop("charge", editor.part(/^Sequence/));
  await expect(editor.part(/^charge/)).toHaveCount(2);
  await editor.saveSound();
});
