import type { Camera } from "./camera";
import { boundsOf, distance, middleOf, outlineOf, reliefBounds, roundBelow } from "./geometry";
import type { Labels } from "./labels";
import { GROUND_COLOR, shadingOf } from "./shading";
import type { FeatureKind, Point, Relief, Route, Scene } from "./types";

type Pen = CanvasRenderingContext2D;

export const ROUTE_COLOR = "#4b5563";
export const AREA_COLOR = "#6d46b8";

interface Style {
  fill?: string;
  stroke: string;
  width: number;
  dash?: number[];
}

/** In the order of drawing. */
const STYLES: Record<FeatureKind, Style> = {
  slow: { fill: "rgb(120 168 100 / 0.42)", stroke: "#6a9458", width: 1 },
  impassable: { fill: "#a9c9e2", stroke: "#5d8fb8", width: 1 },
  bridge: { fill: "#dccaa6", stroke: "#6b5a3a", width: 1.5 },
  minefield: { fill: "rgb(214 92 40 / 0.2)", stroke: "#c2501c", width: 1.5, dash: [2, 3] },
  cover: { stroke: "#5c7f3a", width: 3.5 },
  wall: { stroke: "#44403c", width: 3 },
  building: { fill: "#a8a29b", stroke: "#57534e", width: 1 },
};

/** Adds ground points to the pen's path. */
export function trace(pen: Pen, camera: Camera, points: readonly Point[], closed = false): void {
  points.forEach((point, index) => {
    pen[index === 0 ? "moveTo" : "lineTo"](...camera.toScreen(point));
  });
  if (closed) pen.closePath();
}

export function paint(pen: Pen, { fill, stroke, width, dash }: Style): void {
  if (fill) {
    pen.fillStyle = fill;
    pen.fill("evenodd");
  }
  pen.strokeStyle = stroke;
  pen.lineWidth = width;
  pen.lineJoin = "round";
  pen.setLineDash(dash ?? []);
  pen.stroke();
  pen.setLineDash([]);
}

/** The relief, the grid and the features. */
export function drawGround(pen: Pen, camera: Camera, scene: Scene): void {
  pen.fillStyle = GROUND_COLOR;
  pen.fillRect(0, 0, camera.width, camera.height);
  if (scene.relief) drawRelief(pen, camera, scene.relief);
  drawGrid(pen, camera);
  for (const [kind, style] of Object.entries(STYLES)) {
    for (const feature of scene.features) {
      if (feature.kind !== kind) continue;
      pen.beginPath();
      for (const path of feature.paths) trace(pen, camera, path, feature.isPolygon);
      paint(pen, style);
    }
  }
}

function drawRelief(pen: Pen, camera: Camera, relief: Relief): void {
  const { image, contours } = shadingOf(relief);
  const { low, high } = reliefBounds(relief);
  const [left, top] = camera.toScreen([low[0], high[1]]);
  const [right, bottom] = camera.toScreen([high[0], low[1]]);
  pen.drawImage(image, left, top, right - left, bottom - top);
  pen.save();
  pen.translate(...camera.toScreen([0, 0]));
  pen.scale(camera.scale, -camera.scale);
  pen.lineWidth = 1 / camera.scale;
  pen.strokeStyle = "rgb(140 104 56 / 0.4)";
  pen.stroke(contours);
  pen.restore();
}

/** Meters between two lines of the grid. */
function gridStep(camera: Camera): number {
  return roundBelow(150 / camera.scale);
}

function gridLines(camera: Camera, axis: 0 | 1): { meters: number; pixel: number }[] {
  const step = gridStep(camera);
  const end = camera.toGround([camera.width, 0])[axis];
  const lines = [];
  for (
    let at = Math.ceil(camera.toGround([0, camera.height])[axis] / step);
    at * step < end;
    at++
  ) {
    const meters = at * step;
    lines.push({ meters, pixel: Math.round(camera.toScreen([meters, meters])[axis]) });
  }
  return lines;
}

function drawGrid(pen: Pen, camera: Camera): void {
  pen.fillStyle = "rgb(40 60 50 / 0.1)";
  for (const { pixel } of gridLines(camera, 0)) pen.fillRect(pixel, 0, 1, camera.height);
  for (const { pixel } of gridLines(camera, 1)) pen.fillRect(0, pixel, camera.width, 1);
}

function length(meters: number): string {
  return meters >= 1000 ? `${meters / 1000} km` : `${meters} m`;
}

