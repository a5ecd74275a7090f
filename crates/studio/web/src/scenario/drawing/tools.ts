/** The tools that put new things on the map, and what each writes. */

import { distance } from "../../map/geometry";
import type { Point } from "../../map/types";
import { append, requireSide, set } from "../edits";
import {
  type Description,
  type Edit,
  type Form,
  keysAt,
  labelOf,
  listAt,
  type Path,
  type Table,
  tablesAt,
} from "../model";
import { freeName } from "../things";

/** `select`, `entity`, `unit`, `route`, `area`, or a kind of terrain. */
export interface Tool {
  kind: string;
  form: Form;
  type: string;
  side: string;
  /** Of a unit. */
  size: number;
}

export const FIRST_TOOL: Tool = {
  kind: "select",
  form: "line",
  type: "soldier",
  side: "blue",
  size: 4,
};

const CALL_SIGNS = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"];

/** The shapes that a tool can draw, its usual one first. */
export function formsOf(kind: string): Form[] {
  if (kind === "select" || kind === "entity" || kind === "unit") return [];
  if (kind === "route") return ["line"];
  if (kind === "hill") return ["circle"];
  if (kind === "area") return ["circle", "rectangle", "polygon"];
  if (kind === "wall" || kind === "cover" || kind === "bridge")
    return ["line", "rectangle", "polygon"];
  return ["rectangle", "polygon", "circle", "line"];
}

export function withKind(tool: Tool, kind: string): Tool {
  return { ...tool, kind, form: formsOf(kind)[0] ?? "line" };
}

export interface Creation {
  edits: Edit[];
  thing: Path;
}

/** What a tool makes of its points. A circle has its center and a point on its rim. */
export function creation(now: Description, tool: Tool, points: Point[]): Creation {
  const [first = [0, 0], second = first] = points;
  if (tool.kind === "entity" || tool.kind === "unit") return placement(now, tool, first);
  const { kind, form } = tool;
  const radius = Math.max(Math.round(distance(first, second)), 1);
  const key = kind === "route" ? "points" : kind === "area" ? "corners" : form;
  const table: Table =
    form === "circle" ? { center: first, radius: `${radius} m` } : { [key]: points };
  if (kind === "route" || kind === "area") {
    const thing = [
      kind,
      freeName(`${kind}_${keysAt(now.data, [kind]).length + 1}`, keysAt(now.data, [kind])),
    ];
    return { edits: [set(thing, table)], thing };
  }
  if (kind === "hill") table.height = `${Math.ceil(radius / 8)} m`;
  const list = ["terrain", kind];
  return { edits: [append(list, table)], thing: [...list, listAt(now.data, list).length] };
}

function placement(now: Description, { kind, type, side, size }: Tool, position: Point): Creation {
  const listings = tablesAt(now.data, ["entity"]);
  const taken = [...now.entities, ...listings, ...now.units].map((it) => String(it.name));
  const isObject = now.scene.types.find((it) => it.name === type)?.build === "object";
  const edits = isObject ? [] : requireSide(now, side);
  if (kind === "entity") {
    const name = freeName(labelOf(type), taken, " ");
    const entity = { name, type, side: (!isObject && side) || undefined, position };
    return { edits: [...edits, append(["entity"], entity)], thing: ["entity", listings.length] };
  }
  const lowered = taken.map((it) => it.toLowerCase());
  const unit =
    CALL_SIGNS.find((it) => !lowered.includes(it)) ??
    `${freeName(
      "unit",
      lowered.map((it) => it.replace(/_team$/, "")),
    )}_team`;
  const members = { name: labelOf(unit), count: size, type, unit, position };
  const spacing = now.scene.types.find((it) => it.name === type)?.hasStances ? undefined : "25 m";
  edits.push(set(["unit", unit], { side: side || undefined, formation: "wedge", spacing }));
  return { edits: [...edits, append(["entity"], members)], thing: ["unit", unit] };
}
