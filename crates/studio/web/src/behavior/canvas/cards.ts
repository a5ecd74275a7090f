/** What a diagram is made of. Sizes come from measuring text, so layout needs no rendering. */

import { insideOf, type Model, type Part } from "../model/model";
import { type Caption, captionOf, type Tone } from "../model/wording";
import { iconNameOf } from "./icons";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A step of a state, or a variable of a network, inside its card. */
export interface Row extends Caption {
  id: string;
  icon: string;
  depth: number;
  opens?: string;
}

export interface Card extends Box {
  /** The id of its part. A card that only stands beside the parts has a suffix after `:`. */
  id: string;
  tone: Tone | "end" | "any";
  icon: string;
  label: string;
  title: string[];
  detail: string[];
  rows?: Row[];
  /** The id of what going into it shows. */
  opens?: string;
  note?: string;
  badge?: string;
  /** Its place in the order in which transitions are tried. */
  number?: number;
  /** How many parts are folded away in it. */
  hidden?: number;
  hasPorts?: boolean;
}

export interface Line {
  /** The id of the card that it belongs to, and is lit with. */
  owner: string;
  path: string;
  look?: "arrow" | "interrupt" | "dashed";
  /** The tip of its arrow, as a path. */
  tip?: string;
}

export interface Diagram {
  /** In reading order. */
  cards: Card[];
  lines: Line[];
}

/** These agree with cards.css. */
export const SIZES = { line: 16, padding: 5, row: 22, beside: 41, step: 14, opener: 24, ports: 48 };

const widths = new Map<string, number>();
let pen: CanvasRenderingContext2D | null;
let family: string;

export function measure(text: string, style: "title" | "detail"): number {
  const key = style + text;
  let width = widths.get(key);
  if (width === undefined) {
    pen ??= document.createElement("canvas").getContext("2d");
    family ??= getComputedStyle(document.body).fontFamily;
    if (pen) pen.font = `${style === "title" ? "600 12.5px" : "11.5px"} ${family}`;
    width = Math.ceil(pen?.measureText(text).width ?? text.length * 7);
    if (widths.size > 20_000) widths.clear();
    widths.set(key, width);
  }
  return width;
}

const MOST_LINES = 5;

function wrap(text: string, style: "title" | "detail", width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    const fits = lines.length > 0 && measure(longer, style) <= width;
    if (fits) lines[lines.length - 1] = longer;
    else if (lines.length < MOST_LINES) lines.push(word);
    else return lines.with(-1, `${lines.at(-1)} …`);
  }
  return lines;
}

export function plainCard(
  id: string,
  caption: Omit<Caption, "tone"> & Pick<Card, "tone" | "icon">,
  widest = 220,
): Card {
  const title = wrap(caption.title, "title", widest);
  const detail = (caption.detail ?? "").split("\n").flatMap((it) => wrap(it, "detail", widest));
  const lines = [
    ...title.map((it) => measure(it, "title")),
    ...detail.map((it) => measure(it, "detail")),
  ];
  return {
    ...{ id, tone: caption.tone, icon: caption.icon, title, detail, x: 0, y: 0 },
    label: [caption.title, caption.detail].filter(Boolean).join(": "),
    width: Math.min(Math.max(20, ...lines), widest + 20) + SIZES.beside,
    height: Math.max(1, lines.length) * SIZES.line + 2 * SIZES.padding + 2,
  };
}

export function cardOf(model: Model, part: Part, widest?: number): Card {
  const caption = captionOf(model, part);
  const card = plainCard(
    part.id,
    { ...caption, icon: iconNameOf(part.head, caption.tone) },
    widest,
  );
  const opens = insideOf(model, part)?.id;
  const badge = part.marks?.map(([name]) => name).find((name) => name !== "id");
  return { ...card, opens, badge, note: part.note, width: card.width + (opens ? SIZES.opener : 0) };
}

/** Ids in the order in which the arrow keys pass them. */
export function readingOrder({ cards }: Diagram): string[] {
  const ids = cards.flatMap((card) => [card.id, ...(card.rows ?? []).map((row) => row.id)]);
  return ids.filter((id) => !id.includes(":"));
}