/** The grid's numbers and the scale bar. */
export function drawMargins(pen: Pen, camera: Camera, scene: Scene): void {
  pen.font = "10px system-ui, sans-serif";
  pen.textBaseline = "top";
  pen.fillStyle = "#5f6b62";
  for (const { meters, pixel } of gridLines(camera, 0)) pen.fillText(`${meters}`, pixel + 4, 4);
  for (const { meters, pixel } of gridLines(camera, 1)) {
    if (pixel > 16 && pixel < camera.height - 48) pen.fillText(`${meters}`, 4, pixel + 4);
  }
  const [step, base] = [gridStep(camera), camera.height - 12];
  const width = Math.round(step * camera.scale);
  pen.fillStyle = "#2b332d";
  pen.fillRect(12, base, width, 2);
  pen.fillRect(12, base - 4, 1, 4);
  pen.fillRect(11 + width, base - 4, 1, 4);
  pen.font = "11px system-ui, sans-serif";
  pen.fillText(length(step), 18, base - 13);
  if (scene.relief) {
    pen.fillText(
      `Contours every ${length(shadingOf(scene.relief).interval)}`,
      width + 24,
      base - 8,
    );
  }
}

/** The areas and routes. */
export function drawPlan(pen: Pen, camera: Camera, scene: Scene): void {
  for (const area of scene.areas) {
    pen.beginPath();
    trace(pen, camera, outlineOf(area), true);
    paint(pen, { fill: "rgb(109 70 184 / 0.08)", stroke: AREA_COLOR, width: 1.25, dash: [6, 4] });
  }
  for (const route of scene.routes) drawRoute(pen, camera, route);
}

function drawRoute(pen: Pen, camera: Camera, { points, isLoop }: Route): void {
  pen.beginPath();
  trace(pen, camera, points, isLoop);
  const pixels = points.map((point) => camera.toScreen(point));
  const stops: Point[] = [];
  pixels.forEach((from, index) => {
    const to = pixels[index + 1] ?? (isLoop ? pixels[0] : undefined);
    const span = to ? distance(from, to) : Infinity;
    if (span > 12 || index === 0) stops.push(from);
    if (!to || span < 36) return;
    const [dx, dy] = [((to[0] - from[0]) / span) * 4, ((to[1] - from[1]) / span) * 4];
    const [x, y] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
    pen.moveTo(x - dx - dy, y - dy + dx);
    pen.lineTo(x + dx, y + dy);
    pen.lineTo(x - dx + dy, y - dy - dx);
  });
  paint(pen, { stroke: ROUTE_COLOR, width: 1.5 });
  for (const [x, y] of stops) {
    pen.beginPath();
    pen.arc(x, y, 2.75, 0, 2 * Math.PI);
    paint(pen, { fill: "#fff", stroke: ROUTE_COLOR, width: 1.25 });
  }
}

/** Names the areas, routes and features. `project` gives null for what is out of view. */
export function labelScene(
  labels: Labels,
  scene: Scene,
  project: (point: Point) => Point | null,
): void {
  /** Names what is large enough: inside if it has room, or else beside. */
  function write(
    name: string,
    points: Point[],
    color: string,
    least: number,
    isHollow: boolean,
  ): void {
    const pixels = name ? points.map(project) : [];
    const bounds = pixels.every((it) => it !== null) && boundsOf(pixels);
    if (!bounds || distance(bounds.low, bounds.high) < least) return;
    const [width, height] = [bounds.high[0] - bounds.low[0], bounds.high[1] - bounds.low[1]];
    const beside = isHollow ? height / 2 + 2 : 5;
    const hasRoom = isHollow && width > name.length * 6 && height > 12;
    labels.write(name, middleOf(bounds), hasRoom ? [-6, beside] : [beside], { color });
  }
  for (const { name, paths, isPolygon } of scene.features) {
    const [path = []] = name ? paths : [];
    write(name, isPolygon ? path : longestLeg(path), "#44403c", 40, isPolygon);
  }
  for (const area of scene.areas) write(area.name, outlineOf(area), AREA_COLOR, 0, true);
  for (const { name, points } of scene.routes)
    write(name, longestLeg(points), ROUTE_COLOR, 30, false);
}

function longestLeg(points: Point[]): Point[] {
  const legs = points.map((from, at): [Point, Point] => [from, points[at + 1] ?? from]);
  return legs.sort((a, b) => distance(...b) - distance(...a))[0] ?? [];
}
