/** Response curves and fuzzy terms as lists of numbers, to plot them while they are dragged. */

import { number, PLAIN } from "./formulas";
import type { Formula, Parameter, Sort } from "./types";

export interface Shape {
  name: string;
  numbers: number[];
}

export type Point = [x: number, y: number];

const PLACES = new Map([
  ["ramp", ["0 at", "1 at"]],
  ["logistic", ["middle", "width"]],
  ["bell", ["middle", "width"]],
  ["triangle", ["from", "top", "to"]],
  ["trapezoid", ["from", "top from", "top to", "to"]],
]);

export const isHeight = (name: string, index: number): boolean =>
  name === "curve" && index % 2 === 1;
const hasWidth = (name: string): boolean => name === "bell" || name === "logistic";
export const rounded = (value: number): number => Number(value.toPrecision(10));

export function shapeParameters(name: string, count: number, axis: Sort | undefined): Parameter[] {
  const point = (_: unknown, index: number): string =>
    `${isHeight(name, index) ? "height" : "point"} ${Math.floor(index / 2) + 1}`;
  const names = PLACES.get(name) ?? Array.from({ length: count }, point);
  return names.map((it, index) => ({ name: it, sort: isHeight(name, index) ? PLAIN : axis }));
}

/** The arguments of a shape that changes between two places. */
export function shapeBetween(name: string, low: number, high: number, unit: string): Formula[] {
  const at = (share: number): Formula => number(rounded(low + share * (high - low)), unit);
  if (hasWidth(name))
    return [at(0.5), number(rounded((high - low) / (name === "bell" ? 5 : 10)), unit)];
  if (name === "curve") return [at(0), number(0), at(0.5), number(0.8), at(1), number(1)];
  if (name === "triangle") return [0, 0.5, 1].map(at);
  return (name === "trapezoid" ? [0, 0.25, 0.75, 1] : [0, 1]).map(at);
}

/** The points by which it is dragged. */
export function handlesOf(shape: Shape): Point[] {
  const { name, numbers } = shape;
  const [middle = 0, width = 0] = numbers;
  if (hasWidth(name)) return [middle, middle + width].map((x) => [x, heightAt(shape, x)]);
  if (name === "curve")
    return numbers.flatMap((x, at): Point[] => (at % 2 ? [] : [[x, numbers[at + 1] ?? 0]]));
  const isFoot = (at: number): boolean =>
    at === 0 || (name !== "ramp" && at === numbers.length - 1);
  return numbers.map((x, at) => [x, isFoot(at) ? 0 : 1]);
}

function heightAt({ name, numbers: [middle = 0, width = 1] }: Shape, x: number): number {
  const widths = (x - middle) / (width || 1);
  return name === "bell" ? Math.exp((-widths * widths) / 2) : 1 / (1 + Math.exp(-widths));
}

/** The stretch in which it changes. */
export function extentOf(shape: Shape): [number, number] {
  const [middle = 0, width = 0] = shape.numbers;
  const reach = Math.abs(width) * (shape.name === "bell" ? 2.5 : 5);
  if (hasWidth(shape.name)) return [middle - reach, middle + reach];
  const places = handlesOf(shape).map(([x]) => x);
  return [Math.min(...places), Math.max(...places)];
}

export function lineOf(shape: Shape, low: number, high: number): Point[] {
  if (hasWidth(shape.name))
    return Array.from({ length: 81 }, (_, step) => {
      const x = low + ((high - low) * step) / 80;
      return [x, heightAt(shape, x)];
    });
  const corners = handlesOf(shape).toSorted((a, b) => a[0] - b[0]);
  return [[low, corners[0]?.[1] ?? 0], ...corners, [high, corners.at(-1)?.[1] ?? 0]];
}

/** Moves a handle as far toward a point as leaves the shape valid. `step` is the least width. */
export function dragged(shape: Shape, handle: number, [x, y]: Point, step: number): Shape {
  const { name, numbers } = shape;
  const set = (index: number, value: number, list: number[] = numbers): Shape => ({
    name,
    numbers: list.with(index, rounded(value)),
  });
  if (hasWidth(name)) return handle ? set(1, x - (numbers[0] ?? 0) || step) : set(0, x);
  if (name === "ramp") return x === numbers[1 - handle] ? shape : set(handle, x);
  const [places, gap] = [handlesOf(shape), name === "curve" ? step : 0];
  const least = (places[handle - 1]?.[0] ?? Number.NEGATIVE_INFINITY) + gap;
  const most = (places[handle + 1]?.[0] ?? Number.POSITIVE_INFINITY) - gap;
  const place = Math.min(Math.max(x, least), most);
  if (name !== "curve") return set(handle, place);
  return set(2 * handle, place, numbers.with(2 * handle + 1, rounded(y)));
}

/** The round number, 1, 2 or 5 times a power of ten, that is no less than this. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return rounded(([1, 2, 5].find((it) => it * power >= least) ?? 10) * power);
}
