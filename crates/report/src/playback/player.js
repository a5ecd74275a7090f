// Plays the run that data.rs writes. Users' text is only ever set as text or drawn on the canvas.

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
 * @typedef {CanvasRenderingContext2D} Pen
 */

const POSES = ["standing", "kneeling", "prone", "destroyed"];
const [STANDING, KNEELING, PRONE, DESTROYED] = [0, 1, 2, 3];
const SPEEDS = [0.5, 1, 2, 5, 10, 20, 50, 100, 500];
const [INK, MUTED, FIRE] = ["#1c2733", "#5a6775", "#e69f00"];
const TRAIL_SECONDS = 60;
/** With more entities than this, only the chosen one has a name and a trail. */
const CROWD = 60;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {HTMLCanvasElement} surface */
function penOf(surface) {
  return /** @type {Pen} */ (surface.getContext("2d"));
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
function expand(runs) {
  return runs.flatMap((value, index) => (index % 2 ? [] : Array(runs[index + 1]).fill(value)));
}

/** @type {Run} */
const run = JSON.parse(element("run", HTMLScriptElement).text);
const map = element("map", HTMLCanvasElement);
const play = element("play", HTMLButtonElement);
const scrub = element("scrub", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);
const who = element("who", HTMLSelectElement);
const keyOnly = element("key-only", HTMLInputElement);
const timeline = element("timeline", HTMLElement);
const pen = penOf(map);

const entities = run.entities.map((entity) => ({
  ...entity,
  color: run.sides[entity.side].color,
  path: points(entity.path),
  heading: expand(entity.heading),
  pose: expand(entity.pose),
  damage: expand(entity.damage),
}));
const shapes = run.shapes.map((shape) => {
  const rings = shape.rings.map(points);
  const outline = new Path2D(
    rings.map((it) => `M${it.join(" ")}${shape.closed ? "z" : ""}`).join(""),
  );
  const [xs, ys] = [0, 1].map((axis) => rings[0].map((it) => it[axis]).sort((a, b) => a - b));
  const middle = /** @type {Point} */ ([xs, ys].map((it) => (it[0] + it[it.length - 1]) / 2));
  return { ...shape, outline, middle, width: xs[xs.length - 1] - xs[0] };
});
const shots = run.shots.map(([at, path]) => ({ at, path: points(path) }));
const rows = [...timeline.querySelectorAll("tr")].slice(1);
const shading = run.relief && shade(run.relief);

let time = 0;
/** The animation frame that is asked for, while playing. */
let playing = 0;
/** The point in the middle of the map, and the scale as a multiple of the one that fits the run. */
let view = { x: 0, y: 0, zoom: 1 };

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

function pixelsPerMeter() {
  const fits = Math.min(
    (map.clientWidth - 70) / run.size[0],
    (map.clientHeight - 70) / run.size[1],
  );
  return fits * view.zoom;
}

/** @returns {(point: Point) => Point} */
function projection() {
  const [scale, x, y] = [pixelsPerMeter(), map.clientWidth / 2, map.clientHeight / 2];
  return ([east, south]) => [x + (east - view.x) * scale, y + (south - view.y) * scale];
}

/** The frame at or before `seconds`, with the share of the way to the next as its fraction. */
function frameAt(seconds = time) {
  return run.duration > 0 ? (Math.max(seconds, 0) / run.duration) * (run.frames - 1) : 0;
}

function frame() {
  return Math.floor(frameAt() + 1e-6);
}

/**
 * @param {Point[]} path
 * @returns {Point}
 */
function presentPoint(path) {
  const [from, to] = [path[frame()], path[frame() + 1] ?? path[frame()]];
  const share = frameAt() - frame();
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/**
 * @param {Pen} on
 * @param {Path2D} outline
 * @param {Look} look
 * @param {number} scale Pixels to a unit of the outline.
 * @param {boolean} filled
 */
function paint(on, outline, look, scale, filled) {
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
function drawSymbol(on, [x, y], color, pose, heading) {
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
  return shape.toggles.filter((at) => at <= time).length % 2 === 0;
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
  const lasts = Math.max(1, playing ? Number(speed.value) / 5 : 0);
  for (const { at, path } of shots.filter((shot) => shot.at <= time && time < shot.at + lasts)) {
    pen.globalAlpha = 1 - (0.7 * (time - at)) / lasts;
    if (path.length > 1) {
      drawLine(path.map(project), FIRE, 1.5);
    } else {
      pen.beginPath();
      pen.arc(...project(path[0]), 7 + (8 * (time - at)) / lasts, 0, 2 * Math.PI);
      pen.fillStyle = FIRE;
      pen.fill();
    }
  }
  pen.globalAlpha = 1;
}

function draw() {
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
  const chosen = entities.filter((entity) => entity.name === who.value);
  const featured = entities.length > CROWD ? chosen : [...chosen, ...entities];
  drawTerrain();
  for (const entity of featured) {
    const first = chosen.includes(entity) ? 0 : Math.floor(frameAt(time - TRAIL_SECONDS));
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

/** @param {number} seconds */
function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

function describe() {
  const chosen = entities.find((entity) => entity.name === who.value);
  if (chosen) {
    const damage = chosen.damage[frame()];
    const facts = [run.sides[chosen.side].name, chosen.type, POSES[chosen.pose[frame()]]];
    return [...facts, damage > 0 && damage < 100 && `${damage}% damaged`]
      .filter(Boolean)
      .join(", ");
  }
  const strength = run.sides.map(({ name }, side) => {
    const members = entities.filter((entity) => entity.side === side);
    const left = members.filter((entity) => entity.pose[frame()] !== DESTROYED);
    return name && `${name}: ${left.length} of ${members.length}`;
  });
  return strength.filter(Boolean).join(" · ");
}

/**
 * @param {number} seconds
 * @param {HTMLTableRowElement} [picked] The row to mark, in place of the latest.
 */
function show(seconds, picked) {
  time = Math.min(Math.max(seconds, 0), run.duration);
  scrub.value = String(time);
  element("clock", HTMLOutputElement).value = `${clock(time)} / ${clock(run.duration)}`;
  element("status", HTMLElement).textContent = describe();
  const row = picked ?? rows.findLast((it) => !it.hidden && Number(it.dataset.time) <= time + 1e-6);
  const marked = timeline.querySelector(".now");
  if (row !== marked) {
    marked?.classList.remove("now");
    row?.classList.add("now");
    if (!picked) timeline.scrollTop = (row?.offsetTop ?? 0) - timeline.clientHeight / 2;
  }
  draw();
}

function pause() {
  cancelAnimationFrame(playing);
  playing = 0;
  play.textContent = "Play";
}

function start() {
  if (time >= run.duration) time = 0;
  let before = performance.now();
  const advance = () => {
    const now = performance.now();
    playing = requestAnimationFrame(advance);
    // A hidden tab gets no frames, and must not skip ahead when it returns.
    show(time + (Math.min(now - before, 250) / 1000) * Number(speed.value));
    before = now;
    if (time >= run.duration) pause();
  };
  play.textContent = "Pause";
  advance();
}

function filter() {
  for (const row of rows) {
    const isOther = who.value !== "" && row.cells[1].textContent !== who.value;
    row.hidden = isOther || (keyOnly.checked && !row.classList.contains("key"));
  }
  show(time);
}

/** @param {number} factor */
function zoom(factor) {
  view.zoom = Math.min(Math.max(view.zoom * factor, 0.05), 1000);
  draw();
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
const names = new Set([
  ...entities.map((it) => it.name),
  ...rows.map((it) => it.cells[1].textContent),
]);
names.delete("");
who.append(new Option("Everyone", ""), ...[...names].map((name) => new Option(name, name)));
speed.append(...SPEEDS.map((times) => new Option(`${times}×`, String(times))));
speed.value = String(SPEEDS.findLast((times) => run.duration / times >= 40) ?? 1);
scrub.max = String(run.duration);

play.onclick = () => (playing ? pause() : start());
scrub.oninput = () => show(Number(scrub.value));
who.onchange = filter;
keyOnly.onchange = filter;
element("zoom-in", HTMLElement).onclick = () => zoom(1.6);
element("zoom-out", HTMLElement).onclick = () => zoom(1 / 1.6);
element("fit", HTMLElement).onclick = () => {
  view = { x: 0, y: 0, zoom: 1 };
  draw();
};
for (const row of rows) {
  row.onclick = () => {
    pause();
    show(Number(row.dataset.time), row);
  };
}
map.onpointerdown = (press) => {
  const before = { ...view };
  map.setPointerCapture(press.pointerId);
  map.onpointermove = (move) => {
    view.x = before.x - (move.x - press.x) / pixelsPerMeter();
    view.y = before.y - (move.y - press.y) / pixelsPerMeter();
    draw();
  };
  map.onpointerup = (lift) => {
    if (Math.hypot(lift.x - press.x, lift.y - press.y) > 4) return;
    const project = projection();
    const hit = entities.findLast((entity) => {
      const [x, y] = project(presentPoint(entity.path));
      return Math.hypot(x - lift.offsetX, y - lift.offsetY) < 9;
    });
    who.value = hit?.name ?? "";
    filter();
  };
};
map.onlostpointercapture = () => {
  map.onpointermove = null;
  map.onpointerup = null;
};
map.parentElement?.removeAttribute("hidden");
new ResizeObserver(draw).observe(map);
show(0);
