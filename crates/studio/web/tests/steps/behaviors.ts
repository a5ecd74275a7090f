/** Drawing behaviors as an instructor does: with the pointer and the keys, and without code. */

import type { Locator } from "@playwright/test";
import { expect, type Studio } from "../studio";

/** The behavior editor in the tab in front. */
export class BehaviorEditor {
  constructor(readonly studio: Studio) {}

  get page() {
    return this.studio.page;
  }

  get diagram() {
    return this.studio.view.getByRole("tree", { name: "Diagram" });
  }

  get form() {
    return this.studio.view.getByRole("complementary", { name: "Form" });
  }

  /** A card, or a row in a state. */
  part(name: string | RegExp) {
    return this.diagram.getByRole("treeitem", { name, exact: true });
  }

  /** Waits until all edits are made and drawn. */
  async settled() {
    await expect(this.studio.view.locator(".bh-editor")).toHaveAttribute("aria-busy", "false");
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
    );
  }

  async select(name: string | RegExp) {
    await this.part(name).click({ position: { x: 30, y: 11 } });
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settled();
  }

  /** Answers the question for a name. */
  async name(name: string) {
    await this.studio.giveName(name);
    await expect(this.page.getByRole("dialog")).toBeHidden();
    await this.settled();
  }

  /** Starts an empty file. */
  async start(kind: "Tree" | "Network" | "Mission", name: string) {
    await this.studio.view.getByRole("button", { name: kind, exact: true }).click();
    await this.name(name);
  }

  async define(kind: string, name: string) {
    const list = this.studio.view.getByRole("region", { name: "In this file" });
    await list.getByRole("button", { name: "Add", exact: true }).click();
    await this.page.getByRole("menuitem", { name: kind, exact: true }).click();
    await this.name(name);
  }

  async open(name: string) {
    const list = this.studio.view.getByRole("region", { name: "In this file" });
    await list.getByRole("button", { name, exact: true }).click();
    await this.settled();
  }

  /** Drags to a share of the target's height, or to a point of the page. */
  async drag(source: Locator, target: Locator | { x: number; y: number }, height = 0.5) {
    await source.hover();
    const box = "x" in target ? { ...target, width: 0, height: 0 } : await target.boundingBox();
    if (!box) throw new Error("the target of a drag is not shown");
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height * height, { steps: 3 });
    await this.page.mouse.up();
    await this.settled();
  }

  /** A point of the diagram where nothing is drawn. */
  async emptySpot() {
    const box = await this.diagram.boundingBox();
    if (!box) throw new Error("the diagram is not shown");
    return { x: box.x + 8, y: box.y + box.height - 8 };
  }

  /** Finds an entry of the catalog and drags it onto a part, or else onto the empty canvas. */
  async drop(entry: string, target?: Locator, height?: number) {
    const catalog = this.studio.view.getByRole("region", { name: "Catalog" });
    await catalog.getByRole("searchbox").click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.type(entry);
    const source = catalog.getByRole("button", { name: entry, exact: true });
    await this.drag(source, target ?? (await this.emptySpot()), height);
  }

  /** Draws a transition from a state to another, or to a new one. */
  async connect(from: string, end: "goto" | "interrupt", to?: string) {
    const port = this.part(`State ${from}`).locator(`[data-port=${end}]`);
    await this.drag(port, to ? this.part(`State ${to}`) : await this.emptySpot());
  }

  async enter(label: string, text: string) {
    await this.form.getByRole("textbox", { name: label, exact: true }).click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.type(`${text}\n`);
    await this.settled();
  }

  /** Chooses from a drop-down by typing the start of an entry. */
  async choose(label: string, entry: string) {
    await this.form.getByRole("combobox", { name: label, exact: true }).focus();
    await this.page.keyboard.press("Space");
    await this.page.keyboard.type(entry);
    await this.press("Enter");
  }

  /** Picks a word for the field with this label. */
  async pick(label: string, entry: string) {
    await this.form
      .getByRole("button", { name: new RegExp(`^(${label}: |Use something else for ${label}$)`) })
      .click();
    await this.page.keyboard.type(entry.replace("…", ""));
    await this.page.getByRole("listbox").getByRole("option", { name: entry, exact: true }).click();
    await this.settled();
  }

  /** Picks a new route, area or message, which a scenario fills in by this name. */
  async pickNew(kind: "route" | "area" | "message", name: string) {
    await this.pick(kind, `new ${kind}…`);
    await this.name(name);
  }

  async addOptional(label: string) {
    await this.form.getByRole("button", { name: `Add ${label}`, exact: true }).click();
    await this.settled();
  }

  async saveSound() {
    await expect(this.studio.view.getByText("No problems")).toBeVisible();
    await this.studio.save();
  }
}

