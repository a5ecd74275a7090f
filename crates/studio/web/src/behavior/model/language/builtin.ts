/** The language's own words, as forms present them. The world's words come from the server. */

import { BOOL, number, quantity } from "../formulas";
import type { Parameter, Sort } from "../types";

export interface Builtin {
  label: string;
  doc: string;
  /** A few words for its card. */
  gist?: string;
  parameters?: Parameter[];
  /** A type, or the index of the argument whose type it has. */
  gives?: Sort | number;
}

export type Table = Record<string, Builtin>;

export const TIME: Sort = quantity("s");
export const extra = (it: Parameter): Parameter => ({ ...it, isOptional: true, isNamed: true });
export const condition: Parameter = { name: "condition", sort: BOOL };
export const when: Parameter = { name: "when", sort: BOOL, isNamed: true };
export const duration: Parameter = { name: "duration", sort: TIME, usual: number(10, "s") };

/** A table's entry. Names come from files, so `constructor` must not find anything. */
export const entryOf = (table: Table, name = ""): Builtin | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;
