// How entities and terrain look, on the map and in its key.

/** @import { Look, Point } from "./run.js" */
import {
  DESTROYED,
  element,
  entities,
  KNEELING,
  POSES,
  PRONE,
  run,
  STANDING,
  shots,
} from "./run.js";

/** @typedef {CanvasRenderingContext2D} Pen */

export const [INK, MUTED, FIRE] = ["#1c2733", "#5a6775", "#e69f00"];

/** @param {HTMLCanvasElement} surface */
export function penOf(surface) {
  return /** @type {Pen} */ (surface.getContext("2d"));
}

/**
 * @param {Pen} on
 * @param {Path2D} outline
 * @param {Look} look
 * @param {number} scale Pixels to a unit of the outline.
 * @param {boolean} filled
 */
export function paint(on, outline, look, scale, filled) {
  on.setLineDash(look.dashes.map((length) => length / scale));
  on.fillStyle = look.fill;
  on.strokeStyle = look.stroke;
  on.lineWidth = (filled ? look.width : Math.max(look.width, 2)) / scale;
  if (filled && look.fill !== "none") on.fill(outline);
  on.stroke(outline);
  on.setLineDash([]);
}

/**
 * @param {Pen} on
 * @param {Point} at
 * @param {string} color
 * @param {number} pose
 * @param {number} heading Degrees; negative if unknown.
 */
export function drawSymbol(on, [x, y], color, pose, heading) {
  on.save();
  on.translate(x, y);
  on.fillStyle = color;
  on.strokeStyle = color;
  on.lineWidth = 2;
  if (pose === DESTROYED) {
    on.stroke(new Path2D("M-4,-4 4,4M-4,4 4,-4"));
  } else {
    on.rotate((Math.max(heading, 0) * Math.PI) / 180);
    if (heading >= 0) on.stroke(new Path2D("M0,0v-10"));
    const body = new Path2D();
    if (pose === PRONE) body.rect(-2.5, -6, 5, 12);
    else body.arc(0, 0, pose === KNEELING ? 3.8 : 4.8, 0, 2 * Math.PI);
    if (pose === KNEELING) on.fillStyle = "#fff";
    on.fill(body);
    if (pose === KNEELING) on.stroke(body);
  }
  on.restore();
}

/**
 * @param {string} name
 * @param {(on: Pen) => void} drawSample
 */
function addToKey(name, drawSample) {
  const sample = Object.assign(document.createElement("canvas"), { width: 36, height: 36 });
  penOf(sample).scale(2, 2);
  drawSample(penOf(sample));
  element("key", HTMLElement).appendChild(document.createElement("span")).append(sample, name);
}

export function drawKey() {
  for (const { name, color } of run.sides.filter((side) => side.name).slice(0, 12)) {
    addToKey(name, (on) => drawSymbol(on, [9, 9], color, STANDING, -1));
  }
  const poses = [...new Set(entities.flatMap((entity) => entity.pose))].sort();
  for (const pose of poses.length > 1 ? poses : []) {
    addToKey(POSES[pose], (on) => drawSymbol(on, [9, 9], MUTED, pose, -1));
  }
  const fire = { name: "fire", fill: "none", stroke: FIRE, width: 2, dashes: [] };
  for (const look of shots.length ? [fire, ...run.looks] : run.looks) {
    const outline = new Path2D(look.fill === "none" ? "M1,9h16" : "M1,4h16v10h-16z");
    addToKey(look.name, (on) => paint(on, outline, look, 1, true));
  }
}
