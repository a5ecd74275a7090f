/** Edits, and the several that one action of the user takes. */

import {
  type Description,
  type Edit,
  keysAt,
  listAt,
  type Path,
  type Table,
  tableAt,
  tablesAt,
  type Value,
  valueAt,
} from "./model";
import { unitsUnder } from "./things";

export const remove = (path: Path): Edit => ({ op: "remove", path });
export const append = (path: Path, value: Value): Edit => ({ op: "insert", path, value });

/** Without a value, it removes the key. */
export function set(path: Path, value: Value | undefined): Edit {
  return value === undefined ? remove(path) : { op: "set", path, value };
}

/** Removes those of the keys that a table has. */
export function removeKeys(data: Table, table: Path, keys: readonly string[]): Edit[] {
  const present = keysAt(data, table).filter((key) => keys.includes(key));
  return present.map((key) => remove([...table, key]));
}

/** Removes the items of a list that are `unwanted`, the last first so that indices hold. */
function removeItems(data: Table, list: Path, unwanted: (item: Value) => boolean): Edit[] {
  return listAt(data, list)
    .flatMap((item, at) => (unwanted(item) ? [remove([...list, at])] : []))
    .reverse();
}

/** Defines a side, unless the scenario has it. */
export function requireSide({ scene }: Description, side: string): Edit[] {
  const isKnown = side === "" || scene.sides.some((it) => it.name === side);
  return isKnown ? [] : [set(["side", side], {})];
}

/** Takes the tasks of some units from a phase, which then no longer waits for them. */
export function removeTasks(data: Table, phase: Path, units: readonly string[]): Edit[] {
  if (phase[0] === "on_call") return removeKeys(data, phase, units);
  const isOne = (unit: Value): boolean => units.includes(String(unit));
  const awaited = listAt(data, [...phase, "wait_for"]);
  return [
    ...removeKeys(data, [...phase, "tasks"], units),
    ...(awaited.length > 0 && awaited.every(isOne)
      ? [remove([...phase, "wait_for"])]
      : removeItems(data, [...phase, "wait_for"], isOne)),
  ];
}

/** A unit goes with its subunits, their members, behaviors and tasks. */
export function deletion(description: Description, thing: Path): Edit[] {
  const { data } = description;
  if (thing[0] !== "unit") return [remove(thing)];
  const units = [...unitsUnder(description, String(thing[1]))];
  const belongs = (item: Value): boolean => units.includes(String(tableAt(item, []).unit));
  return [
    ...removeItems(data, ["entity"], belongs),
    ...removeItems(data, ["assign"], belongs),
    ...listAt(data, ["phase"]).flatMap((_, at) => removeTasks(data, ["phase", at], units)),
    ...keysAt(data, ["on_call"]).flatMap((name) => removeTasks(data, ["on_call", name], units)),
    ...removeKeys(data, ["unit"], units),
  ];
}

/** Whether a thing has a table of its own to delete. */
export function canDelete(data: Table, thing: Path): boolean {
  return thing.length > 1 && thing[0] !== "forces" && valueAt(data, thing) !== undefined;
}

/** The `[[assign]]` table that is for just this unit, if there is one. */
export function assignmentOf(data: Table, unit: string): Path | undefined {
  const index = tablesAt(data, ["assign"]).findLastIndex(
    (it) => it.unit === unit && [it.side, it.type, it.marking].every((key) => key === undefined),
  );
  return index < 0 ? undefined : ["assign", index];
}
