/** What can stand for a value of a type. */

import { addVariable } from "../editing/commands";
import type { Editor } from "../editing/editor";
import {
  BLANK_CONDITION,
  binary,
  blank,
  call,
  isBlank,
  isSame,
  number,
  PLAIN,
} from "../model/formulas";
import { entryOf } from "../model/language/builtin";
import { CURVES, FUNCTIONS } from "../model/language/functions";
import { type Scope, sortOf, visibleWords, type Word } from "../model/scope";
import { curveOver, startCall, startOf, withArticle } from "../model/starts";
import type { Formula, Operator, Sort } from "../model/types";
import { saySort, spaced } from "../model/wording";
import type { Pick } from "./Picker";

export const ARITHMETIC: [Operator, string][] = [
  ["+", "plus"],
  ["-", "minus"],
  ["*", "times"],
  ["/", "divided by"],
];

export interface Slot {
  value: Formula;
  /** Without one, anything fits. */
  sort?: Sort;
  onChange: (value: Formula) => void;
  /** Whether it starts a condition, which the owner completes by comparing it. */
  isSubject?: boolean;
  /** Whether only a constant will do. */
  isConstant?: boolean;
}

export function labelOf(word: Word): string {
  const builtin = word.origin === "function" && entryOf({ ...CURVES, ...FUNCTIONS }, word.name);
  return builtin ? builtin.label : spaced(word.name);
}

function groupOf({ origin, gives }: Word): string {
  if (origin === "function") return "Functions";
  if (origin !== "world") return "From this file";
  const kind = typeof gives === "object" ? gives.kind : "number";
  return { bool: "Conditions", number: "Measurements", choice: "Measurements", handle: "Entities" }[
    kind
  ];
}

const GROUPS = [
  "Values",
  "From this file",
  "Conditions",
  "Measurements",
  "Entities",
  "Measurements, through a curve",
  "Calculate",
  "Functions",
  "Other",
];

export function picksFor(editor: Editor, scope: Scope, slot: Slot): Pick[] {
  const { value, sort, onChange, isSubject, isConstant } = slot;
  const picks: Pick[] = [];
  const offer = (group: string, label: string, make: () => Formula, doc?: string): void => {
    picks.push({ group, label, doc, run: () => onChange(make()) });
  };
  const isQuantity = !sort || sort.kind === "number";
  if (isQuantity && !isSubject) offer("Values", "a number", () => startOf(scope, sort));
  if (sort?.kind === "choice")
    for (const name of sort.names) offer("Values", spaced(name), () => call(name));
  if (sort?.kind === "handle" && sort.name === "action") {
    for (const { name, doc } of scope.words.filter((it) => it.role === "action"))
      offer("Values", spaced(name), () => call(name), doc);
    return picks;
  }
  if (sort?.kind === "handle")
    offer("Other", "none", () => call("none"), `No ${sort.name} at all.`);
  if (isSubject || sort?.kind === "bool")
    for (const is of [true, false])
      offer(
        "Other",
        String(is),
        () => ({ kind: "bool", value: is }),
        is ? "Always holds." : "Never holds.",
      );
  if (isConstant) return picks;

  for (const word of visibleWords(scope).filter((it) => it.role === "value")) {
    const { gives } = word;
    const fits =
      !sort ||
      !gives ||
      isSame(gives, sort) ||
      (typeof gives === "number" && (isQuantity || word.name === "if"));
    const isMeasure =
      word.origin !== "function" && typeof gives === "object" && gives.kind === "number";
    if (fits)
      offer(groupOf(word), labelOf(word), () => startCall(scope, word, sort, value), word.doc);
    else if (isMeasure && isSame(sort, PLAIN))
      offer(
        "Measurements, through a curve",
        labelOf(word),
        () => curveOver(scope, "ramp", startCall(scope, word)),
        word.doc,
      );
  }
  const own = sortOf(scope, value);
  if (own?.kind === "number")
    for (const [operator, words] of ARITHMETIC)
      offer("Calculate", `this, ${words}…`, () =>
        binary(operator, value, "+-".includes(operator) ? startOf(scope, own) : number(2)),
      );
  if (isSubject) {
    const several = (): Formula =>
      binary("or", own?.kind === "bool" ? value : BLANK_CONDITION, BLANK_CONDITION);
    offer(
      "Other",
      "a group of conditions",
      several,
      "Conditions in brackets, with their own “and” or “or”.",
    );
  } else if (!isBlank(value))
    offer(
      "Other",
      "leave it open",
      () => blank(withArticle(sort ? saySort(sort) : "value")),
      "Marks it as still to fill in.",
    );
  if (sort && !isSubject) {
    const noun = sort.kind === "handle" && sort.name !== "entity" ? sort.name : "variable";
    picks.push({
      group: "From this file",
      label: `new ${noun}…`,
      run: () => addVariable(editor, sort, onChange),
    });
  }
  return picks.sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group));
}
