import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { Camera } from "../camera";
import { AREA_COLOR, drawGround, ROUTE_COLOR } from "../drawGround";
import { type Bounds, distance, heightAt, middleOf, outlineOf } from "../geometry";
import { GROUND_COLOR } from "../shading";
import type { Feature, Point, Relief, Scene } from "../types";

const TEXTURE_PIXELS = 2048;
const CELLS = 128;
/** In widths of the map. */
const HORIZON = 12;
/** Meters by which lines float, so that the ground does not hide them. */
const LIFT = 0.3;
const SOLID_COLORS = { building: "#e6d9c8", wall: "#a39c92", cover: "#6f9148" };

/** In three.js, x is east, y is up and z is south. */
export function onGround(relief: Relief | null, [x, y]: Point, above = 0): THREE.Vector3 {
  return new THREE.Vector3(x, heightAt(relief, x, y) + above, -y);
}

/** Colored line segments, all drawn in one call. */
export class Lines {
  private readonly positions: number[] = [];
  private readonly colors: number[] = [];

  constructor(private readonly relief: Relief | null) {}

  straight(from: THREE.Vector3, to: THREE.Vector3, color: THREE.Color): void {
    this.positions.push(from.x, from.y, from.z, to.x, to.y, to.z);
    this.colors.push(color.r, color.g, color.b, color.r, color.g, color.b);
  }

  /** A line that follows the ground. */
  draped(points: readonly Point[], style: string, closed = false): void {
    const color = new THREE.Color(style);
    for (const [from, to] of pieces(points, closed, this.relief)) {
      this.straight(onGround(this.relief, from, LIFT), onGround(this.relief, to, LIFT), color);
    }
  }

  finish(): THREE.LineSegments {
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.Float32BufferAttribute(this.positions, 3));
    geometry.setAttribute("color", new THREE.Float32BufferAttribute(this.colors, 3));
    return new THREE.LineSegments(geometry, lineMaterial);
  }
}

const lineMaterial = new THREE.LineBasicMaterial({ vertexColors: true });

/** The sides of a path, cut short enough to follow the relief. */
function* pieces(
  points: readonly Point[],
  closed: boolean,
  relief: Relief | null,
): Generator<[Point, Point]> {
  for (const [index, from] of points.entries()) {
    const to = points[index + 1] ?? (closed ? points[0] : undefined);
    if (!to) return;
    const count = relief ? Math.min(Math.ceil(distance(from, to) / relief.spacing / 2), 64) : 1;
    const at = (piece: number): Point => [
      from[0] + ((to[0] - from[0]) * piece) / count,
      from[1] + ((to[1] - from[1]) * piece) / count,
    ];
    for (let piece = 0; piece < count; piece++) yield [at(piece), at(piece + 1)];
  }
}

/** All that stays put, on a square of ground around `bounds`. */
export function buildGround(scene: Scene, bounds: Bounds): THREE.Group {
  const lines = new Lines(scene.relief);
  for (const route of scene.routes) lines.draped(route.points, ROUTE_COLOR, route.isLoop);
  for (const area of scene.areas) lines.draped(outlineOf(area), AREA_COLOR, true);
  const group = new THREE.Group().add(surface(scene, bounds), lines.finish());
  for (const [kind, color] of Object.entries(SOLID_COLORS)) {
    const parts = scene.features
      .filter((feature) => feature.kind === kind)
      .flatMap((it) => (kind === "building" ? building : wall)(it, scene.relief));
    if (parts.length === 0) continue;
    group.add(new THREE.Mesh(mergeGeometries(parts), new THREE.MeshLambertMaterial({ color })));
  }
  return group;
}

/** The map itself, laid over the relief. */
function surface(scene: Scene, bounds: Bounds): THREE.Mesh {
  const [center, span] = [middleOf(bounds), bounds.high[0] - bounds.low[0]];
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = TEXTURE_PIXELS;
  const flat = { ...scene, features: scene.features.filter((it) => it.height === 0) };
  const camera = new Camera(center, TEXTURE_PIXELS / span, TEXTURE_PIXELS, TEXTURE_PIXELS);
  const pen = canvas.getContext("2d");
  if (pen) {
    drawGround(pen, camera, flat);
    pen.strokeStyle = GROUND_COLOR;
    pen.lineWidth = 64;
    pen.strokeRect(0, 0, TEXTURE_PIXELS, TEXTURE_PIXELS);
  }
  const map = new THREE.CanvasTexture(canvas);
  map.colorSpace = THREE.SRGBColorSpace;
  const cells = scene.relief ? CELLS : 1;
  // One more ring of cells stretches the map's edge out to the horizon.
  const geometry = new THREE.PlaneGeometry(1, 1, cells + 2, cells + 2);
  const [position, uv] = [geometry.getAttribute("position"), geometry.getAttribute("uv")];
  const shareOf = (line: number): number =>
    line === 0 ? -HORIZON : line === cells + 2 ? 1 + HORIZON : (line - 1) / cells;
  for (let at = 0; at < position.count; at++) {
    const [east, north] = [shareOf(at % (cells + 3)), 1 - shareOf(Math.floor(at / (cells + 3)))];
    const place = onGround(scene.relief, [
      bounds.low[0] + east * span,
      bounds.low[1] + north * span,
    ]);
    position.setXYZ(at, place.x, place.y, place.z);
    uv.setXY(at, east, north);
  }
  const offset = { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 2 };
  return new THREE.Mesh(
    geometry,
    new THREE.MeshBasicMaterial({ map, color: "#dde6cb", ...offset }),
  );
}

function building({ paths, height }: Feature, relief: Relief | null): THREE.BufferGeometry[] {
  const [outline, ...holes] = paths.map((path) => path.map(([x, y]) => new THREE.Vector2(x, y)));
  const shape = new THREE.Shape(outline);
  shape.holes.push(...holes.map((hole) => new THREE.Path(hole)));
  const levels = (paths[0] ?? []).map(([x, y]) => heightAt(relief, x, y));
  const base = levels.reduce((a, b) => Math.min(a, b));
  const depth = levels.reduce((a, b) => Math.max(a, b)) - base + height;
  const solid = new THREE.ExtrudeGeometry(shape, { depth, bevelEnabled: false });
  return [solid.rotateX(-Math.PI / 2).translate(0, base, 0)];
}

function wall(feature: Feature, relief: Relief | null): THREE.BufferGeometry[] {
  const sides = feature.paths.flatMap((path) => [...pieces(path, feature.isPolygon, relief)]);
  return sides.map(([from, to]) => {
    const middle = onGround(relief, middleOf({ low: from, high: to }), feature.height / 2);
    return new THREE.BoxGeometry(distance(from, to), feature.height, 0.5)
      .rotateY(Math.atan2(to[1] - from[1], to[0] - from[0]))
      .translate(middle.x, middle.y, middle.z);
  });
}

/** Frees what an object holds on the graphics card. */
export function release(object: THREE.Object3D): void {
  object.removeFromParent();
  object.traverse((part) => {
    if (part instanceof THREE.LineSegments) part.geometry.dispose();
    if (!(part instanceof THREE.Mesh)) return;
    part.geometry.dispose();
    part.material.map?.dispose();
    part.material.dispose();
  });
}
