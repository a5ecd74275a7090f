/** The language's own words, as forms present them. The world's words come from the server. */

import { BOOL, call, number, PLAIN, quantity, text } from "./formulas";
import type { Parameter, Sort } from "./types";

export interface Builtin {
  label: string;
  doc: string;
  /** A few words for its card. */
  gist?: string;
  parameters?: Parameter[];
  /** A type, or the index of the argument whose type it has. */
  gives?: Sort | number;
}

type Table = Record<string, Builtin>;

const TIME: Sort = quantity("s");
const choice = (...names: string[]): Sort => ({ kind: "choice", names });
const extra = (it: Parameter): Parameter => ({ ...it, isOptional: true, isNamed: true });
const condition: Parameter = { name: "condition", sort: BOOL };
const when: Parameter = { name: "when", sort: BOOL, isNamed: true };
const times: Parameter = { name: "times", sort: PLAIN, usual: number(3), isOptional: true };
const duration: Parameter = { name: "duration", sort: TIME, usual: number(10, "s") };

/** A table's entry. Names come from files, so `constructor` must not find anything. */
export const entryOf = (table: Table, name = ""): Builtin | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;

export const COMPOSITES: Table = {
  sequence: {
    label: "Sequence",
    gist: "all, in order",
    doc: "Does its steps in order, and fails as soon as one fails.",
  },
  selector: {
    label: "Selector",
    gist: "first that works",
    doc: "Tries its alternatives in order, until one succeeds.",
  },
  reactive_sequence: {
    label: "Reactive sequence",
    gist: "keeps checking",
    doc: "A sequence that checks its earlier steps again on every tick.",
  },
  reactive_selector: {
    label: "Reactive selector",
    gist: "keeps checking",
    doc: "A selector that goes back to an earlier alternative as soon as that applies.",
  },
  persistent_sequence: {
    label: "Persistent sequence",
    gist: "keeps its place",
    doc: "A sequence that goes on where it was halted.",
  },
  persistent_selector: {
    label: "Persistent selector",
    gist: "keeps its place",
    doc: "A selector that goes on where it was halted.",
  },
  random_sequence: {
    label: "Random sequence",
    gist: "all, in any order",
    doc: "Does all its steps, in an order drawn by chance.",
  },
  random_selector: {
    label: "Random selector",
    gist: "tries in any order",
    doc: "Tries its alternatives in an order drawn by chance.",
  },
  random: {
    label: "Random",
    gist: "one, by chance",
    doc: "Does one of its children, each as likely as the others.",
  },
  parallel: {
    label: "Parallel",
    gist: "all at once",
    doc: "Does its children at the same time.",
    parameters: [{ name: "successes", sort: PLAIN, isOptional: true }],
  },
};

export const DECORATORS: Table = {
  guard: {
    label: "Guard",
    doc: "Runs its steps only as long as a condition holds.",
    parameters: [condition],
  },
  repeat: {
    label: "Repeat",
    gist: "forever",
    doc: "Does its steps again and again, until one fails.",
    parameters: [times],
  },
  retry: {
    label: "Retry",
    gist: "until it works",
    doc: "Tries its steps again after a failure.",
    parameters: [times],
  },
  timeout: { label: "Timeout", doc: "Gives up when the time is over.", parameters: [duration] },
  cooldown: {
    label: "Cooldown",
    doc: "Refuses to run again until the time has passed.",
    parameters: [duration],
  },
  invert: {
    label: "Invert",
    gist: "opposite result",
    doc: "Turns success into failure, and failure into success.",
  },
  uninterruptible: {
    label: "Uninterruptible",
    doc: "Finishes its steps before anything above may change its mind.",
  },
};

export const BLOCKS: Table = {
  ...COMPOSITES,
  ...DECORATORS,
  reasoner: {
    label: "Reasoner",
    gist: "best score",
    doc: "Gives each option a score, and takes the best or draws one.",
    parameters: [
      extra({ name: "pick", sort: choice("best", "draw"), usual: call("draw") }),
      extra({ name: "inertia", sort: PLAIN, usual: number(20, "%") }),
      extra({ name: "every", label: "choose again every", sort: TIME, usual: number(2, "s") }),
    ],
  },
  option: {
    label: "Option",
    doc: "One choice of a reasoner. It is out while its score is zero or less.",
    parameters: [
      { name: "score", sort: PLAIN },
      extra({ ...when, label: "only when" }),
      extra({ name: "each", label: "for each", usual: call("candidate") }),
      extra({ name: "among", usual: call("nearest_enemy", call("rank")) }),
      extra({ name: "up_to", sort: PLAIN, usual: number(4) }),
    ],
  },
  network: { label: "Network", gist: "states inside", doc: "States and transitions, as one step." },
  placeholder: {
    label: "Placeholder",
    doc: "Stands for something that you will work out later.",
    parameters: [
      { name: "text", label: "stands for", usual: text("something to do") },
      extra({
        name: "returns",
        label: "meanwhile",
        sort: choice("success", "failure", "running", "children"),
      }),
    ],
  },
};

