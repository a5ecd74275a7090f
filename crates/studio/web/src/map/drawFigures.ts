import type { Camera } from "./camera";
import { paint, trace } from "./drawGround";
import { ahead, distance, selectedNames } from "./geometry";
import type { Labels } from "./labels";
import { lookOf, sideColors, symbolBitmap } from "./symbols";
import type { Figure, Point, Scene, ViewProps } from "./types";

type Pen = CanvasRenderingContext2D;

export const SELECTION_COLOR = "#f59e0b";
export const SHOT_COLOR = "#f26a1b";
const AROUND = [-65536, 0, 65536].flatMap((column) => [column - 1, column, column + 1]);

/** A figure at its place on the screen. */
export interface Placed {
  figure: Figure;
  pixel: Point;
  /** Whether another symbol covers much of it. */
  isCrowded?: boolean;
}

/** Finds the symbols that lie in heaps, by the neighbors in a grid of half their size. */
export function markCrowded(placed: readonly Placed[], size: number): void {
  const cellOf = ({ pixel }: Placed): number =>
    Math.floor((2 * pixel[0]) / size) * 65536 + Math.floor((2 * pixel[1]) / size);
  const counts = new Map<number, number>();
  for (const it of placed) counts.set(cellOf(it), (counts.get(cellOf(it)) ?? 0) + 1);
  for (const it of placed) {
    const cell = cellOf(it);
    it.isCrowded = AROUND.reduce((sum, step) => sum + (counts.get(cell + step) ?? 0), 0) > 1;
  }
}

export function isDestroyed(figure: Figure): boolean {
  return (figure.damage ?? 0) >= 1;
}

/** Symbols shrink with the map, so that a formation stays readable. */
export function symbolSize(scale: number): number {
  return Math.round(Math.min(Math.max(9 + scale * 2.5, 10), 20));
}

export function place(camera: Camera, figures: readonly Figure[]): Placed[] {
  return figures
    .map((figure) => ({ figure, pixel: camera.toScreen([figure.x, figure.y]) }))
    .filter(({ pixel }) => camera.shows(pixel, 30));
}

/** The name of the nearest figure within `reach` pixels. */
export function pick(placed: readonly Placed[], pixel: Point, reach: number): string | null {
  let [found, nearest]: [string | null, number] = [null, reach];
  for (const it of placed) {
    const away = distance(it.pixel, pixel);
    if (away <= nearest) [found, nearest] = [it.figure.name, away];
  }
  return found;
}

/** The outline of what a figure's type can see, obstacles aside. */
export function fieldOfView(scene: Scene, figure: Figure): Point[] {
  const { type } = lookOf(scene, figure);
  if (!type) return [];
  const here: Point = [figure.x, figure.y];
  const first = (figure.aim ?? figure.heading ?? 0) - type.fieldOfView / 2;
  const arc = Array.from({ length: 65 }, (_, at) =>
    ahead(here, first + (type.fieldOfView * at) / 64, type.sightRange),
  );
  return type.fieldOfView < 360 ? [here, ...arc, here] : arc;
}

/** Trails, sight and shots. */
export function drawActivity(pen: Pen, camera: Camera, props: ViewProps): void {
  const { scene, figures, trails = [], shots = [], sight } = props;
  const selected = selectedNames(props.selected);
  const byName = new Map(trails.length > 0 ? figures.map((it) => [it.name, it]) : []);
  for (const { name, points } of trails) {
    const color = sideColors[lookOf(scene, byName.get(name) ?? {}).affiliation];
    pen.beginPath();
    trace(pen, camera, points);
    pen.strokeStyle = selected.has(name) ? color : `${color}77`;
    // Hairlines are drawn several times as fast.
    pen.lineWidth = selected.has(name) ? 2.5 : trails.length > 100 ? 1 : 1.5;
    pen.stroke();
  }
  const viewer = sight && figures.find((it) => selected.has(it.name));
  if (sight && viewer) {
    pen.beginPath();
    trace(pen, camera, fieldOfView(scene, viewer));
    paint(pen, { fill: "rgb(250 204 21 / 0.13)", stroke: "rgb(180 130 10 / 0.6)", width: 1 });
    for (const { x, y, inSight } of sight.contacts) {
      const style = { stroke: "#a16207", width: 1, dash: inSight ? [] : [3, 4] };
      pen.beginPath();
      trace(pen, camera, [
        [viewer.x, viewer.y],
        [x, y],
      ]);
      paint(pen, style);
      if (inSight) continue;
      pen.beginPath();
      pen.arc(...camera.toScreen([x, y]), 7, 0, 2 * Math.PI);
      paint(pen, { ...style, width: 1.5 });
    }
  }
  for (const { from, to, radius } of shots) {
    pen.beginPath();
    if (from) trace(pen, camera, [from, to]);
    paint(pen, { stroke: SHOT_COLOR, width: 1.5 });
    pen.beginPath();
    pen.arc(...camera.toScreen(to), Math.max((radius ?? 0) * camera.scale, 2.5), 0, 2 * Math.PI);
    paint(pen, { fill: `${SHOT_COLOR}55`, stroke: SHOT_COLOR, width: 1 });
  }
}