export const COMBAT_PATROL = `drill 1

network CombatPatrol {
  state patrol {
    repeat {
      follow_route(beat)
    }
    when has_finished(beat) succeed
    when is_within(40 m, nearest_enemy) interrupt fight
  }
  state fight {
    set_stance(kneeling)
    fire(nearest_enemy)
  }
}

blackboard {
  beat: route
}
`;

/** Draws and saves `COMBAT_PATROL` as `NAME.drill`. A scenario needs a route named `beat`. */
export async function drawCombatPatrol(studio: Studio, name = "patrol") {
  const editor = new BehaviorEditor(studio);
  await studio.create("behavior", name);
  await editor.start("Network", "CombatPatrol");
  await editor.select("State start");
  await editor.enter("Name", "patrol");
  await editor.drop("repeat", editor.part("State patrol"));
  await editor.drop("follow route", editor.part(/^Repeat/));
  await editor.pickNew("route", "beat");

  await editor.drop("transition", editor.part("State patrol"), 0.15);
  await editor.drop("has finished", editor.part(/^Transition 1/));

  await editor.connect("patrol", "interrupt");
  await editor.pick("Condition", "is within");
  await editor.enter("range", "40");
  await editor.select("State new state");
  await editor.enter("Name", "fight");
  await editor.drop("set stance", editor.part("State fight"));
  await editor.pick("stance", "kneeling");
  await editor.drop("fire", editor.part(/^set stance/), 0.8);

  await editor.saveSound();
  expect(studio.read(`${name}.drill`)).toBe(COMBAT_PATROL);
  return editor;
}

/** Gives the form's behavior a parameter that takes an area. */
async function addAreaParameter(editor: BehaviorEditor, name: string) {
  await editor.addOptional("parameter");
  await editor.enter("Name of parameter 1", name);
  await editor.choose(`Type of ${name}`, "area");
}

export const OCCUPY = `drill 1

mission occupy(post: area) {
  achieves is_in(post)
  uses move, load
}

task move(post: area) {
  achieves is_in(post)
  needs magazine > 0
  go_to(post)
}

task load {
  achieves magazine > 0
  reload
}
`;

/** Builds and saves `OCCUPY` as `NAME.drill`. A scenario gives the mission an area as `post`. */
export async function buildOccupyMission(studio: Studio, name = "soldier") {
  const editor = new BehaviorEditor(studio);
  const hasRounds = async () => {
    await editor.pick("Condition", "magazine");
    await editor.choose("Comparison of Condition", "is above");
    await editor.enter("Value for Condition", "0");
  };
  await studio.create("behavior", name);
  await editor.start("Mission", "occupy");
  await addAreaParameter(editor, "post");
  await editor.drop("is in", editor.part(/^Achieves/));

  await editor.define("Task", "move");
  await addAreaParameter(editor, "post");
  await editor.drop("is in", editor.part(/^Achieves/));
  await editor.drop("go to");
  await editor.drop("needs");
  await hasRounds();

  await editor.define("Task", "load");
  await editor.select(/^Achieves/);
  await hasRounds();
  await editor.drop("reload");

  await editor.open("occupy");
  await editor.drop("uses");
  await editor.pick("Another task", "load");

  await editor.saveSound();
  expect(studio.read(`${name}.drill`)).toBe(OCCUPY);
  return editor;
}

/** A commented tree of 500 nodes, in which the last `wait` is the only one of 7.50 s. */
export function largeBehavior() {
  const branch = (index: number) => [
    `    # Case ${index}: für alle Fälle`,
    "    sequence {",
    `      is_within(${index + 10}.0 m)   // how near`,
    `      speed<${index}e-1 m/s; move_toward(2 m/s)  wait(${index + 100} ms)`,
    "    }",
    "",
  ];
  const branches = Array.from({ length: 99 }, (_, index) => branch(index)).flat();
  const last = ["    sequence { turn_to_target  move_to_target  wait( 7.50 s ) }  # at last"];
  return [
    "\ufeffdrill 1",
    "",
    "tree large(target: entity) {",
    "  selector {",
    ...branches,
    ...last,
    "  }",
    "}",
    "",
  ].join("\r\n");
}
