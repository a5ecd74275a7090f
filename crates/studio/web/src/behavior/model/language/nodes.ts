/** The nodes that hold others. */

import { call, number, PLAIN, text } from "../formulas";
import type { Parameter, Sort } from "../types";
import { condition, duration, extra, type Table, TIME, when } from "./builtin";

const choice = (...names: string[]): Sort => ({ kind: "choice", names });
const times: Parameter = { name: "times", sort: PLAIN, usual: number(3), isOptional: true };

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
