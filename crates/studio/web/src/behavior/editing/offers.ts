/** What the catalog offers in a view. */

import { BLANK_CONDITION, call, number, PLAIN } from "../model/formulas";
import type { Builtin } from "../model/language/builtin";
import { BODY, CLAUSES, MODE, RULES } from "../model/language/definitions";
import { SHAPES } from "../model/language/functions";
import { BLOCKS, COMPOSITES, DECORATORS } from "../model/language/nodes";
import {
  below,
  declared,
  freeName,
  isNetwork,
  isTask,
  keywordOf,
  type Model,
  type Part,
} from "../model/model";
import { type Scope, scopeOf, visibleWords, type Word } from "../model/scope";
import { shapeBetween } from "../model/shapes";
import { asCondition, startArguments, startCall, startOf, usualStretch } from "../model/starts";
import type { Draft, Formula, Head, Parameter } from "../model/types";
import { spaced, type Tone } from "../model/wording";

export interface Offer {
  group: string;
  label: string;
  doc: string;
  tone: Tone;
  icon: string;
  /** The part to add, with first values that fit the place. */
  draft: (scope: Scope, holder: Part) => Draft;
}

const leaf = (value: Formula): Draft => ({ head: { kind: "leaf", value } });

export function blockHead(scope: Scope, keyword: string): Head {
  return {
    kind: "block",
    keyword,
    arguments: startArguments(scope, BLOCKS[keyword]?.parameters ?? []),
  };
}

export const stateHead = (network: Part): Head => ({
  kind: "state",
  name: freeName(network, "new_state"),
});

function offer(
  group: string,
  tone: Tone,
  icon: string,
  { label, doc }: Builtin,
  draft: Offer["draft"],
): Offer {
  return { group, tone, icon, label: label.toLowerCase(), doc, draft };
}

function block(group: string, tone: Tone, keyword: string): Offer {
  const icon = tone === "open" ? tone : (keyword.split("_").at(-1) ?? keyword);
  return offer(group, tone, icon, BLOCKS[keyword] ?? { label: keyword, doc: "" }, (scope) => ({
    head: blockHead(scope, keyword),
    children: keyword === "network" ? [{ head: { kind: "state", name: "start" } }] : [],
  }));
}

function wordOffer(word: Word): Offer {
  const isTest = word.role === "value";
  const tone = isTest ? "condition" : word.role === "action" ? "action" : "call";
  const isYesOrNo = typeof word.gives === "object" && word.gives.kind === "bool";
  const group =
    word.origin !== "world"
      ? "From this file"
      : !isTest
        ? "Actions"
        : isYesOrNo
          ? "Conditions"
          : "Comparisons";
  return offer(group, tone, tone, { label: "", doc: word.doc }, (scope) =>
    leaf(isTest ? asCondition(scope, startCall(scope, word)) : startCall(scope, word)),
  );
}

function nodeOffers(scope: Scope): Offer[] {
  const words = visibleWords(scope).filter((it) => it.origin !== "function");
  const hidden = scope.words.filter(
    (it) => it.role === "action" && !words.includes(it) && it.parameters.length,
  );
  const offers = [...words, ...hidden].map((word) => ({
    ...wordOffer(word),
    label: spaced(word.name),
  }));
  const set: Offer["draft"] = (scope) => {
    const variable = scope.words.find((it) => it.isSettable);
    if (!variable) throw new Error("There is no variable to set. Add Variables to the file first.");
    const sort = typeof variable.gives === "object" ? variable.gives : undefined;
    return { head: { kind: "set", variable: variable.name, value: startOf(scope, sort) } };
  };
  const common = ["sequence", "selector", "guard", "repeat", "parallel"];
  const others = Object.keys({ ...DECORATORS, ...COMPOSITES }).filter((it) => !common.includes(it));
  return [
    ...common.map((keyword) => block("Flow", "flow", keyword)),
    ...["reasoner", "option"].map((keyword) => block("Flow", "choice", keyword)),
    ...["Actions", "Conditions", "Comparisons", "From this file"].flatMap((group) =>
      offers.filter((it) => it.group === group),
    ),
    ...[...others, "network"].map((keyword) => block("More flow", "flow", keyword)),
    offer(
      "More flow",
      "memory",
      "memory",
      { label: "set a variable", doc: "Remembers a value." },
      set,
    ),
    block("More flow", "open", "placeholder"),
  ];
}

function networkOffers(network: Part): Offer[] {
  const transition =
    (end: string): Offer["draft"] =>
    (_, holder) => {
      const states = network.children.filter((it) => it.head.kind === "state" && it !== holder);
      const state = (states.find((it) => it.index > holder.index) ?? states[0])?.head;
      const links = [{ value: BLANK_CONDITION }];
      return {
        head: state
          ? { kind: "transition", links, end, state: declared(state) }
          : { kind: "transition", links, end: "succeed" },
      };
    };
  return [
    offer(
      "Network",
      "state",
      "state",
      { label: "state", doc: "Something that the entity does until a transition leads on." },
      () => ({ head: stateHead(network) }),
    ),
    offer(
      "Network",
      "transition",
      "transition",
      { label: "transition", doc: "Leads from a state to another when a condition holds." },
      transition("goto"),
    ),
    offer(
      "Network",
      "interrupt",
      "interrupt",
      {
        label: "interrupt",
        doc: "Puts a state aside for another, and comes back to it afterward.",
      },
      transition("interrupt"),
    ),
    offer(
      "Network",
      "memory",
      "memory",
      { label: "local variable", doc: "Something that this network remembers." },
      () => ({
        head: { kind: "local", name: freeName(network, "count"), sort: PLAIN, start: number(0) },
      }),
    ),
  ];
}

