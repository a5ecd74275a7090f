/** The handles and sketches that the editor draws on the map. */

import type { Camera } from "../../map/camera";
import { drawSymbol, SELECTION_COLOR, symbolSize } from "../../map/drawFigures";
import { paint, trace } from "../../map/drawGround";
import { ahead } from "../../map/geometry";
import type { Figure, Point, Scene } from "../../map/types";
import type { Shape } from "../model";
import { handlesOf, outlineOf } from "./shapes";

type Pen = CanvasRenderingContext2D;

const INK = "#2563c9";
/** Pixels from an entity to the handle that turns it. */
const TURN_ARM = 44;

function dot(pen: Pen, [x, y]: Point, radius: number, fill = "#fff"): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  paint(pen, { fill, stroke: INK, width: 1.5 });
}

export function drawShape(pen: Pen, camera: Camera, shape: Shape, hasHandles: boolean): void {
  pen.beginPath();
  trace(pen, camera, outlineOf(shape), shape.form !== "line");
  paint(pen, { stroke: `${SELECTION_COLOR}88`, width: 6 });
  paint(pen, { stroke: INK, width: 1.5 });
  for (const { kind, at } of handlesOf(shape, 1 / camera.scale)) {
    if (kind !== "middle") dot(pen, camera.toScreen(at), 4.5);
    else if (hasHandles) dot(pen, camera.toScreen(at), 2.5, INK);
  }
}

export function turnHandle({ x, y, heading }: Figure, metersPerPixel: number): Point {
  return ahead([x, y], heading ?? 0, TURN_ARM * metersPerPixel);
}

export function drawTurnHandle(pen: Pen, camera: Camera, figure: Figure): void {
  const handle = turnHandle(figure, 1 / camera.scale);
  const near = ahead(
    [figure.x, figure.y],
    figure.heading ?? 0,
    symbolSize(camera.scale) / camera.scale,
  );
  pen.beginPath();
  trace(pen, camera, [near, handle]);
  paint(pen, { stroke: INK, width: 1.5 });
  dot(pen, camera.toScreen(handle), 5);
}

/** What a click would place. */
export function drawGhost(pen: Pen, camera: Camera, scene: Scene, figure: Figure): void {
  const pixel = camera.toScreen([figure.x, figure.y]);
  drawSymbol(pen, scene, { figure: { ...figure, isGhost: true }, pixel }, symbolSize(camera.scale));
}
