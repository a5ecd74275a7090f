/** States are boxes that list their steps, and transitions are numbered ovals on arrows. */

import { Graph, layout } from "@dagrejs/dagre";
import {
  declared,
  insideOf,
  isNetwork,
  isNode,
  type Model,
  ofKind,
  type Part,
} from "../model/model";
import { captionOf, spaced } from "../model/wording";
import {
  type Card,
  cardOf,
  type Diagram,
  type Line,
  measure,
  plainCard,
  type Row,
  SIZES,
} from "./cards";
import { iconNameOf } from "./icons";

interface Point {
  x: number;
  y: number;
}

const WIDEST_STATE = 270;

function rowsOf(model: Model, part: Part, depth: number): Row[] {
  const caption = captionOf(model, part);
  const icon = iconNameOf(part.head, caption.tone);
  const inner = isNetwork(part.head) ? [] : part.children;
  const row = { ...caption, id: part.id, icon, depth, opens: insideOf(model, part)?.id };
  return [row, ...inner.flatMap((it) => rowsOf(model, it, depth + 1))];
}

function withRows(card: Card, rows: Row[], least: number): Card {
  const widthOf = ({ title, detail = "", depth, opens }: Row): number =>
    depth * SIZES.step + measure(title, "title") + measure(detail, "detail") + (opens ? 64 : 44);
  const width = Math.max(card.width, Math.min(Math.max(130, ...rows.map(widthOf)), WIDEST_STATE));
  const count = Math.max(rows.length, least);
  return { ...card, rows, width, height: card.height + count * SIZES.row + (count ? 10 : 0) };
}

/** While it is edited, it offers "any state" even if no transition leads from there. */
export function networkDiagram(model: Model, network: Part, isEdited: boolean): Diagram {
  const states = ofKind(network, "state");
  const locals = ofKind(network, "local").flatMap((it) => rowsOf(model, it, 0));
  const title = { ...cardOf(model, network), opens: undefined };
  const cards: Card[] = [locals.length ? withRows(title, locals, 0) : title];
  const arrows: (Omit<Line, "path"> & { from: string; to: string; hasTip?: boolean })[] = [];
  const ends = new Map<string, Card>();
  const withPorts = (card: Card): Card =>
    isEdited ? { ...card, hasPorts: true, width: card.width + SIZES.ports } : card;

  function addTransitions(holder: Part, from: string): void {
    for (const [index, part] of ofKind(holder, "transition").entries()) {
      if (part.head.kind !== "transition") continue;
      const { end, state } = part.head;
      const card = cardOf(model, part, 140);
      const label = `Transition ${index + 1}: ${card.label}, ${end} ${spaced(state ?? "")}`.trim();
      cards.push({ ...card, label, number: index + 1, width: card.width + 8 });
      const to = state
        ? states.find((it) => declared(it.head) === state)?.id
        : `${network.id}:${end}`;
      if (to && !state) ends.set(to, plainCard(to, { tone: "end", icon: end, title: end }));
      const line = { owner: part.id, look: end === "interrupt" ? "interrupt" : "arrow" } as const;
      arrows.push({ ...line, from, to: part.id });
      if (to) arrows.push({ ...line, from: part.id, to, hasTip: true });
    }
  }

  if (states[0])
    arrows.push({ owner: title.id, from: title.id, to: states[0].id, look: "arrow", hasTip: true });
  if (ofKind(network, "transition").length || (isEdited && states.length > 1)) {
    const any = plainCard(`${network.id}:any`, { tone: "any", icon: "any", title: "Any state" });
    cards.push(withPorts(any));
    addTransitions(network, any.id);
  }
  for (const state of states) {
    const rows = state.children
      .filter((it) => isNode(it.head))
      .flatMap((it) => rowsOf(model, it, 0));
    const card = withRows(withPorts(cardOf(model, state)), rows, 1);
    const badge = state === states[0] ? "start" : card.badge;
    cards.push({ ...card, badge, label: `State ${card.label}` });
    addTransitions(state, state.id);
  }
  cards.push(...ends.values());

  const graph = new Graph({ multigraph: true }).setGraph({ nodesep: 22, ranksep: 32, edgesep: 14 });
  // Dagre visits keys that look like integers first, and starts from the first that it visits.
  const key = (id: string): string => `#${id}`;
  for (const { id, width, height } of cards) graph.setNode(key(id), { width, height });
  for (const [index, { from, to }] of arrows.entries())
    graph.setEdge(key(from), key(to), {}, `${index}`);
  layout(graph);
  for (const card of cards) {
    const { x = 0, y = 0 } = graph.node(key(card.id));
    [card.x, card.y] = [Math.round(x - card.width / 2), Math.round(y - card.height / 2)];
  }
  const lines = arrows.map(({ from, to, hasTip, ...line }, index) => {
    const points: Point[] = graph.edge(key(from), key(to), `${index}`).points ?? [];
    return { ...line, path: smooth(points), tip: hasTip ? tipOf(points) : undefined };
  });
  return { cards, lines };
}

/** Through the first and the last point, and round the others. */
function smooth(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (!next || index === 0) return `${index ? "L" : "M"}${x} ${y}`;
    const end = index + 2 === points.length ? next : { x: (x + next.x) / 2, y: (y + next.y) / 2 };
    return `Q${x} ${y} ${end.x} ${end.y}`;
  });
  return steps.join("");
}

function tipOf(points: Point[]): string {
  const [from, to] = points.slice(-2);
  if (!from || !to) return "";
  const angle = Math.atan2(from.y - to.y, from.x - to.x);
  const corner = (turn: number): string =>
    `L${to.x + 9 * Math.cos(angle + turn)} ${to.y + 9 * Math.sin(angle + turn)}`;
  return `M${to.x} ${to.y}${corner(0.42)}${corner(-0.42)}Z`;
}
