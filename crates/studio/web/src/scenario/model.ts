/** What the `scenarios` service says of a text, and the edits that it takes. */

import type { Figure, Point, Scene } from "../map/types";

export type Step = string | number;
/** The way to a value of the TOML document. */
export type Path = readonly Step[];
export type Value = string | number | boolean | readonly Value[] | Table;
export interface Table {
  [key: string]: Value | undefined;
}

export type Edit =
  | { op: "set"; path: Path; value: Value }
  | { op: "insert"; path: Path; index?: number; value: Value }
  | { op: "remove"; path: Path }
  | { op: "rename"; path: Path; to: string }
  | { op: "swap"; path: Path; with: Step };

/** A new name, which is then used wherever the old one was. */
export interface Renaming {
  kind: "entity" | "unit" | "side" | "route" | "area" | "event" | "feature";
  from: string;
  to: string;
}

export interface Entity extends Figure {
  heading: number;
  unit: string | null;
  /** The name in its `[[entity]]` table. */
  listing: string;
  isInFormation: boolean;
  /** Its behavior's file, whether its own or its group's. */
  behavior: string | null;
}

export interface Unit {
  name: string;
  side: string | null;
  superior: string | null;
}

export type Form = "circle" | "rectangle" | "polygon" | "line";

/** The table at `path` draws this with its `key`. */
export interface Shape {
  path: Path;
  key: string;
  form: Form;
  /** A circle's center, a rectangle's opposite corners, or all points. */
  points: Point[];
  radius: number;
}

export interface Parameter {
  name: string;
  /** `bool`, `number`, `choice`, or a kind of thing such as `route`. */
  kind: string;
  unit?: string;
  choices?: string[];
  /** For a descriptor, how deep in its hierarchy each choice is. */
  depths?: number[];
  default?: string | null;
}

export interface Tree {
  name: string;
  kind: "tree" | "network" | "mission" | "task" | "reaction";
  parameters: Parameter[];
}

export interface BehaviorFile {
  /** From the scenario's folder. */
  name: string;
  trees: Tree[];
  variables: Parameter[];
  descriptors: Parameter[];
  canVary: boolean;
}

export interface Call {
  name: string;
  arguments: { name: string | null; value: string }[];
}

/** Something that a condition can ask about. */
export interface Fact extends Parameter {
  phrase: string;
  parameters: Parameter[];
}

export interface Fault {
  message: string;
  help?: string | null;
  path: Path;
  /** Bytes of the text. */
  start?: number;
  end?: number;
  /** Whether it lies in another file, which the message then quotes. */
  isElsewhere?: boolean;
}

export interface Description {
  text: string;
  /** Whether the text is TOML at all. */
  isReadable: boolean;
  data: Table;
  problem: Fault | null;
  scene: Scene;
  entities: Entity[];
  units: Unit[];
  shapes: Shape[];
  /** The byte at which each table starts. */
  places: { path: Path; start: number }[];
  /** By the text of a task. */
  calls: Record<string, Call>;
  behaviors: BehaviorFile[];
  formations: string[];
  weapons: string[];
  facts: Fact[];
}

export function valueAt(data: Value | undefined, path: Path): Value | undefined {
  return path.reduce<Value | undefined>(
    (value, step) =>
      typeof value === "object" && value !== null && Object.hasOwn(value, step)
        ? (value as Table)[step]
        : undefined,
    data,
  );
}

/** An empty table for what is none. */
export function tableAt(data: Value | undefined, path: Path): Table {
  const value = valueAt(data, path);
  return typeof value === "object" && value && !Array.isArray(value) ? (value as Table) : {};
}

export function listAt(data: Value | undefined, path: Path): readonly Value[] {
  const value = valueAt(data, path);
  return Array.isArray(value) ? value : [];
}

export function tablesAt(data: Value | undefined, path: Path): Table[] {
  return listAt(data, path).map((item) => tableAt(item, []));
}

export function keysAt(data: Value | undefined, path: Path): string[] {
  return Object.keys(tableAt(data, path));
}

/** As a field shows it. */
export function textAt(data: Value | undefined, path: Path): string {
  const value = valueAt(data, path) ?? "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export function pointAt(data: Value | undefined, path: Path): Point | undefined {
  const [x, y] = listAt(data, path);
  return typeof x === "number" && typeof y === "number" ? [x, y] : undefined;
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((step, at) => path[at] === step);
}

export function isSame(one: Path, other: Path): boolean {
  return one.length === other.length && startsWith(one, other);
}

/** A name such as `attack_style` as a label. */
export function labelOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** A thing's name as an argument of a task or condition: in quotes, unless it is a plain word. */
export function spelled(name: string): string {
  const isPlain = /^[A-Za-z_]\w*$/.test(name) && !/^(and|or|not|is|true|false)$/.test(name);
  return isPlain ? name : JSON.stringify(name);
}
