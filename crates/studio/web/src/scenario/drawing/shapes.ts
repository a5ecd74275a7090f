/** Finding, moving and reshaping what is drawn on the map. */

import { boundsOf, circle, distance, middleOf, roundBelow } from "../../map/geometry";
import type { Point } from "../../map/types";
import { remove, set } from "../edits";
import { type Edit, type Path, type Shape, type Table, valueAt } from "../model";

/** Pixels within which the pointer meets a line or a handle. */
export const REACH = 7;
/** Pixels that a side needs to get a handle in its middle. */
const SHORTEST_SPLIT = 36;

/** To round numbers, about as fine as the map can show. */
export function snapped([x, y]: Point, metersPerPixel: number): Point {
  const step = Math.min(Math.max(roundBelow(metersPerPixel * 4), 0.1), 1);
  return tidy([Math.round(x / step) * step, Math.round(y / step) * step]);
}

function tidy([x, y]: Point): Point {
  return [Number(x.toFixed(6)), Number(y.toFixed(6))];
}

export function moved([x, y]: Point, [east, north]: Point): Point {
  return tidy([x + east, y + north]);
}

export function outlineOf({ form, points, radius }: Shape): Point[] {
  const [a = [0, 0], b = a] = points;
  if (form === "circle") return circle(a, radius);
  return form === "rectangle" ? [a, [b[0], a[1]], b, [a[0], b[1]]] : points;
}

function sidesOf(shape: Shape): [Point, Point][] {
  const outline = outlineOf(shape);
  const sides = outline.map((it, at): [Point, Point] => [
    it,
    outline[(at + 1) % outline.length] ?? it,
  ]);
  return shape.form === "line" ? sides.slice(0, -1) : sides;
}

function distanceToSide(point: Point, [a, b]: [Point, Point]): number {
  const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
  const along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return distance(point, [a[0] + dx * share, a[1] + dy * share]);
}

function contains(shape: Shape, [x, y]: Point): boolean {
  const crossed = sidesOf(shape).filter(
    ([a, b]) => a[1] > y !== b[1] > y && a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1]) > x,
  );
  return shape.form !== "line" && crossed.length % 2 === 1;
}

/** The shape whose outline is nearest within reach, or else the smallest around the point. */
export function shapeAt(shapes: Shape[], point: Point, metersPerPixel: number): Shape | undefined {
  const reach = REACH * metersPerPixel;
  const scored = shapes.map((shape) => {
    const away = sidesOf(shape).reduce(
      (least, it) => Math.min(least, distanceToSide(point, it)),
      Infinity,
    );
    const bounds = away > reach && contains(shape, point) && boundsOf(outlineOf(shape));
    const score = bounds
      ? reach + distance(bounds.low, bounds.high)
      : away > reach
        ? Infinity
        : away;
    return { shape, score };
  });
  return scored.filter((it) => it.score < Infinity).sort((a, b) => a.score - b.score)[0]?.shape;
}

export interface Handle {
  /** A `middle` adds a point before the one of its index. */
  kind: "point" | "middle" | "rim";
  index: number;
  at: Point;
}

export function handlesOf(shape: Shape, metersPerPixel: number): Handle[] {
  const [center = [0, 0]] = shape.points;
  if (shape.form === "circle")
    return [{ kind: "rim", index: 0, at: moved(center, [shape.radius, 0]) }];
  const points = outlineOf(shape).map((at, index): Handle => ({ kind: "point", index, at }));
  if (shape.form === "rectangle") return points;
  const middles = sidesOf(shape).flatMap(([low, high], index): Handle[] =>
    distance(low, high) < SHORTEST_SPLIT * metersPerPixel
      ? []
      : [{ kind: "middle", index: index + 1, at: middleOf({ low, high }) }],
  );
  return [...points, ...middles];
}

/** The shape with a handle dragged to a point. */
export function reshaped(shape: Shape, { kind, index }: Handle, to: Point): Shape {
  const [a = to, b = to] = shape.points;
  if (kind === "rim") return { ...shape, radius: Math.max(Math.round(distance(a, to) * 2) / 2, 1) };
  if (shape.form !== "rectangle") {
    return { ...shape, points: shape.points.toSpliced(index, kind === "middle" ? 0 : 1, to) };
  }
  const [movesFirstX, movesFirstY] = [index === 0 || index === 3, index < 2];
  const first: Point = [movesFirstX ? to[0] : a[0], movesFirstY ? to[1] : a[1]];
  const second: Point = [movesFirstX ? b[0] : to[0], movesFirstY ? b[1] : to[1]];
  return { ...shape, points: [first, second] };
}

/** The edits that turn one shape into another, which has the same points or one more. */
export function reshaping(data: Table, old: Shape, next: Shape): Edit[] {
  const path: Path = [...old.path, old.key];
  if (next.radius !== old.radius) return [set([...old.path, "radius"], `${next.radius} m`)];
  if (old.form === "circle") return [set(path, next.points[0])];
  if (next.points.length > old.points.length) {
    const index = next.points.findIndex((point, at) => point !== old.points[at]);
    return [{ op: "insert", path, index, value: next.points[index] ?? [] }];
  }
  // A waypoint keeps its pause and speed.
  const points = next.points.map((at, index) => {
    const written = valueAt(data, [...path, index]);
    return Array.isArray(written) ? at : { ...(written as Table), at };
  });
  return [set(path, points)];
}

/** Nothing if too few would be left. */
export function pointRemoval(shape: Shape, handle: Handle): Edit[] {
  const least = { line: 2, polygon: 3, rectangle: Infinity, circle: Infinity }[shape.form];
  const isSpare = handle.kind === "point" && shape.points.length > least;
  return isSpare ? [remove([...shape.path, shape.key, handle.index])] : [];
}
