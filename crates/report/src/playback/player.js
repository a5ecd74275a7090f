// The controls and the timeline of a run that plays. Users' text is only ever set as text or
// drawn on the canvas. mod.rs joins these modules into one script, so no two may share a name.

import { draw, frame, map, pixelsPerMeter, presentPoint, projection, view } from "./map.js";
import { DESTROYED, element, entities, POSES, run } from "./run.js";
import { drawKey } from "./symbols.js";

const SPEEDS = [0.5, 1, 2, 5, 10, 20, 50, 100, 500];

const play = element("play", HTMLButtonElement);
const scrub = element("scrub", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);
const who = element("who", HTMLSelectElement);
const keyOnly = element("key-only", HTMLInputElement);
const timeline = element("timeline", HTMLElement);
const rows = [...timeline.querySelectorAll("tr")].slice(1);

/** The animation frame that is asked for, while playing. */
let playing = 0;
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
  view.time = Math.min(Math.max(seconds, 0), run.duration);
  scrub.value = String(view.time);
  element("clock", HTMLOutputElement).value = `${clock(view.time)} / ${clock(run.duration)}`;
  element("status", HTMLElement).textContent = describe();
  const row =
    picked ?? rows.findLast((it) => !it.hidden && Number(it.dataset.time) <= view.time + 1e-6);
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
  view.speed = 0;
  play.textContent = "Play";
}

function start() {
  if (view.time >= run.duration) view.time = 0;
  let before = performance.now();
  const advance = () => {
    const now = performance.now();
    playing = requestAnimationFrame(advance);
    view.speed = Number(speed.value);
    // A hidden tab gets no frames, and must not skip ahead when it returns.
    show(view.time + (Math.min(now - before, 250) / 1000) * view.speed);
    before = now;
    if (view.time >= run.duration) pause();
  };
  play.textContent = "Pause";
  advance();
}

function filter() {
  view.chosen = who.value;
  for (const row of rows) {
    const isOther = who.value !== "" && row.cells[1].textContent !== who.value;
    row.hidden = isOther || (keyOnly.checked && !row.classList.contains("key"));
  }
  show(view.time);
}

/** @param {number} factor */
function zoom(factor) {
  view.zoom = Math.min(Math.max(view.zoom * factor, 0.05), 1000);
  draw();
}

drawKey();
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
  Object.assign(view, { x: 0, y: 0, zoom: 1 });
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
