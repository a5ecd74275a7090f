/** Moving and turning entities and units. */

import type { Point } from "../../map/types";
import { append, set } from "../edits";
import { type Description, type Edit, type Entity, type Path, pointAt, tableAt } from "../model";
import { entitiesOf, pathOf } from "../things";
import { moved } from "./shapes";

/** A thing's entities, and those who are in formation behind one of them. */
export function movers(description: Description, thing: Path): Entity[] {
  const own = entitiesOf(description, thing);
  const led = new Set(own.flatMap((it) => it.leads ?? []));
  const followers = description.entities.filter(
    (it) => it.isInFormation && it.unit !== null && led.has(it.unit),
  );
  return [...new Set([...own, ...followers])];
}

/** Sets a key in each table that places some of a thing's entities. */
function forEachTable(
  description: Description,
  thing: Path,
  key: string,
  valueFor: (entity: Entity, table: Path) => Point | string,
): Edit[] {
  const { data } = description;
  const all = entitiesOf(description, thing);
  const firsts = new Map(all.toReversed().map((it) => [it.listing, it]));
  return [...firsts.values()].flatMap((entity) => {
    const table = pathOf(data, entity);
    const followsOthers = thing[0] === "unit" && entity.isInFormation;
    if (followsOthers || tableAt(data, table).replay !== undefined) return [];
    const value = valueFor(entity, table);
    return table[0] === "forces"
      ? [append(["entity"], { name: entity.name, [key]: value })]
      : [set([...table, key], value)];
  });
}

export function moving(description: Description, thing: Path, by: Point): Edit[] {
  return forEachTable(description, thing, "position", ({ x, y }, table) =>
    moved(pointAt(description.data, [...table, "position"]) ?? [Math.round(x), Math.round(y)], by),
  );
}

export function turning(description: Description, thing: Path, heading: number): Edit[] {
  const degrees = ((Math.round(heading) % 360) + 360) % 360;
  return forEachTable(description, thing, "heading", () => `${degrees} deg`);
}
