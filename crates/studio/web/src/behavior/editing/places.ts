/** Which parts can hold which, and where a new one goes. */

import { number } from "../model/formulas";
import { freeName, isNetwork, isNode, isTask, keywordOf, lineage, type Part } from "../model/model";
import type { Draft, Head, Place } from "../model/types";

const HOLDERS: Partial<Record<Head["kind"], Head["kind"][]>> = {
  value: ["descriptor", "value"],
  variable: ["blackboard"],
  rule: ["gauge"],
  mode: ["gauge"],
  term: ["fuzzy"],
  setting: ["settings"],
};

/** The order in which a part's children are usually written. */
function rankOf(holder: Head, { kind }: Head): number {
  if (kind === "transition") return isNetwork(holder) ? 1 : 3;
  return kind === "local" || kind === "clause" ? 0 : kind === "mode" ? 3 : 2;
}

export function accepts(holder: Head, head: Head): boolean {
  if (isNode(head)) {
    if (keywordOf(head) === "option") return keywordOf(holder) === "reasoner";
    return ["behavior", "block", "state"].includes(holder.kind) && !isNetwork(holder);
  }
  if (head.kind === "state" || head.kind === "local") return isNetwork(holder);
  if (head.kind === "transition")
    return holder.kind === "state" || (isNetwork(holder) && head.links.length > 0);
  if (head.kind === "clause") return isTask(holder);
  return HOLDERS[head.kind]?.includes(holder.kind) ?? false;
}

export function inside(holder: Part, head: Head): Place {
  const rank = rankOf(holder.head, head);
  const last = holder.children.findLastIndex((it) => rankOf(holder.head, it.head) <= rank);
  return { parent: holder.path, index: last + 1 };
}

export function beside(part: Part, where: "before" | "after"): Place {
  return { parent: part.path.slice(0, -1), index: part.index + Number(where === "after") };
}

export function goesBeside({ parent, head: other }: Part, head: Head): boolean {
  return (
    !!parent &&
    accepts(parent.head, head) &&
    rankOf(parent.head, head) === rankOf(parent.head, other)
  );
}

/** Where a part goes that is added without a drag: into the selected part, or else after it. */
export function placeNear(part: Part, view: Part, head: Head): Place | undefined {
  for (const near of lineage(part)) {
    const isShut = near !== view && isNetwork(near.head);
    const isSibling = near !== view && head.kind === "value";
    if (accepts(near.head, head) && !isShut && !isSibling) return inside(near, head);
    if (near === view) break;
    if (goesBeside(near, head)) return beside(near, "after");
  }
  return isNetwork(view.head) && isNode(head)
    ? { parent: view.path, index: view.children.length }
    : undefined;
}

/** What must go around a node in this holder: an option in a reasoner, a state in a network. */
export function wrapperFor(holder: Part | undefined, head: Head): Head | undefined {
  if (!holder || !isNode(head) || keywordOf(head) === "option") return undefined;
  if (keywordOf(holder.head) === "reasoner")
    return { kind: "block", keyword: "option", arguments: [{ value: number(1) }] };
  const stem = head.kind === "leaf" && head.value.kind === "call" ? head.value.name : "state";
  return isNetwork(holder.head) ? { kind: "state", name: freeName(holder, stem) } : undefined;
}

export function fitted(holder: Part | undefined, draft: Draft): Draft {
  const head = wrapperFor(holder, draft.head);
  return head ? { head, children: [draft] } : draft;
}
