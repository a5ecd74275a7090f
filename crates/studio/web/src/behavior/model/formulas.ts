/** Making formulas, and matching their arguments to parameters. */

import type { Argument, Formula, FormulaOf, Operator, Parameter, Sort } from "./types";

export const BOOL: Sort = { kind: "bool" };
export const ENTITY: Sort = { kind: "handle", name: "entity" };
export const quantity = (unit: string): Sort => ({ kind: "number", unit });
export const PLAIN: Sort = quantity("");

export const number = (value: number, unit = ""): Formula => ({ kind: "number", value, unit });
export const text = (value: string): Formula => ({ kind: "text", value });

export function call(name: string, ...values: Formula[]): FormulaOf<"call"> {
  return { kind: "call", name, arguments: values.map((value) => ({ value })) };
}

export function binary(operator: Operator, left: Formula, right: Formula): Formula {
  return { kind: "binary", operator, left, right };
}

/** What the user has yet to choose. */
export const blank = (what: string): Formula => call("placeholder", text(what));
export const BLANK_CONDITION: Formula = blank("a condition");

export const nameOf = (formula?: Formula | null): string | undefined =>
  formula?.kind === "call" ? formula.name : undefined;

export const isBlank = (formula: Formula): boolean => nameOf(formula) === "placeholder";

export const isJoint = (operator: Operator): boolean => operator === "and" || operator === "or";
export const isArithmetic = (operator: Operator): boolean => "+-*/".includes(operator);
export const isComparison = (it: Operator): boolean => !isJoint(it) && !isArithmetic(it);

export const isSame = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

function positionOf(list: Argument[], parameters: Parameter[], index: number): number {
  return list.findIndex((it, at) => (it.name ? it.name === parameters[index]?.name : at === index));
}

export function given(
  list: Argument[],
  parameters: Parameter[],
  index: number,
): Formula | undefined {
  return list[positionOf(list, parameters, index)]?.value;
}

/** Sets or leaves out one argument. The others stay as they are written, where they can. */
export function withArgument(
  list: Argument[],
  parameters: Parameter[],
  index: number,
  value: Formula | undefined,
): Argument[] {
  const position = positionOf(list, parameters, index);
  if (value && position >= 0) return list.with(position, { ...list[position], value });
  if (value) {
    const isNext = list.filter((it) => !it.name).length === index && !parameters[index]?.isNamed;
    return isNext
      ? list.toSpliced(index, 0, { value })
      : [...list, { name: parameters[index]?.name, value }];
  }
  const named = (it: Argument, at: number): Argument =>
    at > position && !it.name ? { ...it, name: parameters[at]?.name } : it;
  return position < 0 ? list : list.map(named).toSpliced(position, 1);
}

/** The operands of a chain such as `a and b and c`. */
export function chain(formula: Formula, operator: Operator): Formula[] {
  const goesOn = formula.kind === "binary" && formula.operator === operator;
  return goesOn ? [...chain(formula.left, operator), formula.right] : [formula];
}

export function joined(operator: Operator, operands: Formula[]): Formula {
  return operands.reduce((left, right) => binary(operator, left, right));
}
