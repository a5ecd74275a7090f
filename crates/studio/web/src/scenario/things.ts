/** The things of a scenario that can be selected, each known by its path. */

import {
  type Description,
  type Entity,
  isSame,
  labelOf,
  type Path,
  type Table,
  tableAt,
  tablesAt,
  textAt,
} from "./model";

/** The kinds of `[terrain]`, in the order of its menu. */
export const FEATURES = new Map([
  ["building", { label: "Building", does: "Stops movement, sight and fire." }],
  ["wall", { label: "Wall", does: "Stops movement, sight and fire." }],
  ["cover", { label: "Cover", does: "Stops sight and fire below its top, and can be crossed." }],
  ["hill", { label: "Hill", does: "A smooth, round rise." }],
  ["slow", { label: "Slow ground", does: "Woods, mud or scrub, which slow travel." }],
  ["impassable", { label: "Impassable ground", does: "Water or a cliff, which none can enter." }],
  ["bridge", { label: "Bridge", does: "Replaces the ground below while it stands." }],
  ["minefield", { label: "Minefield", does: "Is avoided by those who know of it." }],
]);

const SECTIONS = ["entity", "unit", "side", "route", "area", "assign", "phase", "on_call", "event"];

/** The thing to which the value at a path belongs. The empty path is the scenario's settings. */
export function thingOf(path: Path): Path {
  const [section = "", kind = ""] = path.map(String);
  if (section === "terrain") return path.slice(0, FEATURES.has(kind) && path.length > 2 ? 3 : 1);
  if (section === "end" || section === "measure") return ["end"];
  return SECTIONS.includes(section) && path.length > 1 ? path.slice(0, 2) : [];
}

export function nameOf(data: Table, thing: Path): string {
  const [section, key, index] = thing;
  if (section === undefined) return "Settings";
  if (key === undefined) return section === "terrain" ? "Terrain" : "Ends and measures";
  if (section === "assign") {
    const criteria = ["side", "unit", "type", "marking"].map((it) => textAt(data, [...thing, it]));
    return criteria.filter(Boolean).join(", ") || "nobody";
  }
  const name = textAt(data, [...thing, "name"]);
  if (section === "terrain") return name || `${kindOf(thing)} ${Number(index) + 1}`;
  return typeof key === "string" ? key : name || `${labelOf(String(section))} ${key + 1}`;
}

export function kindOf([section, kind]: Path): string {
  if (section === "terrain") return FEATURES.get(String(kind))?.label ?? "Terrain";
  if (section === "assign") return "Group behavior";
  return section === "forces" ? "Entity" : labelOf(String(section ?? "scenario"));
}

/** Its table or, for one that only the order of battle has, `["forces", name]`. */
export function pathOf(data: Table, entity: Entity): Path {
  const index = tablesAt(data, ["entity"]).findIndex((it) => it.name === entity.listing);
  return index < 0 ? ["forces", entity.name] : ["entity", index];
}

/** A unit and all below it. */
export function unitsUnder({ units }: Description, top: string): Set<string> {
  const names = new Set([top]);
  for (const { name, superior } of units) if (superior && names.has(superior)) names.add(name);
  return names;
}

/** The entities that a thing stands for; a leader comes first. */
export function entitiesOf(description: Description, thing: Path): Entity[] {
  const { entities, data } = description;
  const [section, key] = thing;
  if (section === "forces") return entities.filter((it) => it.name === key);
  if (section === "entity") {
    const { name } = tableAt(data, thing);
    return entities.filter((it) => it.listing === name);
  }
  if (section !== "unit") return [];
  const units = unitsUnder(description, String(key));
  return entities
    .filter((it) => it.unit !== null && units.has(it.unit))
    .sort((a, b) => Number(b.leads === key) - Number(a.leads === key));
}

export function isFaulty({ problem }: Description, thing: Path): boolean {
  return problem !== null && !problem.isElsewhere && isSame(thingOf(problem.path), thing);
}

/** `stem`, or else the first of `stem_2`, `stem_3` and so on that is not taken. */
export function freeName(stem: string, taken: readonly string[], joint = "_"): string {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}${joint}${number}`;
  return name;
}
