import * as THREE from "three";
import { fieldOfView, SHOT_COLOR } from "../drawFigures";
import { circle, selectedNames } from "../geometry";
import { lookOf, sideColors } from "../symbols";
import type { Point, ViewProps } from "../types";
import { Lines, onGround } from "./ground";

const SIGHT_COLOR = "#a16207";
/** Meters above the ground at which entities look and fire. */
const EYE = 1.4;

/** Trails, sight and shots. */
export function buildActivity(props: ViewProps): THREE.LineSegments {
  const { scene, figures, trails = [], shots = [], sight } = props;
  const lines = new Lines(scene.relief);
  const ray = (from: Point, to: Point, color: string): void =>
    lines.straight(
      onGround(scene.relief, from, EYE),
      onGround(scene.relief, to, EYE),
      new THREE.Color(color),
    );
  const byName = new Map(figures.map((it) => [it.name, it]));
  for (const { name, points } of trails) {
    lines.draped(points, sideColors[lookOf(scene, byName.get(name) ?? {}).affiliation]);
  }
  const [selected = ""] = selectedNames(props.selected);
  const viewer = byName.get(selected);
  if (sight && viewer) {
    lines.draped(fieldOfView(scene, viewer), SIGHT_COLOR);
    for (const { x, y, inSight } of sight.contacts) {
      if (inSight) ray([viewer.x, viewer.y], [x, y], SIGHT_COLOR);
      else lines.draped(circle([x, y], 2, 12), SIGHT_COLOR, true);
    }
  }
  for (const { from, to, radius } of shots) {
    if (from) ray(from, to, SHOT_COLOR);
    if (radius) lines.draped(circle(to, radius, 24), SHOT_COLOR, true);
  }
  return lines.finish();
}
