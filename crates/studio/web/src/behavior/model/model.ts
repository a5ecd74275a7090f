/** A file as a tree of parts that know their places. */

import { call } from "../../api";
import { useFolder } from "../../shell/folder";
import { nameOf } from "./formulas";
import type { Answer, Catalog, Described, Formula, Head, Operation, Path, Problem } from "./types";

export interface Part extends Omit<Described, "children"> {
  /** Its path, as a key. */
  id: string;
  path: Path;
  /** Among its parent's children. */
  index: number;
  parent?: Part;
  children: Part[];
}

export interface Model {
  text: string;
  /** Whether the text has a syntax error. The parts are then those of an earlier text. */
  isBroken: boolean;
  root: Part;
  parts: Map<string, Part>;
  /** The versions of each behavior. */
  behaviors: Map<string, Part[]>;
  problems: (Problem & { part?: Part })[];
  catalog: Catalog;
  actions: Set<string>;
}

export const idOf = (path: Path): string => path.join(".");

/** The catalog, and the files that it was made from. */
let known: { files: string; catalog: Catalog } | undefined;

/** Only the server can tell which of the folder's other TOML files are mappings, and add words. */
async function readCatalog(): Promise<{ catalog: Catalog; mappings: string[] }> {
  const { entries } = useFolder.getState();
  const others = entries.filter((it) => it.kind === "text" && /\.toml$/i.test(it.path));
  const [files, mappings] = [JSON.stringify(others), others.map((it) => it.path)];
  if (known?.files !== files)
    known = { files, catalog: await call<Catalog>("behaviors", "catalog", { mappings }) };
  return { catalog: known.catalog, mappings };
}

/** Has the server apply operations to a text, if there are any, and describe the result. */
export async function readModel(
  text: string,
  operations: Operation[],
  earlier?: Model,
): Promise<{ model: Model; paths: Path[] }> {
  const { catalog, mappings } = await readCatalog();
  const answer = await call<Answer>("behaviors", "edit", { text, operations, mappings });
  const isBroken = answer.items === null;
  const structure = isBroken && earlier ? earlier : structureOf(answer.items ?? []);
  const problems = answer.problems.map((problem) => ({
    ...problem,
    part: isBroken ? undefined : partAt(structure.root, problem.byte),
  }));
  const actions = new Set(catalog.words.filter((it) => !it.gives).map((it) => it.name));
  const model = { ...structure, text: answer.text, isBroken, problems, catalog, actions };
  return { model, paths: answer.paths };
}

function structureOf(items: Described[]): Pick<Model, "root" | "parts" | "behaviors"> {
  const parts = new Map<string, Part>();
  function link(described: Described, path: Path, parent?: Part): Part {
    const index = path.at(-1) ?? 0;
    const part: Part = { ...described, id: idOf(path), path, index, parent, children: [] };
    parts.set(part.id, part);
    part.children = described.children?.map((it, at) => link(it, [...path, at], part)) ?? [];
    return part;
  }
  const root = link({ head: { kind: "file" }, bytes: [0, 0], range: [0, 0], children: items }, []);
  const behaviors = new Map<string, Part[]>();
  for (const item of root.children)
    if (item.head.kind === "behavior")
      behaviors.set(item.head.name, [...(behaviors.get(item.head.name) ?? []), item]);
  return { root, parts, behaviors };
}

/** The innermost part that holds an offset, in bytes or else in indices of the string. */
export function partAt(root: Part, at: number, by: "bytes" | "range" = "bytes"): Part | undefined {
  const child = root.children.find((it) => it[by][0] <= at && at < it[by][1]);
  return child && (partAt(child, at, by) ?? child);
}

/** The part and those that hold it, innermost first, without the file. */
export function lineage(part: Part | undefined): Part[] {
  return part?.parent ? [part, ...lineage(part.parent)] : [];
}

export const itemOf = (part: Part): Part => lineage(part).at(-1) ?? part;
export const below = (part: Part): Part[] => part.children.flatMap((it) => [it, ...below(it)]);
export const declared = (head: Head): string | undefined =>
  "name" in head ? head.name : undefined;
export const keywordOf = (head: Head): string => ("keyword" in head ? head.keyword : "");

export const isNode = ({ kind }: Head): boolean => ["leaf", "set", "block"].includes(kind);
export const isNetwork = (head: Head): boolean => keywordOf(head) === "network";
export const isTask = (head: Head): boolean =>
  head.kind === "behavior" && ["mission", "task", "reaction"].includes(head.keyword);

export const ofKind = (holder: Part | undefined, kind: Head["kind"]): Part[] =>
  holder?.children.filter((it) => it.head.kind === kind) ?? [];

export const networkOf = (part: Part): Part | undefined =>
  lineage(part).find((it) => isNetwork(it.head));

/** The behavior that a formula in this part calls, in its default version if it has one. */
export function calleeOf(model: Model, part: Part, formula: Formula): Part | undefined {
  const name = nameOf(formula);
  const versions = name === declared(itemOf(part).head) ? [] : model.behaviors.get(name ?? "");
  const callee =
    versions?.find(({ head }) => head.kind === "behavior" && !head.version.length) ?? versions?.[0];
  if (callee?.head.kind !== "behavior" || formula.kind !== "call") return undefined;
  const meansAction = isTask(callee.head) && !callee.head.parameters.length;
  return meansAction && formula.arguments.length ? undefined : callee;
}

/** What going into a part shows. */
export function insideOf(model: Model, part: Part): Part | undefined {
  const { head } = part;
  if (head.kind === "state" || (head.kind === "block" && isNetwork(head))) return part;
  if (head.kind !== "leaf") return undefined;
  const name = nameOf(head.value);
  const named = model.root.children.find(
    (it) => name && it.head.kind !== "behavior" && declared(it.head) === name,
  );
  return calleeOf(model, part, head.value) ?? named;
}

/** The part whose diagram shows this one. */
export function viewFor(part: Part): Part {
  return lineage(part.parent).find((it) => isNetwork(it.head)) ?? itemOf(part);
}

/** A name that no part of the file has. */
export function freeName(holder: Part, stem: string): string {
  const taken = new Set(below(holder).map((it) => declared(it.head)));
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}_${count}`;
    if (!taken.has(name)) return name;
  }
}

/** Whether a formula in or below the part has this name. */
export function mentions(part: Part, name: string): boolean {
  const has = (value: unknown): boolean =>
    typeof value === "object" &&
    value !== null &&
    (nameOf(value as Formula) === name || Object.values(value).some(has));
  return has(part.head) || part.children.some((child) => mentions(child, name));
}
