/** What dropping something on a part of the diagram would do. */

import { BLANK_CONDITION, binary, isBlank } from "../model/formulas";
import { declared, isNetwork, isNode, lineage, type Model, type Part } from "../model/model";
import { scopeOf } from "../model/scope";
import type { Formula, Head, Operation, Place } from "../model/types";
import { insertion } from "./commands";
import { type Edit, type Situation, selectLast } from "./editor";
import { type Offer, stateHead } from "./offers";
import { accepts, beside, goesBeside, inside, wrapperFor } from "./places";

export type Load =
  | { offer: Offer }
  | { part: Part }
  /** A new transition. */
  | { from: Part; end: string };

export interface Target {
  /** None on the empty canvas. */
  part?: Part;
  /** The pointer's height within the part, from 0 at its top to 1. */
  height: number;
}

export interface Drop {
  id: string;
  where: "before" | "after" | "inside";
  edit: Edit | undefined;
}

const onto = (part: Part, ...operations: Operation[]): Drop => ({
  id: part.id,
  where: "inside",
  edit: { operations, select: selectLast },
});

export function dropOf({ model, view }: Situation, load: Load, target: Target): Drop | undefined {
  const state = lineage(target.part).find((it) => it.head.kind === "state" && it.parent === view);
  if ("from" in load) return connection(view, load.from, load.end, target.part ? state : view);
  if ("offer" in load) {
    const { head } = load.offer.draft(scopeOf(model, target.part ?? view), target.part ?? view);
    const isTest = load.offer.tone === "condition" && head.kind === "leaf";
    const joined = isTest && target.part && withCondition(target.part.head, head.value);
    if (joined && target.part)
      return onto(target.part, { op: "update", path: target.part.path, head: joined });
    return placed(view, head, target, (place) => insertion(model, load.offer, place));
  }
  const { part } = load;
  if (lineage(target.part).includes(part)) return undefined;
  if (part.head.kind === "transition" && state && target.part?.head.kind !== "transition") {
    const end = part.head.end === "interrupt" ? "interrupt" : "goto";
    return onto(state, {
      op: "update",
      path: part.path,
      head: { ...part.head, end, state: declared(state.head) },
    });
  }
  // A part that is let go over nothing stays where it was.
  return target.part && placed(view, part.head, target, (place) => move(model, part, place));
}

function move(model: Model, part: Part, place: Place): Edit {
  const head = wrapperFor(model.parts.get(place.parent.join(".")), part.head);
  const wrapping: Operation[] =
    head?.kind === "block" ? [{ op: "wrap", path: part.path, head }] : [];
  return { operations: [...wrapping, { op: "move", path: part.path, place }], select: selectLast };
}

function placed(
  view: Part,
  head: Head,
  { part, height }: Target,
  make: (place: Place) => Edit | undefined,
): Drop | undefined {
  const into = (holder: Part): Drop => ({
    id: holder.id,
    where: "inside",
    edit: make(inside(holder, head)),
  });
  if (!part) {
    const becomesState = isNetwork(view.head) && isNode(head);
    return accepts(view.head, head) || (becomesState && wrapperFor(view, head))
      ? into(view)
      : undefined;
  }
  for (const near of lineage(part)) {
    const isShut = near !== view && isNetwork(near.head);
    const [holds, borders] = [
      accepts(near.head, head) && !isShut,
      near !== view && goesBeside(near, head),
    ];
    const isAtEdge = near === part && (height < 0.25 || height > 0.75);
    if (holds && !(borders && isAtEdge)) return into(near);
    const where = height < 0.5 ? "before" : "after";
    if (borders) return { id: near.id, where, edit: make(beside(near, where)) };
    if (near === view) break;
  }
  return undefined;
}

/** To a state, or over nothing to a new one. */
function connection(
  network: Part,
  from: Part,
  end: string,
  to: Part | undefined,
): Drop | undefined {
  if (!to || (to === from && to !== network && end === "interrupt")) return undefined;
  const state = to === network ? stateHead(network) : to.head;
  const links = end === "goto" && from !== network ? [] : [{ value: BLANK_CONDITION }];
  const head: Head = { kind: "transition", links, end, state: declared(state) };
  const link: Operation = { op: "insert", place: inside(from, head), draft: { head } };
  if (to !== network) return onto(to, link);
  const place = { parent: network.path, index: network.children.length };
  return { ...onto(network, { op: "insert", place, draft: { head: state } }, link), id: "" };
}

/** A head with one more condition, if it is of a kind that has conditions. */
function withCondition(head: Head, condition: Formula): Head | undefined {
  const both = (old: Formula | undefined): Formula =>
    !old || isBlank(old) ? condition : binary("and", old, condition);
  if (head.kind === "transition") {
    const [first, ...rest] = head.links;
    return first?.variable
      ? undefined
      : { ...head, links: [{ value: both(first?.value) }, ...rest] };
  }
  if (head.kind === "clause" && !["uses", "cost", "abandons"].includes(head.keyword))
    return { ...head, values: [both(head.values[0])] };
  const [first] = head.kind === "block" && head.keyword === "guard" ? head.arguments : [];
  if (head.kind === "block" && first && isBlank(first.value))
    return { ...head, arguments: [{ value: condition }] };
  return undefined;
}
