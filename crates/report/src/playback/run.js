// Reads the run that data.rs writes into the page.

/**
 * Paths are steps east and north in turn, and runs are values and their counts in turn.
 * @typedef {{ name: string, type: string, side: number, path: number[], heading: number[],
 *   pose: number[], damage: number[] }} Entity
 * @typedef {{ name: string, fill: string, stroke: string, width: number, dashes: number[] }} Look
 * @typedef {{ look: number, label: string, closed: boolean, rings: number[][], toggles: number[] }} Shape
 * @typedef {{ side: number, across: number, heights: number[] }} Relief
 * @typedef {{ duration: number, frames: number, perMeter: number, size: Point, entities: Entity[],
 *   sides: { name: string, color: string }[], looks: Look[], shapes: Shape[],
 *   shots: [number, number[]][], relief: Relief | null }} Run
 * @typedef {[number, number]} Point Meters east and south of the middle, or pixels.
 */

export const POSES = ["standing", "kneeling", "prone", "destroyed"];
export const [STANDING, KNEELING, PRONE, DESTROYED] = [0, 1, 2, 3];

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {number[]} steps */
function points(steps) {
  /** @type {Point[]} */
  const path = [];
  for (let index = 0, x = 0, y = 0; index < steps.length; index += 2) {
    x += steps[index];
    y -= steps[index + 1];
    path.push([x / run.perMeter, y / run.perMeter]);
  }
  return path;
}

/**
 * @param {number[]} runs
 * @returns {number[]}
 */
export function expand(runs) {
  return runs.flatMap((value, index) => (index % 2 ? [] : Array(runs[index + 1]).fill(value)));
}

/** @type {Run} */
export const run = JSON.parse(element("run", HTMLScriptElement).text);

export const entities = run.entities.map((entity) => ({
  ...entity,
  color: run.sides[entity.side].color,
  path: points(entity.path),
  heading: expand(entity.heading),
  pose: expand(entity.pose),
  damage: expand(entity.damage),
}));
export const shapes = run.shapes.map((shape) => {
  const rings = shape.rings.map(points);
  const outline = new Path2D(
    rings.map((it) => `M${it.join(" ")}${shape.closed ? "z" : ""}`).join(""),
  );
  const [xs, ys] = [0, 1].map((axis) => rings[0].map((it) => it[axis]).sort((a, b) => a - b));
  const middle = /** @type {Point} */ ([xs, ys].map((it) => (it[0] + it[it.length - 1]) / 2));
  return { ...shape, outline, middle, width: xs[xs.length - 1] - xs[0] };
});
export const shots = run.shots.map(([at, path]) => ({ at, path: points(path) }));