export const DEFINITIONS: Table = {
  tree: { label: "Tree", doc: "Conditions and actions, in order of priority." },
  network: { label: "Network", doc: "States, and the transitions between them." },
  mission: { label: "Mission", doc: "A goal. The entity plans the tasks that reach it." },
  task: { label: "Task", doc: "A step for plans: what it needs, and what it achieves." },
  reaction: { label: "Reaction", doc: "Interrupts any plan when something happens." },
  feature: { label: "Feature", doc: "A name for a condition or a calculation." },
  fuzzy: { label: "Fuzzy variable", doc: "Terms such as near and far for a quantity." },
  gauge: { label: "Gauge", doc: "A level, such as alertness, that rises and fades." },
  descriptor: {
    label: "Descriptor",
    doc: "Kinds of entity, each of which can have its own version of a behavior.",
  },
  blackboard: {
    label: "Variables",
    doc: "What the entity remembers. A route or an area is the scenario's of the same name.",
  },
  body: { label: "Body", doc: "How the entity moves, and how often it decides." },
  individual: { label: "Individual", doc: "One entity's own parameters, descriptors and body." },
  model: { label: "Model", doc: "A learned decision. Its branches are edited in the text." },
};

export const CLAUSES: Table = {
  achieves: { label: "Achieves", doc: "The task succeeds when this is observed." },
  needs: { label: "Needs", doc: "Must hold at the start, and all the while that the task runs." },
  when: { label: "Starts when", doc: "Must hold before the task starts." },
  unless: { label: "Unless", doc: "While this holds, the task cannot start or go on." },
  uses: { label: "Uses", doc: "The tasks from which it is planned. Without this, it may use any." },
  cost: { label: "Cost", doc: "What it adds to a plan. Cheap plans are tried first." },
  abandons: { label: "Abandons", doc: "When it ends, the whole plan is given up." },
};

export const RULES: Table = {
  raise: {
    label: "Raise",
    doc: "Adds an amount each time that a condition becomes true, or at a rate (1/s) while it holds.",
    parameters: [{ name: "amount", usual: number(0.4) }, when],
  },
  fade: {
    label: "Fade",
    doc: "Falls at a steady rate.",
    parameters: [{ name: "rate", sort: quantity("1/s"), usual: number(0.02, "1/s") }],
  },
  halve: {
    label: "Halve",
    doc: "Falls by half in this time.",
    parameters: [{ ...duration, name: "every", isNamed: true }],
  },
  hold: { label: "Hold", doc: "Does not fall while a condition holds.", parameters: [when] },
  limit: {
    label: "Limit",
    doc: "The most that it reaches, instead of 1.",
    parameters: [{ name: "most", sort: PLAIN }],
  },
};

export const MODE: Parameter[] = [
  { name: "from", label: "on from", sort: PLAIN, usual: number(0.5) },
  extra({ name: "until", label: "off below", sort: PLAIN, usual: number(0.3) }),
];

export const BODY: Parameter[] = (
  [
    ["tick", 1, "s"],
    ["cadence", 2, "s"],
    ["speed", 1.5, "m/s"],
    ["max_speed", 5, "m/s"],
    ["acceleration", 2, "m/s^2"],
    ["braking", 2, "m/s^2"],
    ["turn_rate", 90, "deg/s"],
    ["turn_radius", 5, "m"],
    ["lag", 0.5, "s"],
    ["step", 0.1, "s"],
    ["delay", 1, "s"],
    ["window", 1, "s"],
  ] as const
).map(([name, value, unit]) => ({ name, sort: quantity(unit), usual: number(value, unit) }));

const x: Parameter = { name: "x", label: "of" };
const alike = (...names: string[]): Parameter[] => names.map((name) => ({ name, like: 0 }));
const past: Parameter[] = [x, { name: "window", label: "over", sort: TIME }];

