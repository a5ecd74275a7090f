/** Formulas and parts in plain words. */

import { given, isBlank, isJoint } from "./formulas";
import { type Builtin, entryOf } from "./language/builtin";
import { CLAUSES, DEFINITIONS, RULES } from "./language/definitions";
import { BLOCKS } from "./language/nodes";
import { calleeOf, isTask, type Model, type Part } from "./model";
import type { Argument, Formula, Head, Operator, Qualifier, Sort } from "./types";

export const spaced = (name: string): string => name.replaceAll("_", " ").trim() || name;
/** The name for what the user typed. The server refuses one that is still not valid. */
export const asName = (typed: string): string => typed.trim().replace(/[\s-]+/g, "_");
export const capitalized = (words: string): string =>
  words.charAt(0).toUpperCase() + words.slice(1);

const SIGNS: Partial<Record<Operator, string>> = {
  "<=": "≤",
  ">=": "≥",
  "==": "=",
  "!=": "≠",
  "*": "×",
  "/": "÷",
  "-": "−",
};
const LEVELS: Partial<Record<Operator, number>> = { or: 0, and: 1, "+": 4, "-": 4, "*": 5, "/": 5 };
const QUANTITIES = new Map([
  ["", "number"],
  ["m", "length"],
  ["s", "time"],
  ["deg", "angle"],
  ["m/s", "speed"],
  ["m/s^2", "acceleration"],
  ["deg/s", "turn rate"],
  ["1/s", "rate"],
]);

