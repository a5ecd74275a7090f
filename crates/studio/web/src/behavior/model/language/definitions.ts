/** What a file defines, and the parts of those definitions. */

import { number, PLAIN, quantity } from "../formulas";
import type { Parameter } from "../types";
import { duration, extra, type Table, when } from "./builtin";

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