/** Their parameters are those of their shapes, after the quantity. */
export const CURVES: Table = {
  ramp: { label: "ramp", doc: "From 0 to 1 in a straight line." },
  logistic: { label: "S-curve", doc: "From 0 to 1, smoothly." },
  bell: { label: "bell", doc: "1 in the middle, and less on either side." },
  curve: { label: "free curve", doc: "Straight lines through points of your own." },
};

export const SHAPES: Table = {
  ...CURVES,
  triangle: { label: "triangle", doc: "1 at one value, and 0 outside." },
  trapezoid: { label: "trapezoid", doc: "1 over a stretch, and 0 outside." },
};

export const FUNCTIONS: Table = {
  known: {
    label: "known",
    doc: "Whether there is such a value or entity.",
    parameters: [{ ...x, label: "what" }],
    gives: BOOL,
  },
  matches: {
    label: "matches",
    doc: "Whether a fuzzy condition reaches a threshold of your own.",
    parameters: [condition, { name: "threshold", sort: PLAIN, usual: number(0.8) }],
    gives: BOOL,
  },
  doing: {
    label: "doing",
    doc: "Whether this is the action that it started last.",
    parameters: [{ name: "action", sort: { kind: "handle", name: "action" } }],
    gives: BOOL,
  },
  degree: {
    label: "degree",
    doc: "How well a fuzzy condition fits, from 0 to 1.",
    parameters: [condition],
    gives: PLAIN,
  },
  held_for: {
    label: "held for",
    doc: "The time since a condition became true.",
    parameters: [condition],
    gives: TIME,
  },
  time_in_action: {
    label: "time in action",
    doc: "The time since it started its present action.",
    gives: TIME,
  },
  if: {
    label: "if",
    doc: "One of two values, by a condition.",
    parameters: [condition, { name: "then" }, { name: "otherwise", like: 1 }],
    gives: 1,
  },
  min: { label: "least", doc: "The smaller of two.", parameters: [x, ...alike("and")], gives: 0 },
  max: {
    label: "greatest",
    doc: "The greater of two.",
    parameters: [x, ...alike("and")],
    gives: 0,
  },
  clamp: {
    label: "clamp",
    doc: "A value, kept between two limits.",
    parameters: [x, ...alike("low", "high")],
    gives: 0,
  },
  abs: { label: "size", doc: "A value without its sign.", parameters: [x], gives: 0 },
  ago: { label: "ago", doc: "What a value was a while ago.", parameters: past, gives: 0 },
  change: {
    label: "change",
    doc: "By how much a value has grown lately.",
    parameters: past,
    gives: 0,
  },
  average: { label: "average", doc: "The mean of a value lately.", parameters: past, gives: 0 },
  lowest: {
    label: "lowest",
    doc: "The least that a value has been lately.",
    parameters: past,
    gives: 0,
  },
  highest: {
    label: "highest",
    doc: "The most that a value has been lately.",
    parameters: past,
    gives: 0,
  },
  round: {
    label: "round",
    doc: "The nearest whole number.",
    parameters: [{ ...x, sort: PLAIN }],
    gives: PLAIN,
  },
  sqrt: {
    label: "square root",
    doc: "The square root.",
    parameters: [{ ...x, sort: PLAIN }],
    gives: PLAIN,
  },
  pow: {
    label: "power",
    doc: "A number raised to a power.",
    parameters: [
      { ...x, sort: PLAIN },
      { name: "exponent", sort: PLAIN, usual: number(2) },
    ],
    gives: PLAIN,
  },
  exp: {
    label: "exp",
    doc: "e to the power of a number.",
    parameters: [{ ...x, sort: PLAIN }],
    gives: PLAIN,
  },
  ln: {
    label: "ln",
    doc: "The natural logarithm.",
    parameters: [{ ...x, sort: PLAIN }],
    gives: PLAIN,
  },
};

export const IN_TRANSITIONS: Table = {
  succeeded: { label: "succeeded", doc: "The state's steps have just succeeded.", gives: BOOL },
  failed: { label: "failed", doc: "The state's steps have just failed.", gives: BOOL },
  done: { label: "done", doc: "The state's steps have just ended, either way.", gives: BOOL },
  time_in_state: {
    label: "time in state",
    doc: "The time since the state was entered.",
    gives: TIME,
  },
};
