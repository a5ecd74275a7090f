/** The tools that place and draw. */

import { useState } from "react";
import { distance } from "../../map/geometry";
import type { MapProps } from "../../map/MapCanvas";
import type { MapPointer, Point } from "../../map/types";
import type { Path } from "../model";
import type { Editor } from "../useScenario";
import { drawGhost, drawShape } from "./overlay";
import { moved, REACH, snapped } from "./shapes";
import { creation, formsOf, type Tool } from "./tools";

/** Pixels from the middle to the edge of what is clicked instead of dragged. */
const CLICKED_SIZE = 30;

export interface Sketching extends Pick<MapProps, "overlay" | "onPointer"> {
  /** Whether the key meant something. */
  onKey: (key: string) => boolean;
}

export function useSketching(editor: Editor, tool: Tool, onDone: () => void): Sketching {
  const [sketch, setSketch] = useState<{ tool: Tool; points: Point[] }>();
  const [hover, setHover] = useState<Point>();
  const points = sketch?.tool === tool ? sketch.points : [];
  const setPoints = (next: Point[]): void => setSketch({ tool, points: next });
  const places = formsOf(tool.kind).length === 0;
  const isDragged = !places && (tool.form === "circle" || tool.form === "rectangle");

  async function create(all: Point[], keepsTool = false): Promise<void> {
    let thing: Path = [];
    setPoints([]);
    if (!keepsTool) onDone();
    const next = await editor.change((now) => {
      const made = creation(now, tool, all);
      thing = made.thing;
      return made.edits;
    });
    if (next) editor.select(thing);
  }

  function finish(): void {
    if (points.length >= (tool.form === "polygon" ? 3 : 2)) void create(points);
  }

  function onPointer({ kind, point, metersPerPixel, shiftKey }: MapPointer): boolean {
    const at = snapped(point, metersPerPixel);
    const [first, last] = [points[0], points.at(-1)];
    const isAt = (other?: Point): boolean =>
      !!other && distance(other, at) <= REACH * metersPerPixel;
    if (kind === "move" || kind === "leave") setHover(kind === "move" ? at : undefined);
    if (kind === "down" && isDragged) setPoints([at]);
    if (kind === "up" && isDragged && first) {
      const size = Math.ceil(CLICKED_SIZE * metersPerPixel);
      if (!isAt(first)) void create([first, at]);
      else if (tool.form === "circle") void create([first, moved(first, [size, 0])]);
      else void create([moved(first, [-size, -size]), moved(first, [size, size])]);
    }
    if (kind === "click" && places) void create([at], shiftKey);
    else if (kind === "click" && !isDragged) {
      // The second click of a double-click falls on the last point.
      if (isAt(last) || (tool.form === "polygon" && isAt(first))) finish();
      else setPoints([...points, at]);
    }
    if (kind === "context") finish();
    return kind !== "down" || isDragged;
  }

  function onKey(key: string): boolean {
    if (key === "Enter") finish();
    else if (key === "Backspace") setPoints(points.slice(0, -1));
    else if (key === "Escape") onDone();
    else return false;
    return true;
  }

  const overlay: MapProps["overlay"] = (pen, camera) => {
    const [first] = points;
    if (places && hover) {
      const { side, type } = tool;
      drawGhost(pen, camera, editor.scene, { name: "", x: hover[0], y: hover[1], side, type });
    }
    if (!first) return;
    const radius = distance(first, hover ?? first);
    const shape = {
      path: [],
      key: "",
      form: tool.form,
      points: [...points, hover ?? first],
      radius,
    };
    drawShape(pen, camera, shape, false);
  };

  return { overlay, onPointer, onKey };
}
