// Draws the run at one moment.

/** @import { Point, Relief, Shape } from "./run.js" */
import { element, entities, expand, run, shapes, shots } from "./run.js";
import { drawSymbol, FIRE, INK, MUTED, paint, penOf } from "./symbols.js";

const TRAIL_SECONDS = 60;
/** With more entities than this, only the chosen one has a name and a trail. */
const CROWD = 60;

export const map = element("map", HTMLCanvasElement);
const pen = penOf(map);
const shading = run.relief && shade(run.relief);

/**
 * What is shown: the point in the middle, the scale as a multiple of the one that fits the run,
 * the time and how fast it passes (0 in a pause), and the name of the chosen entity.
 */
export const view = { x: 0, y: 0, zoom: 1, time: 0, speed: 0, chosen: "" };

/**
 * Light from the northwest, on ground that is browner the higher it lies.
 * @param {Relief} relief
 */
function shade({ side, across, heights: runs }) {
  const heights = expand(runs).map((decimeters) => decimeters / 10);
  const low = heights.reduce((a, b) => Math.min(a, b));
  const range = heights.reduce((a, b) => Math.max(a, b)) - low || 1;
  const image = new ImageData(across, across);
  heights.forEach((height, index) => {
    const [column, row] = [index % across, Math.floor(index / across)];
    const before = heights[Math.max(row - 1, 0) * across + Math.max(column - 1, 0)];
    const light = 34 * Math.tanh((2.5 * (height - before) * across) / side);
    const up = (height - low) / range;
    image.data.set(
      [240 - 16 * up + light, 243 - 32 * up + light, 236 - 62 * up + light, 255],
      4 * index,
    );
  });
  const picture = Object.assign(document.createElement("canvas"), {
    width: across,
    height: across,
  });
  penOf(picture).putImageData(image, 0, 0);
  return { picture, side };
}

export function pixelsPerMeter() {
  const fits = Math.min(
    (map.clientWidth - 70) / run.size[0],
    (map.clientHeight - 70) / run.size[1],
  );
  return fits * view.zoom;
}

/** @returns {(point: Point) => Point} */
export function projection() {
  const [scale, x, y] = [pixelsPerMeter(), map.clientWidth / 2, map.clientHeight / 2];
  return ([east, south]) => [x + (east - view.x) * scale, y + (south - view.y) * scale];
}

/** The frame at or before `seconds`, with the share of the way to the next as its fraction. */
function frameAt(seconds = view.time) {
  return run.duration > 0 ? (Math.max(seconds, 0) / run.duration) * (run.frames - 1) : 0;
}

export function frame() {
  return Math.floor(frameAt() + 1e-6);
}

/**
 * @param {Point[]} path
 * @returns {Point}
 */
export function presentPoint(path) {
  const [from, to] = [path[frame()], path[frame() + 1] ?? path[frame()]];
  const share = frameAt() - frame();
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/**
 * @param {Point[]} pixels
 * @param {string} color
 * @param {number} width
 */
function drawLine(pixels, color, width) {
  pen.beginPath();
  for (const pixel of pixels) pen.lineTo(...pixel);
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.stroke();
}

/** Gives a function that writes labels, leaving out any that would cover an earlier one. */
function labeler() {
  /** @type {[number, number, number][]} */
  const taken = [];
  return (/** @type {string} */ text, /** @type {Point} */ [x, y], /** @type {string} */ color) => {
    const shown = text.length > 32 ? `${text.slice(0, 31)}…` : text;
    const half = pen.measureText(shown).width / 2 + 3;
    if (taken.some((it) => Math.abs(it[0] - x) < it[2] + half && Math.abs(it[1] - y) < 13)) return;
    taken.push([x, y, half]);
    pen.strokeStyle = "#fffc";
    pen.lineWidth = 3;
    pen.strokeText(shown, x, y);
    pen.fillStyle = color;
    pen.fillText(shown, x, y);
  };
}

/** @param {Shape} shape */
function isThere(shape) {
  return shape.toggles.filter((at) => at <= view.time).length % 2 === 0;
}

function drawTerrain() {
  const scale = pixelsPerMeter();
  pen.fillStyle = shading ? "#f0f3ec" : "#fafbfc";
  pen.fillRect(0, 0, map.clientWidth, map.clientHeight);
  pen.save();
  pen.translate(...projection()([0, 0]));
  pen.scale(scale, scale);
  if (shading) {
    pen.drawImage(
      shading.picture,
      -shading.side / 2,
      -shading.side / 2,
      shading.side,
      shading.side,
    );
  }
  for (const shape of shapes.filter(isThere)) {
    paint(pen, shape.outline, run.looks[shape.look], scale, shape.closed);
  }
  pen.restore();
}

function drawFire() {
  const project = projection();
  // At any speed a shot stays long enough to be seen.
  const lasts = Math.max(1, view.speed / 5);
  for (const { at, path } of shots.filter(
    (shot) => shot.at <= view.time && view.time < shot.at + lasts,
  )) {
    pen.globalAlpha = 1 - (0.7 * (view.time - at)) / lasts;
    if (path.length > 1) {
      drawLine(path.map(project), FIRE, 1.5);
    } else {
      pen.beginPath();
      pen.arc(...project(path[0]), 7 + (8 * (view.time - at)) / lasts, 0, 2 * Math.PI);
      pen.fillStyle = FIRE;
      pen.fill();
    }
  }
  pen.globalAlpha = 1;
}

export function draw() {
  map.width = map.clientWidth * devicePixelRatio;
  map.height = map.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, {
    font: "12px sans-serif",
    textAlign: "center",
    lineJoin: "round",
    lineCap: "round",
  });
  const [project, scale, label] = [projection(), pixelsPerMeter(), labeler()];
  const chosen = entities.filter((entity) => entity.name === view.chosen);
  const featured = entities.length > CROWD ? chosen : [...chosen, ...entities];
  drawTerrain();
  for (const entity of featured) {
    const first = chosen.includes(entity) ? 0 : Math.floor(frameAt(view.time - TRAIL_SECONDS));
    const trail = [...entity.path.slice(first, frame() + 1), presentPoint(entity.path)];
    drawLine(trail.map(project), `${entity.color}55`, 2);
  }
  drawFire();
  for (const { path, color, pose, heading } of entities) {
    drawSymbol(pen, project(presentPoint(path)), color, pose[frame()], heading[frame()]);
  }
  for (const entity of featured) {
    const [x, y] = project(presentPoint(entity.path));
    label(entity.name, [x, y + 19], chosen.includes(entity) ? INK : entity.color);
  }
  for (const shape of shapes.filter((it) => it.label && isThere(it))) {
    const hasRoom =
      run.looks[shape.look].name !== "building" || shape.width * scale > 6 * shape.label.length;
    if (hasRoom) label(shape.label, project(shape.middle), MUTED);
  }
  const decade = 10 ** Math.floor(Math.log10(120 / scale));
  const meters = decade * ([5, 2].find((times) => times * decade * scale <= 120) ?? 1);
  const y = map.clientHeight - 12;
  drawLine(
    [
      [12, y],
      [12 + meters * scale, y],
    ],
    MUTED,
    2,
  );
  labeler()(`${meters} m`, [12 + (meters * scale) / 2, y - 6], MUTED);
}
