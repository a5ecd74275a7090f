/** The names that a part can use, so that forms offer only what fits. Rust has the last word. */

import { BOOL, given, isArithmetic, isSame, nameOf, PLAIN, quantity } from "./formulas";
import { type Builtin, entryOf } from "./language/builtin";
import { CURVES, FUNCTIONS, IN_TRANSITIONS } from "./language/functions";
import { BLOCKS } from "./language/nodes";
import { below, declared, isTask, itemOf, lineage, type Model, type Part } from "./model";
import { shapeParameters } from "./shapes";
import type { Formula, FormulaOf, Parameter, Sort } from "./types";

export interface Word {
  name: string;
  doc: string;
  role: "action" | "behavior" | "value";
  origin: "here" | "file" | "world" | "function";
  parameters: Parameter[];
  gives?: Sort | number;
  isSettable?: boolean;
  isTask?: boolean;
  /** Of a fuzzy variable. */
  terms?: string[];
}

export interface Scope {
  model: Model;
  /** The nearest meaning first. */
  words: Word[];
}

export const valuesOf = (descriptor: Part): string[] => [
  "any",
  ...below(descriptor).flatMap((it) => declared(it.head) ?? []),
];

function builtins(table: Record<string, Builtin>, origin: Word["origin"]): Word[] {
  return Object.entries(table).map(([name, { doc, parameters = [], gives }]) => ({
    ...{ name, doc, parameters, origin, role: "value" },
    gives: gives ?? PLAIN,
  }));
}

function value(name: string, gives: Sort | undefined, doc: string, rest?: Partial<Word>): Word {
  return { name, gives, doc, role: "value", origin: "here", parameters: [], ...rest };
}

function declaredBy(part: Part): Word[] {
  const { head, note } = part;
  const file = { origin: "file", isSettable: true } as const;
  switch (head.kind) {
    case "behavior": {
      const { parameters } = head;
      const rest = { role: "behavior", origin: "file", parameters, isTask: isTask(head) } as const;
      return [value(head.name, undefined, note ?? `A ${head.keyword} of this file.`, rest)];
    }
    case "feature":
    case "fuzzy":
    case "model": {
      const terms = head.kind === "fuzzy" ? valuesOf(part).slice(1) : undefined;
      const gives = head.kind === "model" ? head.sort : part.gives;
      const rest = { origin: "file", parameters: head.parameters, terms } as const;
      return [value(head.name, gives, note ?? "Defined in this file.", rest)];
    }
    case "descriptor":
      return [
        value(head.name, { kind: "choice", names: valuesOf(part) }, note ?? "A descriptor.", file),
      ];
    case "gauge":
      return [
        value(head.name, PLAIN, note ?? "A gauge.", file),
        ...part.children.flatMap(declaredBy),
      ];
    case "blackboard":
      return part.children.flatMap(declaredBy);
    case "variable":
      return [value(head.name, head.sort, note ?? "A variable.", file)];
    case "mode":
      return [value(head.name, BOOL, note ?? "A mode of a gauge.", { origin: "file" })];
    default:
      return [];
  }
}

function declaredAround({ head, children }: Part): Word[] {
  if (head.kind === "transition") return builtins(IN_TRANSITIONS, "here");
  if (head.kind === "block" && head.keyword === "option") {
    const each = nameOf(given(head.arguments, BLOCKS.option?.parameters ?? [], 2));
    if (!each) return [];
    const candidate = value(each, { kind: "handle", name: "entity" }, "The option's candidate.");
    return [candidate, value("rank", PLAIN, "The candidate's place, counted from 1.")];
  }
  const locals = children.flatMap(({ head }) =>
    head.kind === "local"
      ? value(head.name, head.sort, "A variable of the network.", { isSettable: true })
      : [],
  );
  const parameters = "parameters" in head ? head.parameters : [];
  return [...locals, ...parameters.map((it) => value(it.name, it.sort, "A parameter."))];
}

export function scopeOf(model: Model, part: Part): Scope {
  const item = itemOf(part);
  // A definition is hidden from its own body.
  const own = "parameters" in item.head ? item.head.name : undefined;
  const file = model.root.children.flatMap(declaredBy).filter((it) => it.name !== own);
  const world = model.catalog.words.map(
    ({ gives, ...word }): Word => ({
      ...{ ...word, origin: "world", gives: gives ?? undefined },
      role: gives ? "value" : "action",
    }),
  );
  const functions = builtins({ ...CURVES, ...FUNCTIONS }, "function");
  return {
    model,
    words: [...lineage(part).flatMap(declaredAround), ...file, ...world, ...functions],
  };
}

/** Each name once, in its nearest meaning. */
export function visibleWords({ words }: Scope): Word[] {
  const seen = new Set<string>();
  return words.filter(({ name }) => !seen.has(name) && seen.add(name));
}

export function wordOf({ words }: Scope, formula: Formula): Word | undefined {
  if (formula.kind !== "call") return undefined;
  const named = words.filter((it) => it.name === formula.name);
  return named.find((it) => it.parameters.length > 0 || !formula.arguments.length) ?? named[0];
}

export const isCurve = (word?: Word): boolean =>
  word?.origin === "function" && !!entryOf(CURVES, word.name);

/** The parameters of a call, with the types that follow from its other arguments. */
export function parametersOf(scope: Scope, formula: FormulaOf<"call">): Parameter[] {
  const word = wordOf(scope, formula);
  const sortAt = (index: number): Sort | undefined =>
    sortOf(scope, formula.arguments[index]?.value);
  if (isCurve(word))
    return [
      { name: "x", label: "of" },
      ...shapeParameters(formula.name, formula.arguments.length - 1, sortAt(0)),
    ];
  const parameters = word?.parameters ?? [];
  const further = word?.origin === "function" ? formula.arguments.slice(parameters.length) : [];
  return [...parameters, ...further.map((): Parameter => ({ name: "and", like: 0 }))].map((it) =>
    it.like === undefined ? it : { ...it, sort: sortAt(it.like) },
  );
}

export function measureOf({ model }: Scope, unit: string): { base: string; factor: number } {
  return model.catalog.units.find((it) => it.symbol === unit) ?? { base: unit, factor: 1 };
}

/** Undefined where only the compiler can tell. */
export function sortOf(scope: Scope, formula: Formula | undefined): Sort | undefined {
  switch (formula?.kind) {
    case "number":
      return quantity(measureOf(scope, formula.unit).base);
    case "bool":
    case "not":
      return BOOL;
    case "negate":
      return sortOf(scope, formula.operand);
    case "call": {
      const gives = wordOf(scope, formula)?.gives;
      return typeof gives === "number" ? sortOf(scope, formula.arguments[gives]?.value) : gives;
    }
    case "binary": {
      const { operator } = formula;
      if (!isArithmetic(operator)) return BOOL;
      const [left, right] = [sortOf(scope, formula.left), sortOf(scope, formula.right)];
      if (operator === "+" || operator === "-") return left ?? right;
      if (isSame(right, PLAIN)) return left;
      if (operator === "*") return isSame(left, PLAIN) ? right : undefined;
      if (left?.kind !== "number" || right?.kind !== "number") return undefined;
      if (left.unit === right.unit) return PLAIN;
      const quotients = new Map([
        ["m:s", "m/s"],
        ["m:m/s", "s"],
        ["deg:s", "deg/s"],
        [":s", "1/s"],
      ]);
      const unit = quotients.get(`${left.unit}:${right.unit}`);
      return unit === undefined ? undefined : quantity(unit);
    }
    default:
      return undefined;
  }
}