export function say(formula: Formula, tightest = 0): string {
  const grouped = (level: number, words: string): string =>
    level < tightest ? `(${words})` : words;
  switch (formula.kind) {
    case "number": {
      const unit = formula.unit.replace(/^1\//, "/");
      return `${formula.value}${/^[a-z]/i.test(unit) ? "\u00a0" : ""}${unit}`;
    }
    case "bool":
      return String(formula.value);
    case "text":
      return formula.value;
    case "not": {
      const { operand } = formula;
      if (operand.kind === "binary" && operand.operator === "is")
        return grouped(3, `${say(operand.left, 4)} is not ${say(operand.right, 4)}`);
      return grouped(2, `not ${say(operand, 4)}`);
    }
    case "negate":
      return `−${say(formula.operand, 6)}`;
    case "call": {
      const [first] = formula.arguments;
      if (isBlank(formula) && first) return `[${say(first.value)}]`;
      return spaced(formula.name) + (first ? ` (${sayAll(formula.arguments)})` : "");
    }
    case "binary": {
      const { operator, left, right } = formula;
      const level = LEVELS[operator] ?? 3;
      const isMixed =
        left.kind === "binary" && isJoint(left.operator) && left.operator !== operator;
      const [first, second] = [say(left, isMixed ? 2 : level), say(right, Math.max(2, level + 1))];
      return grouped(level, `${first} ${SIGNS[operator] ?? operator} ${second}`);
    }
  }
}

function sayAll(list: Argument[]): string {
  return list.map(({ name, value }) => (name ? `${spaced(name)}: ` : "") + say(value)).join(", ");
}

export function saySort(sort: Sort): string {
  if (sort.kind === "number") return QUANTITIES.get(sort.unit) ?? `quantity in ${sort.unit}`;
  return sort.kind === "handle"
    ? sort.name
    : { bool: "true or false", choice: "choice" }[sort.kind];
}

export function sayVersion(version: Qualifier[]): string {
  return version.map((it) => `${spaced(it.descriptor)}: ${spaced(it.value)}`).join(", ");
}

/** The language's description of a kind of part. */
export function builtinOf(head: Head): Builtin | undefined {
  if (head.kind === "block") return entryOf(BLOCKS, head.keyword);
  if (head.kind === "clause") return entryOf(CLAUSES, head.keyword);
  if (head.kind === "rule")
    return entryOf(RULES, head.value.kind === "call" ? head.value.name : "");
  return entryOf(DEFINITIONS, "keyword" in head ? head.keyword : head.kind);
}

export type Tone =
  | "root"
  | "flow"
  | "choice"
  | "condition"
  | "action"
  | "call"
  | "memory"
  | "state"
  | "transition"
  | "interrupt"
  | "goal"
  | "open";

export interface Caption {
  tone: Tone;
  title: string;
  detail?: string;
}

export function captionOf(model: Model, part: Part): Caption {
  const { head } = part;
  const builtin = builtinOf(head);
  const label = builtin?.label ?? "";
  switch (head.kind) {
    case "behavior": {
      const inputs = head.parameters.map((it) => spaced(it.name)).join(", ");
      const isPlanned = isTask(head) && part.children.every((it) => it.head.kind === "clause");
      const detail = [
        label,
        inputs && `(${inputs})`,
        head.version.length && `for ${sayVersion(head.version)}`,
        isPlanned && "· planned from tasks",
      ];
      return { tone: "root", title: spaced(head.name), detail: detail.filter(Boolean).join(" ") };
    }
    case "feature":
    case "fuzzy":
      return { tone: "root", title: spaced(head.name), detail: say(head.value) };
    case "model":
    case "gauge":
    case "descriptor":
      return { tone: "root", title: spaced(head.name), detail: label };
    case "blackboard":
      return { tone: "root", title: head.shared ? `Shared by ${head.shared}` : label };
    case "settings":
      return { tone: "root", title: [label || spaced(head.keyword), head.label].join(" ").trim() };
    case "block": {
      const tone = ["reasoner", "option"].includes(head.keyword) ? "choice" : "flow";
      const first = given(head.arguments, builtin?.parameters ?? [], 0);
      if (head.keyword === "placeholder")
        return { tone: "open", title: first ? say(first) : label };
      const suffix = first && ["repeat", "retry"].includes(head.keyword) ? " times" : "";
      const prefix = head.keyword === "option" ? "score " : "";
      return {
        tone,
        title: label,
        detail: prefix + sayAll(head.arguments) + suffix || builtin?.gist,
      };
    }
    case "leaf": {
      const { value } = head;
      if (isBlank(value)) return { tone: "open", title: say(value) };
      const isCall = calleeOf(model, part, value);
      if (value.kind !== "call" || !(isCall || model.actions.has(value.name)))
        return { tone: "condition", title: say(value) };
      return {
        tone: isCall ? "call" : "action",
        title: spaced(value.name),
        detail: sayAll(value.arguments),
      };
    }
    case "set":
      return {
        tone: "memory",
        title: `set ${spaced(head.variable)}`,
        detail: `to ${say(head.value)}`,
      };
    case "state":
      return { tone: "state", title: spaced(head.name) };
    case "transition": {
      const links = head.links.map(({ variable, value }, index) => {
        const joint = !index
          ? ""
          : variable || head.links[index - 1]?.variable
            ? ", then "
            : " and ";
        return (
          joint +
          (variable
            ? `set ${spaced(variable)} to ${say(value)}`
            : say(value, head.links.length > 1 ? 1 : 0))
        );
      });
      return {
        tone: head.end === "interrupt" ? "interrupt" : "transition",
        title: links.join("") || "succeeded",
      };
    }
    case "clause": {
      const tone =
        head.keyword === "achieves"
          ? "goal"
          : ["needs", "when", "unless"].includes(head.keyword)
            ? "condition"
            : "flow";
      return {
        tone,
        title: label,
        detail:
          head.keyword === "uses" ? "to plan with" : head.values.map((it) => say(it)).join(", "),
      };
    }
    case "variable":
    case "local":
      return {
        tone: "memory",
        title: spaced(head.name),
        detail: saySort(head.sort) + (head.start ? `, at first ${say(head.start)}` : ""),
      };
    case "rule":
      return {
        tone: "action",
        title: label || "Rule",
        detail: head.value.kind === "call" ? sayAll(head.value.arguments) : say(head.value),
      };
    case "mode":
      return {
        tone: "condition",
        title: spaced(head.name),
        detail: `from ${sayAll(head.arguments)}`,
      };
    case "term":
    case "setting":
      return {
        tone: head.kind === "term" ? "condition" : "memory",
        title: spaced(head.name),
        detail: say(head.value),
      };
    case "value":
      return {
        tone: "choice",
        title: spaced(head.name),
        detail: versionsFor(model, part, head.name),
      };
    case "file":
      return { tone: "root", title: "File" };
  }
}

function versionsFor(model: Model, value: Part, name: string): string | undefined {
  const owner = model.root.children[value.path[0] ?? 0]?.head;
  const fits = (it: Qualifier): boolean =>
    owner?.kind === "descriptor" && it.descriptor === owner.name && it.value === name;
  const names = model.root.children.flatMap(({ head }) =>
    head.kind === "behavior" && head.version.some(fits) ? spaced(head.name) : [],
  );
  return names.length ? `has its own ${[...new Set(names)].join(", ")}` : undefined;
}