function clauseOffers(): Offer[] {
  return Object.entries(CLAUSES).map(([keyword, builtin]) =>
    offer(
      "Task",
      keyword === "achieves" ? "goal" : "condition",
      ["needs", "when"].includes(keyword) ? "condition" : keyword,
      builtin,
      (scope) => {
        const task = scope.words.find((it) => it.isTask);
        if (keyword === "uses" && !task)
          throw new Error("There is no other task yet. Add one to the file first.");
        const values = { uses: task && [call(task.name)], cost: [number(2)], abandons: [] }[
          keyword
        ];
        return { head: { kind: "clause", keyword, values: values ?? [BLANK_CONDITION] } };
      },
    ),
  );
}

/** The keys that a block of settings can have. */
export function settingsFor(model: Model, block: Part): Parameter[] {
  if (keywordOf(block.head) !== "individual") return BODY;
  const first = [...model.behaviors.values()][0]?.[0]?.head;
  const isDescriptor = (word: Word): boolean =>
    model.root.children.some(({ head }) => head.kind === "descriptor" && head.name === word.name);
  const descriptors = scopeOf(model, block).words.filter(isDescriptor);
  return [
    ...(first?.kind === "behavior" ? first.parameters : []).filter(
      (it) => it.sort.kind !== "handle",
    ),
    ...descriptors.map(({ name, gives }) => ({
      name,
      sort: typeof gives === "object" ? gives : undefined,
    })),
    ...BODY.slice(2),
  ];
}

function definitionOffers(model: Model, view: Part): Offer[] {
  const free = (stem: string): string => freeName(model.root, stem);
  switch (view.head.kind) {
    case "descriptor":
      return [
        offer(
          "Descriptor",
          "choice",
          "value",
          {
            label: "value",
            doc: "A kind of entity. Drop it on another value to make it a special case of that.",
          },
          () => ({
            head: { kind: "value", name: freeName(view, "new_value") },
          }),
        ),
      ];
    case "gauge":
      return [
        ...Object.entries(RULES).map(([name, rule]) =>
          offer("Gauge", "action", "action", rule, (scope) => ({
            head: {
              kind: "rule",
              value: {
                kind: "call",
                name,
                arguments: startArguments(scope, rule.parameters ?? []),
              },
            },
          })),
        ),
        offer(
          "Gauge",
          "condition",
          "condition",
          { label: "mode", doc: "A condition that the gauge switches on and off." },
          (scope) => ({
            head: { kind: "mode", name: free("alert"), arguments: startArguments(scope, MODE) },
          }),
        ),
      ];
    case "blackboard":
      return ["number", ...handleKinds(model)].map((name) =>
        offer(
          "Variables",
          "memory",
          "memory",
          { label: name, doc: `A variable that holds one ${name}. Its form has further types.` },
          () => ({
            head:
              name === "number"
                ? { kind: "variable", name: free("count"), sort: PLAIN, start: number(0) }
                : { kind: "variable", name: free(`my_${name}`), sort: { kind: "handle", name } },
          }),
        ),
      );
    case "fuzzy":
      return Object.entries(SHAPES).map(([name, shape]) =>
        offer("Terms", "condition", "term", shape, () => ({
          head: {
            kind: "term",
            name: freeName(view, "new_term"),
            value: call(name, ...shapeBetween(name, ...usualStretch(view.gives))),
          },
        })),
      );
    case "settings": {
      const taken = new Set(below(view).map((it) => declared(it.head)));
      return settingsFor(model, view)
        .filter((it) => !taken.has(it.name))
        .map(({ name, sort, usual }) =>
          offer("Settings", "memory", "memory", { label: spaced(name), doc: "" }, (scope) => {
            const first: Formula =
              sort?.kind === "bool" ? { kind: "bool", value: true } : startOf(scope, sort);
            return { head: { kind: "setting", name, value: usual ?? first } };
          }),
        );
    }
    default:
      return [];
  }
}

/** The kinds of thing, such as `route`, that the vocabulary's words take. */
export function handleKinds({ catalog }: Model): string[] {
  const sorts = catalog.words.flatMap((word) => word.parameters.map((it) => it.sort));
  return [...new Set(["entity", ...sorts.flatMap((it) => (it?.kind === "handle" ? it.name : []))])];
}

export function offersFor(model: Model, view: Part): Offer[] {
  if (!["behavior", "block", "state"].includes(view.head.kind))
    return definitionOffers(model, view);
  const own = isNetwork(view.head) ? networkOffers(view) : isTask(view.head) ? clauseOffers() : [];
  return [...own, ...nodeOffers(scopeOf(model, view))];
}
