/** Sensible first values, so that whatever is added is valid or plainly left to fill in. */

import {
  BLANK_CONDITION,
  binary,
  blank,
  call,
  ENTITY,
  isBlank,
  isSame,
  nameOf,
  number,
  PLAIN,
  withArgument,
} from "./formulas";
import { isCurve, type Scope, sortOf, visibleWords, type Word, wordOf } from "./scope";
import { shapeBetween } from "./shapes";
import type { Argument, Formula, FormulaOf, Parameter, Sort } from "./types";

const USUAL = new Map([
  ["m", 30],
  ["s", 5],
  ["deg", 30],
  ["m/s", 2],
]);
const WIDEST = new Map([
  ["m", 100],
  ["s", 30],
  ["deg", 90],
  ["m/s", 5],
]);

export const withArticle = (noun: string): string => `${/^[aeio]/.test(noun) ? "an" : "a"} ${noun}`;

export function startOf(scope: Scope, sort: Sort | undefined, range?: Parameter["range"]): Formula {
  switch (sort?.kind) {
    case "bool":
      return BLANK_CONDITION;
    case "choice":
      return call(sort.names[0] ?? "none");
    case "handle": {
      const action = sort.name === "action" && scope.words.find((it) => it.role === "action");
      if (action) return call(action.name);
      const fitting = visibleWords(scope).filter((it) => isSame(it.gives, sort));
      const own = fitting.find((it) => it.origin !== "world" && !it.parameters.length);
      const usual = fitting.find((it) => it.name === "nearest_enemy");
      const word = fitting.find((it) => it.name === "target") ?? own ?? usual;
      return word ? call(word.name) : blank(withArticle(sort.name));
    }
    default: {
      const value = USUAL.get(sort?.unit ?? "") ?? 1;
      return number(
        Math.min(Math.max(value, range?.[0] ?? value), range?.[1] ?? value),
        sort?.unit,
      );
    }
  }
}

/** Whether a call is valid here without an argument for this parameter. */
export function isOptional(scope: Scope, parameters: Parameter[], parameter: Parameter): boolean {
  const has = (name?: string): boolean =>
    [...scope.words, ...parameters.filter((it) => it !== parameter)].some((it) => it.name === name);
  if (parameter.start)
    return (
      !isSame(parameter.sort, ENTITY) ||
      nameOf(parameter.start) === "none" ||
      has(nameOf(parameter.start) ?? "")
    );
  const isHandedDown = (it: Word): boolean => it.origin === "here" && it.name === parameter.name;
  return parameter.isOptional ?? (isSame(parameter.sort, ENTITY) && scope.words.some(isHandedDown));
}

export function startArgument(scope: Scope, { usual, start, sort, range }: Parameter): Formula {
  if (usual) return usual;
  if (start?.kind === "bool") return { kind: "bool", value: !start.value };
  return start?.kind === "number" && start.value < 1000 ? start : startOf(scope, sort, range);
}

export function startArguments(scope: Scope, parameters: Parameter[]): Argument[] {
  return parameters.reduce<Argument[]>(
    (list, parameter, index) =>
      isOptional(scope, parameters, parameter)
        ? list
        : withArgument(list, parameters, index, startArgument(scope, parameter)),
    [],
  );
}

/** A call of a word. A function starts from the value that it replaces, if that fits. */
export function startCall(
  scope: Scope,
  word: Word,
  wanted?: Sort,
  old?: Formula,
): FormulaOf<"call"> {
  if (word.origin !== "function")
    return { kind: "call", name: word.name, arguments: startArguments(scope, word.parameters) };
  if (isCurve(word)) {
    const inner =
      old?.kind === "call" && isCurve(wordOf(scope, old)) ? old.arguments[0]?.value : old;
    const varies = inner && inner.kind !== "number" && sortOf(scope, inner)?.kind === "number";
    return curveOver(scope, word.name, varies ? inner : someQuantity(scope));
  }
  const first = word.parameters.findIndex(
    (it) => old && !isBlank(old) && (!it.sort || isSame(it.sort, sortOf(scope, old))),
  );
  const sort = wanted ?? (old && sortOf(scope, old));
  const values = word.parameters.map((it, index) =>
    index === first && old ? old : startArgument(scope, { sort, ...it }),
  );
  return call(word.name, ...values);
}

export function someQuantity(scope: Scope): Formula {
  const quantities = visibleWords(scope).filter(
    ({ gives, origin }) =>
      origin === "world" && typeof gives === "object" && gives.kind === "number",
  );
  return quantities[0] ? startCall(scope, quantities[0]) : blank("a quantity");
}

/** A stretch in which a quantity of this type usually lies, and its unit. */
export function usualStretch(sort: Sort | undefined): [low: number, high: number, unit: string] {
  const unit = sort?.kind === "number" ? sort.unit : "";
  return [0, WIDEST.get(unit) ?? 1, unit];
}

export function curveOver(scope: Scope, shape: string, x: Formula): FormulaOf<"call"> {
  return call(shape, x, ...shapeBetween(shape, ...usualStretch(sortOf(scope, x) ?? PLAIN)));
}

/** Makes a condition of any value, by comparing it. */
export function asCondition(scope: Scope, subject: Formula): Formula {
  const [sort, term] = [sortOf(scope, subject), wordOf(scope, subject)?.terms?.[0]];
  if (term) return binary("is", subject, call(term));
  if (sort?.kind === "bool" || isBlank(subject)) return subject;
  if (sort?.kind === "handle") return call("known", subject);
  if (sort?.kind === "choice") return binary("==", subject, startOf(scope, sort));
  return binary(nameOf(subject)?.startsWith("time_in") ? ">" : "<", subject, startOf(scope, sort));
}