/** A staff for where each figure faces, and a shorter one for where it aims. */
export function drawHeadings(pen: Pen, placed: readonly Placed[], size: number): void {
  for (const [key, reach, color] of [
    ["heading", 1.5, "#1f2937"],
    ["aim", 1.25, SHOT_COLOR],
  ] as const) {
    pen.strokeStyle = color;
    pen.lineWidth = placed.length > 200 ? 1 : 1.5;
    for (const { figure, pixel, isCrowded } of placed) {
      const angle = figure[key];
      if (angle == null || isDestroyed(figure) || (isCrowded && !figure.leads)) continue;
      if (key === "aim" && Math.abs(angle - (figure.heading ?? 0)) < 1) continue;
      pen.beginPath();
      pen.moveTo(...pixel);
      pen.lineTo(...ahead(pixel, 180 - angle, size * reach));
      pen.stroke();
    }
  }
}

/** The symbols, with selection, stance, damage and names. */
export function drawSymbols(
  pen: Pen,
  placed: readonly Placed[],
  { scene, selected }: ViewProps,
  size: number,
  labels: Labels,
): void {
  const names = selectedNames(selected);
  const rank = ({ figure }: Placed): number =>
    (names.has(figure.name) ? 3 : 0) + (figure.leads ? 2 : isDestroyed(figure) ? 0 : 1);
  const ordered = [...placed].sort((a, b) => rank(a) - rank(b));
  for (const { figure, pixel } of placed) {
    if (!names.has(figure.name)) continue;
    pen.beginPath();
    pen.arc(...pixel, size * 1.05 + 2, 0, 2 * Math.PI);
    if (names.size === 1) {
      paint(pen, { fill: `${SELECTION_COLOR}55`, stroke: SELECTION_COLOR, width: 2 });
    } else paint(pen, { fill: "#f8d590", stroke: "#f8d590", width: 1 });
  }
  for (const it of ordered) {
    drawSymbol(pen, scene, it, size);
    labels.reserve(it.pixel[0] - size * 0.75, it.pixel[1] - size * 0.6, size * 1.5, size * 1.2);
  }
  // A heap is named after its unit. Where nobody leads one, names go wherever there is room.
  const hasUnits = placed.some((it) => it.figure.leads);
  for (const { figure, pixel, isCrowded } of ordered.reverse()) {
    const isSelected = names.has(figure.name);
    const isSingledOut = isSelected && names.size === 1;
    const isInHeap = isCrowded && hasUnits && !isSingledOut;
    const name = isInHeap ? figure.leads : figure.name;
    if (!name) continue;
    const color = sideColors[lookOf(scene, figure).affiliation];
    const gap = size * (isSelected ? 1.05 : 0.6) + 4;
    labels.write(name, pixel, isInHeap ? [gap, gap + size, gap + 2 * size] : [gap], {
      color,
      isBold: true,
      isForced: isSingledOut,
    });
  }
}

export function drawSymbol(pen: Pen, scene: Scene, { figure, pixel }: Placed, size: number): void {
  const { code, build } = lookOf(scene, figure);
  const [x, y] = pixel;
  if (build === "object") {
    pen.beginPath();
    pen.arc(x, y, size / 4, 0, 2 * Math.PI);
    paint(pen, { fill: "#fff", stroke: "#1f2937", width: 1.5 });
    return;
  }
  const bitmap = symbolBitmap(code, size, isDestroyed(figure));
  const ratio = window.devicePixelRatio;
  const snapped = (value: number): number => Math.round(value * ratio) / ratio;
  const [left, top] = [snapped(x - bitmap.x), snapped(y - bitmap.y)];
  pen.globalAlpha = figure.isGhost ? 0.45 : 1;
  pen.drawImage(bitmap.image, left, top, bitmap.width, bitmap.height);
  pen.globalAlpha = 1;
  if (isDestroyed(figure)) return;
  // One bar below for kneeling, two for prone; above, the health that is left.
  const bars = figure.stance === "prone" ? 2 : figure.stance === "kneeling" ? 1 : 0;
  for (let bar = 0; bar < bars; bar++) {
    pen.fillStyle = "#1f2937";
    pen.fillRect(x - size / 2, top + bitmap.height + 1 + bar * 3, size, 2);
  }
  if (figure.damage) {
    pen.fillStyle = "#dc2626";
    pen.fillRect(left, top - 4, bitmap.width, 3);
    pen.fillStyle = "#16a34a";
    pen.fillRect(left, top - 4, bitmap.width * (1 - figure.damage), 3);
  }
}
