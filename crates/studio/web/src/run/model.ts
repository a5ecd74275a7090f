/** One moment of a run, whatever it comes from. Rust's `studio/runs/view.rs` makes it. */

import type { Figure, Point, Shot, Stance, Trail } from "../map/types";

export interface Frame {
  revision: number;
  /** Changes when the run is started again, or gets another source. */
  generation: number;
  isPlaying: boolean;
  speed: number;
  standing: Standing;
  figures: RunFigure[];
  trails: Trail[];
  shots: Shot[];
  /** Newest first. */
  rows: Row[];
  /** The times of key events. */
  marks: number[];
  subject: Subject | null;
}

export interface RunFigure extends Figure {
  speed: number | null;
}

/** Times are seconds on the run's clock. */
export interface Standing {
  kind: "live" | "joined" | "left" | "recorded" | "attached";
  time: number;
  start: number;
  /** The latest moment that can be shown. */
  reached: number;
  end: number;
  step: number;
  seed: number | null;
  outcome: string | null;
  scenario: string | null;
  isStale: boolean;
  isReview: boolean;
  /** Whether nobody has a position, so that there is no map. */
  lacksPlaces: boolean;
  problem: string | null;
  remark: string | null;
  breakpoints: Breakpoint[];
  stop: { breakpoint: number; entity: string } | null;
  driven: string[];
  /** While a recording is made: who has been driven, with the present one last. */
  takes: string[];
}

export interface Breakpoint {
  id?: number;
  file: string;
  entity: string | null;
  start: number | null;
  condition: string;
  isEnabled: boolean;
  node?: string;
  problem?: string | null;
}

export interface Row {
  time: number;
  who: string;
  what: string;
  why: string;
  isKey: boolean;
}

export type Scope = "nothing" | "key" | "selected" | "all";

export interface Subject {
  name: string;
  circumstances: Circumstances | null;
  inspection: Inspection | null;
  behavior: Running | null;
}

export interface Running {
  file: string;
  entry: string;
  key: string;
  text: string;
}

export interface Circumstances {
  movedBy: "behavior" | "route" | "replay" | "remote" | "driver" | "nothing";
  unit: string | null;
  suppression: number;
  rounds: [number, number] | null;
  hasStances: boolean;
  sightRange: number;
  fieldOfView: number;
  perceived: Perceived[];
  inbox: string[];
}

export interface Perceived {
  name: string;
  relation: "enemy" | "friend" | "neutral" | "object";
  position: Point;
  distance: number;
  /** Null if its present state is known. */
  age: number | null;
  alive: boolean;
}

/** Places are offsets in the UTF-8 bytes of the behavior's text. */
export interface Inspection {
  active: number[];
  stack: Line[];
  plan: Line[];
  reasons: Line[];
  scores: Score[];
  values: Value[];
}

export interface Line {
  depth: number;
  kind: string;
  text: string;
  note: string;
  definition: string;
  start: number;
  time: number | null;
}

export interface Score {
  reasoner: number;
  option: Line;
  score: number | null;
  chosen: boolean;
}

export interface Value {
  name: string;
  kind: "local" | "parameter" | "variable" | "shared";
  ty: string;
  value: string;
  choices: string[];
}

/** What an entity can be told to do. */
export interface Choices {
  /** The names of the scenario's things, by their type. */
  things: Record<string, string[]>;
  entries: { name: string; kind: string; settings: Setting[] }[];
}

export interface Setting {
  name: string;
  ty: string;
  default: string | null;
  choices: string[];
}

/** Speeds are multiples of the body's usual one. */
export type Course =
  "Stop" | { Go: { direction: Point; speed: number } } | { GoTo: { point: Point; speed: number } };

export interface Steering {
  course: Course;
  stance: Stance | null;
  aim: Point | null;
  fires: boolean;
}

export const isBehind = ({ time, reached }: Standing): boolean => time < reached - 1e-6;

/** Whether an instructor can change the world. */
export const canAct = ({ kind }: Standing): boolean => kind === "live" || kind === "joined";

export function clock(seconds: number): string {
  const tenths = Math.round(Math.max(seconds, 0) * 10);
  const within = ((tenths % 600) / 10).toFixed(1).padStart(4, "0");
  return `${Math.floor(tenths / 600)}:${within}`;
}

/** Items, each with a key that is unique among them and the same from frame to frame. */
export function keyed<T>(items: readonly T[], name: (item: T) => string): [string, T][] {
  const seen = new Map<string, number>();
  return items.map((item) => {
    const count = (seen.get(name(item)) ?? 0) + 1;
    seen.set(name(item), count);
    return [`${name(item)} ${count}`, item];
  });
}

/** A bare number that is typed for a quantity is taken to be in the unit shown. */
export function withUnit({ ty, choices }: Pick<Setting, "ty" | "choices">, text: string): string {
  const isQuantity = choices.length === 0 && !["number", "entity", "route", "area"].includes(ty);
  return isQuantity && /^\s*-?[\d.]+\s*$/.test(text) ? `${text.trim()} ${ty}` : text;
}
