/** What the `behaviors` service sends and takes. Its Rust source explains each field. */

export type Operator =
  ("or" | "and") | ("<" | "<=" | ">" | ">=" | "==" | "!=" | "is") | ("+" | "-" | "*" | "/");

export type Formula =
  | { kind: "number"; value: number; unit: string }
  | { kind: "bool"; value: boolean }
  | { kind: "text"; value: string }
  | { kind: "call"; name: string; arguments: Argument[] }
  | { kind: "not"; operand: Formula }
  | { kind: "negate"; operand: Formula }
  | { kind: "binary"; operator: Operator; left: Formula; right: Formula };

export type FormulaOf<Kind extends Formula["kind"]> = Extract<Formula, { kind: Kind }>;

export interface Argument {
  name?: string;
  value: Formula;
}

/** A type. */
export type Sort =
  | { kind: "bool" }
  | { kind: "number"; unit: string }
  | { kind: "choice"; names: string[] }
  | { kind: "handle"; name: string };

export interface Variable {
  name: string;
  sort: Sort;
  start?: Formula | null;
}

export interface Qualifier {
  descriptor: string;
  value: string;
}

export interface Link {
  variable?: string | null;
  value: Formula;
}

export type Head =
  | { kind: "file" }
  | {
      kind: "behavior";
      keyword: string;
      name: string;
      parameters: Variable[];
      version: Qualifier[];
    }
  | { kind: "feature"; name: string; parameters: Variable[]; value: Formula }
  | { kind: "fuzzy"; name: string; parameters: Variable[]; value: Formula }
  | { kind: "model"; name: string; parameters: Variable[]; sort: Sort; at?: Formula | null }
  | { kind: "blackboard"; shared?: string | null }
  | { kind: "gauge"; name: string; start?: Formula | null }
  | { kind: "descriptor"; name: string; start?: Formula | null }
  | { kind: "settings"; keyword: string; label?: string | null }
  | { kind: "block"; keyword: string; arguments: Argument[] }
  | { kind: "leaf"; value: Formula }
  | { kind: "set"; variable: string; value: Formula }
  | { kind: "state"; name: string }
  | { kind: "transition"; links: Link[]; end: string; state?: string | null }
  | { kind: "clause"; keyword: string; values: Formula[] }
  | ({ kind: "variable" } & Variable)
  | ({ kind: "local" } & Variable)
  | { kind: "rule"; value: Formula }
  | { kind: "mode"; name: string; arguments: Argument[] }
  | { kind: "term"; name: string; value: Formula }
  | { kind: "setting"; name: string; value: Formula }
  | { kind: "value"; name: string };

export type HeadOf<Kind extends Head["kind"]> = Extract<Head, { kind: Kind }>;

export type Path = number[];

export interface Place {
  parent: Path;
  index: number;
}

export interface Draft {
  head: Head;
  children?: Draft[];
}

export type Operation =
  | { op: "insert"; place: Place; draft: Draft }
  | { op: "paste"; places: Place[]; text: string }
  | { op: "remove"; paths: Path[] }
  | { op: "move"; path: Path; place: Place }
  | { op: "update" | "wrap"; path: Path; head: Head }
  | { op: "duplicate"; path: Path; head?: Head }
  | { op: "unwrap"; path: Path }
  | { op: "note"; path: Path; text: string }
  | { op: "mark"; path: Path; name: string; argument?: string; on: boolean };

export interface Described {
  head: Head;
  bytes: [number, number];
  range: [number, number];
  marks?: [name: string, argument: string | null][];
  note?: string;
  gives?: Sort;
  children?: Described[];
}

export interface Problem {
  severity: "error" | "warning" | "placeholder";
  message: string;
  help: string | null;
  line: number | null;
  byte: number;
  range: [number, number];
}

export interface Answer {
  text: string;
  paths: Path[];
  items: Described[] | null;
  problems: Problem[];
}

export interface Parameter {
  name: string;
  /** Without one, it takes any value. */
  sort?: Sort;
  start?: Formula | null;
  range?: [number | null, number | null] | null;
  /** The rest is only for the language's own words. */
  label?: string;
  /** The index of the argument whose type it shares. */
  like?: number;
  /** What a form fills in. */
  usual?: Formula;
  isOptional?: boolean;
  isNamed?: boolean;
}

export interface Catalog {
  words: { name: string; doc: string; gives: Sort | null; parameters: Parameter[] }[];
  units: { symbol: string; base: string; factor: number }[];
}
