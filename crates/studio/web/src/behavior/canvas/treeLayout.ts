/** A tree grows to the right, and is read from the top down. */

import { below, calleeOf, isNetwork, type Model, mentions, type Part } from "../model/model";
import { builtinOf, captionOf, say } from "../model/wording";
import { type Card, cardOf, type Diagram, plainCard, SIZES } from "./cards";
import { iconNameOf } from "./icons";

const GAP = { across: 26, down: 8, group: 6, indent: 34, bend: 7, joint: 14 };
/** What a laptop has room for between the panes. */
const WIDEST = 680;

interface Branch {
  card: Card;
  children: Branch[];
}

export function treeDiagram(model: Model, root: Part, folded: ReadonlySet<string>): Diagram {
  function branchOf(part: Part): Branch {
    const card = cardOf(model, part, part === root ? 380 : part.children.length ? 170 : 220);
    if (part !== root && isNetwork(part.head)) return { card, children: [] };
    if (part !== root && folded.has(part.id))
      return { card: { ...card, hidden: below(part).length }, children: [] };
    return {
      card: part === root ? { ...card, opens: undefined } : card,
      children: [...part.children.map(branchOf), ...usedTasks(model, part), ...users(model, part)],
    };
  }
  const tree = branchOf(root);
  const wide = arranged(tree, (branch) => branch === tree);
  if (wide.cards.every((it) => it.x + it.width <= WIDEST)) return wide;
  return arranged(tree, (it) => it === tree || it.children.some(({ children }) => children.length));
}

/** Children stand beside their parent, or else below it, which takes less width. */
function arranged(tree: Branch, hasChildrenBelow: (branch: Branch) => boolean): Diagram {
  const diagram: Diagram = { cards: [], lines: [] };
  /** Gives the height at which the next branch can start. */
  function place(branch: Branch, x: number, y: number): number {
    const [{ card, children }, isAbove] = [branch, hasChildrenBelow(branch)];
    diagram.cards.push({ ...card, x, y });
    const left = isAbove ? x + GAP.indent : x + card.width + GAP.across;
    const trunk = left - GAP.joint;
    let next = isAbove ? y + card.height + GAP.down + GAP.group : y;
    for (const child of children) {
      const start = isAbove
        ? `M${trunk} ${y + card.height}`
        : `M${x + card.width} ${y + GAP.joint}H${trunk}`;
      const bend =
        next === y ? "" : `V${next + GAP.joint - GAP.bend}q0 ${GAP.bend} ${GAP.bend} ${GAP.bend}`;
      const look = child.card.id.includes(":") ? "dashed" : undefined;
      diagram.lines.push({ owner: child.card.id, path: `${start}${bend}H${left}`, look });
      next = place(child, left, next);
    }
    const gap = children.length && !isAbove ? GAP.group : 0;
    return Math.max(next + gap, y + card.height + GAP.down);
  }
  place(tree, 0, 0);
  return diagram;
}

/** A card that leads to another definition. */
function pointer(id: string, title: string, detail: string, to: Part | undefined): Branch {
  const icon = to ? iconNameOf(to.head, "call") : "call";
  const card = plainCard(id, { tone: "call", icon, title, detail }, 340);
  return { card: { ...card, opens: to?.id, width: card.width + SIZES.opener }, children: [] };
}

/** The tasks of a `uses` clause, each with what it needs and achieves. */
function usedTasks(model: Model, part: Part): Branch[] {
  if (part.head.kind !== "clause" || part.head.keyword !== "uses") return [];
  return part.head.values.map((value, index) => {
    const task = calleeOf(model, part, value);
    const clauses = (task?.children ?? []).filter(({ head }) => head.kind === "clause");
    const said = clauses
      .map((it) => captionOf(model, it))
      .map(({ title, detail }) => (detail ? `${title}: ${detail}` : title));
    return pointer(`${part.id}:${index}`, say(value), said.join("\n"), task);
  });
}

/** The definitions that name a feature or a model. */
function users(model: Model, part: Part): Branch[] {
  if (part.head.kind !== "feature" && part.head.kind !== "model") return [];
  const { name } = part.head;
  const others = model.root.children.filter((it) => it !== part && mentions(it, name));
  return others.map((item) => {
    const detail = `${builtinOf(item.head)?.label ?? "Settings"} that uses this`;
    return pointer(`${part.id}:${item.id}`, captionOf(model, item).title, detail, item);
  });
}
