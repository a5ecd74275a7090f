/** What menus, keys and buttons do. Each acts on the selection as it is when its turn comes. */

import { BLANK_CONDITION, call, ENTITY } from "../model/formulas";
import { DEFINITIONS } from "../model/language/definitions";
import {
  freeName,
  idOf,
  isNode,
  itemOf,
  lineage,
  type Model,
  mentions,
  ofKind,
  type Part,
} from "../model/model";
import { scopeOf } from "../model/scope";
import { shapeBetween } from "../model/shapes";
import { someQuantity } from "../model/starts";
import type {
  Draft,
  Formula,
  Head,
  Operation,
  Path,
  Place,
  Qualifier,
  Sort,
  Variable,
} from "../model/types";
import { type Edit, type Editor, type Situation, selectLast } from "./editor";
import { blockHead, type Offer } from "./offers";
import { accepts, beside, fitted, goesBeside, inside, placeNear } from "./places";

const one = (operation: Operation): Edit => ({ operations: [operation], select: selectLast });

/** Adds what the catalog offers. A node that needs an option or a state around it gets one. */
export function insertion(model: Model, offer: Offer, place: Place): Edit | undefined {
  const holder = model.parts.get(idOf(place.parent));
  if (!holder) return undefined;
  const draft = offer.draft(scopeOf(model, holder), holder);
  const whole = fitted(holder, draft);
  const select = ([path = []]: Path[]): Path => (whole === draft ? path : [...path, 0]);
  return { operations: [{ op: "insert", place, draft: whole }], select };
}

export function add(editor: Editor, offer: Offer): void {
  editor.run(({ model, part, view }) => {
    const { head } = offer.draft(scopeOf(model, part), part);
    const place = placeNear(part, view, head);
    if (!place) throw new Error(`There is no place here for “${offer.label}”. ${offer.doc}`);
    return insertion(model, offer, place);
  });
}

export function remove(editor: Editor): void {
  editor.run(({ selected }) => {
    const [first] = selected;
    if (!first) return undefined;
    const next = (_: Path[], model: Model): Path | undefined => {
      const holder = model.parts.get(first.parent?.id ?? "");
      return (holder?.children[first.index] ?? holder?.children.at(-1) ?? holder)?.path;
    };
    return { operations: [{ op: "remove", paths: selected.map((it) => it.path) }], select: next };
  });
}

export function duplicate(editor: Editor): void {
  editor.run(({ part, selected }) =>
    selected.length ? one({ op: "duplicate", path: part.path }) : undefined,
  );
}

/** The nearest sibling that a part can change places with. */
export function neighbor(part: Part, step: -1 | 1): Part | undefined {
  const isPeer = (it: Part): boolean =>
    it.path.length === 1 ||
    it.head.kind === part.head.kind ||
    (isNode(it.head) && isNode(part.head));
  const peers = part.parent?.children.filter(isPeer) ?? [];
  return peers[peers.indexOf(part) + step];
}

export function shift(editor: Editor, step: -1 | 1): void {
  editor.run(({ part }) => {
    const other = neighbor(part, step);
    return (
      other &&
      one({ op: "move", path: part.path, place: beside(other, step < 0 ? "before" : "after") })
    );
  });
}

/** Out of its holder, or into the part before it. */
export function nest(editor: Editor, direction: "out" | "in"): void {
  editor.run(({ part, view }) => {
    const [holder, before] = [part.parent, neighbor(part, -1)];
    const out =
      holder && holder !== view && goesBeside(holder, part.head) && beside(holder, "after");
    const place =
      direction === "out"
        ? out
        : before && accepts(before.head, part.head) && inside(before, part.head);
    return place ? one({ op: "move", path: part.path, place }) : undefined;
  });
}

/** Makes a state the one that its network starts in, or a behavior the one that its file runs. */
export function makeFirst(editor: Editor): void {
  editor.run(({ part }) => {
    const [first] = ofKind(part.parent, part.head.kind);
    return first && one({ op: "move", path: part.path, place: beside(first, "before") });
  });
}

export function wrap(editor: Editor, keyword: string): void {
  editor.run(({ model, part }) =>
    one({ op: "wrap", path: part.path, head: blockHead(scopeOf(model, part), keyword) }),
  );
}

export function unwrap(editor: Editor): void {
  editor.run(({ part }) => one({ op: "unwrap", path: part.path }));
}

export function toggleFold(editor: Editor): void {
  editor.later(({ part, view }) => {
    const folded = new Set(editor.state.folded);
    if (!folded.delete(part.id) && part !== view && part.children.length) folded.add(part.id);
    editor.set({ folded });
  });
}

/** The selected parts as they are written, comments included. */
export function selectedText({ model, selected }: Situation): string {
  const outermost = selected.filter(
    (it) => !lineage(it.parent).some((holder) => selected.includes(holder)),
  );
  const texts = outermost
    .toSorted((a, b) => a.range[0] - b.range[0])
    .map((it) => model.text.slice(...it.range));
  return texts.map((it) => (/[\r\n]$/.test(it) ? it : `${it}\n`)).join("");
}

export function paste(editor: Editor, text: string): void {
  editor.run(({ model, part, view }) => {
    const holders = lineage(part).flatMap((it): Place[] => {
      const last = it.children.findLast((child) => child.head.kind !== "transition");
      const within = { parent: it.path, index: last ? last.index + 1 : 0 };
      const isOpen =
        it === part && (it === view || it.head.kind === "state" || !it.children.length);
      return isOpen ? [within, beside(it, "after")] : [beside(it, "after")];
    });
    const end = { parent: [], index: model.root.children.length };
    return one({ op: "paste", places: [...holders, end], text });
  });
}

