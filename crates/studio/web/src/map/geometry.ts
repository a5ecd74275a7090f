import type { Area, Point, Relief, Scene, ViewProps } from "./types";

export interface Bounds {
  low: Point;
  high: Point;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** The point some meters away, at degrees clockwise from north. */
export function ahead([x, y]: Point, heading: number, meters: number): Point {
  const angle = (heading * Math.PI) / 180;
  return [x + Math.sin(angle) * meters, y + Math.cos(angle) * meters];
}

export function circle(center: Point, radius: number, corners = 48): Point[] {
  return Array.from({ length: corners }, (_, at) => ahead(center, (360 * at) / corners, radius));
}

export function outlineOf(area: Area): Point[] {
  return area.corners.length > 0 ? area.corners : circle(area.center, area.radius);
}

export function boundsOf(points: Iterable<Point>): Bounds | null {
  const low: Point = [Infinity, Infinity];
  const high: Point = [-Infinity, -Infinity];
  for (const [x, y] of points) {
    if (!Number.isFinite(x + y)) continue;
    low[0] = Math.min(low[0], x);
    low[1] = Math.min(low[1], y);
    high[0] = Math.max(high[0], x);
    high[1] = Math.max(high[1], y);
  }
  return low[0] <= high[0] ? { low, high } : null;
}

export function middleOf({ low, high }: Bounds): Point {
  return [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2];
}

export function reliefBounds({ southwest, spacing, columns, rows }: Relief): Bounds {
  const [x, y] = southwest;
  return { low: southwest, high: [x + (columns - 1) * spacing, y + (rows - 1) * spacing] };
}

export function* scenePoints(scene: Scene): Generator<Point> {
  for (const feature of scene.features) for (const path of feature.paths) yield* path;
  for (const route of scene.routes) yield* route.points;
  for (const area of scene.areas) yield* outlineOf(area);
}

/** Around all that happens, or else the ground. Null if there is nothing at all. */
export function contentBounds({ scene, figures, trails }: ViewProps): Bounds | null {
  const points = [...scenePoints(scene), ...(trails ?? []).flatMap((trail) => trail.points)];
  for (const { x, y } of figures) points.push([x, y]);
  return boundsOf(points) ?? (scene.relief && reliefBounds(scene.relief));
}

export function heightAt(relief: Relief | null, x: number, y: number): number {
  if (!relief) return 0;
  const { southwest, spacing, columns, rows, heights } = relief;
  const east = Math.min(Math.max((x - southwest[0]) / spacing, 0), columns - 1);
  const north = Math.min(Math.max((y - southwest[1]) / spacing, 0), rows - 1);
  const column = Math.min(Math.floor(east), columns - 2);
  const row = Math.min(Math.floor(north), rows - 2);
  const along = (start: number): number =>
    (heights[start] ?? 0) * (1 - east + column) + (heights[start + 1] ?? 0) * (east - column);
  const start = row * columns + column;
  return along(start) * (1 - north + row) + along(start + columns) * (north - row);
}

/** The largest of 1, 2, 5, 10, 20 and so on that is no more than `most`. */
export function roundBelow(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((step) => step * power <= most) ?? 1);
}

export function selectedNames(selected: ViewProps["selected"]): Set<string> {
  return new Set(typeof selected === "string" ? [selected] : (selected ?? []));
}
