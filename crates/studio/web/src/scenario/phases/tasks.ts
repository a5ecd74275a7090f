/** The cells of the phase table. A column is a phase, or a set of tasks on call. */

import { append, remove, removeTasks, set } from "../edits";
import {
  type BehaviorFile,
  type Description,
  type Edit,
  keysAt,
  listAt,
  type Path,
  type Table,
  tablesAt,
  valueAt,
} from "../model";

export function cellPath(column: Path, unit: string): Path {
  return column[0] === "phase" ? [...column, "tasks", unit] : [...column, unit];
}

export function tasksIn(data: Table, column: Path, unit: string): string[] {
  return [valueAt(data, cellPath(column, unit)) ?? []].flat().map(String);
}

/** Puts a task at an index of a cell or, without a text, takes it out. */
export function putTask(
  data: Table,
  column: Path,
  unit: string,
  index: number,
  text?: string,
): Edit[] {
  const [path, tasks] = [cellPath(column, unit), tasksIn(data, column, unit)];
  const isList = Array.isArray(valueAt(data, path));
  if (text === undefined) {
    return tasks.length > 1 ? [remove([...path, index])] : removeTasks(data, column, [unit]);
  }
  if (index < tasks.length) return [set(isList ? [...path, index] : path, text)];
  return [isList ? append(path, text) : set(path, tasks.length > 0 ? [...tasks, text] : text)];
}

/** The units that a phase waits for. */
export function awaited(data: Table, phase: Path): string[] {
  const path = [...phase, "wait_for"];
  const isStated = valueAt(data, path) !== undefined;
  return isStated ? listAt(data, path).map(String) : keysAt(data, [...phase, "tasks"]);
}

export function setAwaited(data: Table, phase: Path, unit: string, isAwaited: boolean): Edit[] {
  const [all, before] = [keysAt(data, [...phase, "tasks"]), awaited(data, phase)];
  const next = all.filter((it) => (it === unit ? isAwaited : before.includes(it)));
  return [set([...phase, "wait_for"], next.length === all.length ? undefined : next)];
}

/** The name of the file from which a unit's tasks come: that of its leader's behavior. */
export function behaviorNameOf({ entities, data }: Description, unit: string): string | undefined {
  const leader = entities.find((it) => it.leads === unit);
  // While some behavior is faulty, none is described, and only the text can tell.
  const stated = [
    ...tablesAt(data, ["entity"]).filter((it) => it.name === leader?.listing),
    ...tablesAt(data, ["assign"])
      .filter((it) => it.unit === unit || (it.side !== undefined && it.side === leader?.side))
      .reverse(),
  ].find((it) => it.behavior !== undefined);
  return leader?.behavior ?? (stated && String(stated.behavior));
}

export function behaviorOf(description: Description, unit: string): BehaviorFile | undefined {
  const name = behaviorNameOf(description, unit);
  return description.behaviors.find((it) => it.name === name);
}