function definitionDraft(model: Model, keyword: string, name: string): Draft {
  const scope = scopeOf(model, model.root);
  const behavior = (...children: Head[]): Draft => ({
    head: { kind: "behavior", keyword, name, parameters: [], version: [] },
    children: children.map((head) => ({ head })),
  });
  const clause = (word: string): Head => ({
    kind: "clause",
    keyword: word,
    values: [BLANK_CONDITION],
  });
  const term = (word: string, from: number, to: number): Draft => ({
    head: { kind: "term", name: word, value: call("ramp", ...shapeBetween("ramp", from, to, "m")) },
  });
  const value = (word: string): Draft => ({ head: { kind: "value", name: word } });
  switch (keyword) {
    case "tree":
      return behavior();
    case "network":
      return behavior({ kind: "state", name: "start" });
    case "mission":
    case "task":
      return behavior(clause("achieves"));
    case "reaction":
      return behavior(clause("when"));
    case "feature":
      return { head: { kind: "feature", name, parameters: [], value: BLANK_CONDITION } };
    case "fuzzy":
      return {
        head: { kind: "fuzzy", name, parameters: [], value: someQuantity(scope) },
        children: [term("low", 60, 20), term("high", 40, 80)],
      };
    case "gauge":
      return { head: { kind: "gauge", name } };
    case "descriptor":
      return { head: { kind: "descriptor", name }, children: [value("low"), value("high")] };
    case "blackboard":
      return { head: { kind: "blackboard" } };
    default:
      return {
        head: { kind: "settings", keyword, label: keyword === "individual" ? name : undefined },
      };
  }
}

const atEnd = (holder: Part): Place => ({ parent: holder.path, index: holder.children.length });

export function addDefinition(editor: Editor, keyword: string): void {
  const submit = (name: string): Promise<unknown> =>
    editor.attempt(({ model }) =>
      one({ op: "insert", place: atEnd(model.root), draft: definitionDraft(model, keyword, name) }),
    );
  editor.later(({ model }) => {
    if (keyword === "blackboard" || keyword === "body") return void submit("");
    const { label = keyword, doc } = DEFINITIONS[keyword] ?? {};
    editor.set({
      question: {
        title: `New ${label.toLowerCase()}`,
        hint: doc,
        isText: keyword === "individual",
        name: freeName(model.root, `new_${keyword}`),
        submit,
      },
    });
  });
}

/** Asks for the name of a new variable of the file, and then uses it. */
export function addVariable(editor: Editor, sort: Sort, use: (value: Formula) => void): void {
  const isScenarios = sort.kind === "handle" && ["route", "area"].includes(sort.name);
  const noun = sort.kind === "handle" && sort.name !== "entity" ? sort.name : "variable";
  async function submit(name: string): Promise<void> {
    const start =
      sort.kind === "number" ? { kind: "number" as const, value: 0, unit: sort.unit } : undefined;
    const variable: Draft = { head: { kind: "variable", name, sort, start } };
    await editor.attempt(({ model }) => {
      const board = model.root.children.find(
        ({ head }) => head.kind === "blackboard" && !head.shared,
      );
      const draft: Draft = board
        ? variable
        : { head: { kind: "blackboard" }, children: [variable] };
      return { operations: [{ op: "insert", place: atEnd(board ?? model.root), draft }] };
    });
    use(call(name));
  }
  const hint = isScenarios
    ? `In a scenario, it stands for the ${noun} of the same name.`
    : undefined;
  editor.set({ question: { title: `New ${noun}`, hint, name: `my_${noun}`, submit } });
}

/** A copy of the behavior in view, for one kind of entity. */
export function addVersion(editor: Editor, qualifier: Qualifier): void {
  editor.run(({ view }) => {
    const { head, path } = itemOf(view);
    return head.kind === "behavior"
      ? one({ op: "duplicate", path, head: { ...head, version: [qualifier] } })
      : undefined;
  });
}

/** Moves a node into a tree of its own, which gets what the node uses as parameters. */
export function extract(editor: Editor): void {
  const submit = (name: string): Promise<unknown> =>
    editor.attempt(({ model, part }) => {
      const scope = scopeOf(model, part.parent ?? part);

      const parameters = scope.words.flatMap(({ name, origin, gives }): Variable[] => {
        const isUsed = mentions(part, name) || name === "target";
        return origin === "here" && isUsed
          ? [{ name, sort: typeof gives === "object" ? gives : ENTITY }]
          : [];
      });
      const value = call(name, ...parameters.map((it) => call(it.name)));
      const tree = itemOf(part).index + 1;
      const operations: Operation[] = [
        {
          op: "insert",
          place: { parent: [], index: tree },
          draft: { head: { kind: "behavior", keyword: "tree", name, parameters, version: [] } },
        },
        { op: "insert", place: beside(part, "after"), draft: { head: { kind: "leaf", value } } },
        { op: "move", path: part.path, place: { parent: [tree], index: 0 } },
      ];
      return { operations, select: () => part.path };
    });
  const hint = "The part moves into a tree of its own, which any behavior can then use.";
  editor.later(({ model }) =>
    editor.set({
      question: { title: "New sub-behavior", hint, name: freeName(model.root, "new_tree"), submit },
    }),
  );
}
