/** A tree grows to the right, and is read from the top down. An edit moves only what is below it. */

import { below, calleeOf, isNetwork, type Model, type Part } from "../model/model";
import { captionOf, say } from "../model/wording";
import { type Card, cardOf, type Diagram, plainCard } from "./cards";

const GAP = { across: 26, down: 8, group: 6, indent: 34, bend: 7, joint: 14 };

interface Branch {
  card: Card;
  children: Branch[];
}

export function treeDiagram(model: Model, root: Part, folded: ReadonlySet<string>): Diagram {
  function branchOf(part: Part): Branch {
    const isShut = part !== root && (isNetwork(part.head) || folded.has(part.id));
    const card = cardOf(model, part, part === root ? 380 : part.children.length ? 150 : 220);
    if (part === root)
      return { card: { ...card, opens: undefined }, children: part.children.map(branchOf) };
    if (isShut)
      return {
        card: { ...card, hidden: isNetwork(part.head) ? 0 : below(part).length },
        children: [],
      };
    return { card, children: [...part.children.map(branchOf), ...usedTasks(model, part)] };
  }

  const diagram: Diagram = { cards: [], lines: [] };
  /** Gives the height at which the next branch can start. */
  function place({ card, children }: Branch, x: number, y: number): number {
    const isRoot = diagram.cards.push(Object.assign(card, { x, y })) === 1;
    const left = isRoot ? x + GAP.indent : x + card.width + GAP.across;
    const trunk = left - GAP.joint;
    let next = isRoot ? y + card.height + 2 * GAP.down : y;
    for (const child of children) {
      const start = isRoot
        ? `M${trunk} ${y + card.height}`
        : `M${x + card.width} ${y + GAP.joint}H${trunk}`;
      const bend =
        next === y ? "" : `V${next + GAP.joint - GAP.bend}q0 ${GAP.bend} ${GAP.bend} ${GAP.bend}`;
      const look = child.card.id.includes(":") ? "dashed" : undefined;
      diagram.lines.push({ owner: child.card.id, path: `${start}${bend}H${left}`, look });
      next = place(child, left, next);
    }
    return Math.max(next + (children.length ? GAP.group : 0), y + card.height + GAP.down);
  }
  place(branchOf(root), 0, 0);
  return diagram;
}

/** The tasks of a `uses` clause, each with what it needs and achieves. */
function usedTasks(model: Model, part: Part): Branch[] {
  if (part.head.kind !== "clause" || part.head.keyword !== "uses") return [];
  return part.head.values.map((value, index) => {
    const task = calleeOf(model, part, value);
    const clauses = (task?.children ?? []).filter(({ head }) => head.kind === "clause");
    const said = clauses
      .map((it) => captionOf(model, it))
      .map((it) => `${it.title} ${it.detail}`.trim());
    const caption = {
      tone: "call",
      icon: "task",
      title: say(value),
      detail: said.join(". "),
    } as const;
    const card = plainCard(`${part.id}:${index}`, caption, 280);
    return { card: { ...card, opens: task?.id, width: card.width + 18 }, children: [] };
  });
}
