/** The functions that conditions and values can use. */

import { BOOL, number, PLAIN } from "../formulas";
import type { Parameter } from "../types";
import { condition, type Table, TIME } from "./builtin";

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
