/** The Select tool: picking things on the map, and dragging them or their handles. */

import { Trash2, Users } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { distance } from "../../map/geometry";
import type { MapProps } from "../../map/MapCanvas";
import type { Figure, MapPointer, Point } from "../../map/types";
import { type MenuItem, showMenu } from "../../ui/menu";
import { canDelete } from "../edits";
import { deleteThing } from "../Inspector";
import { type Description, type Edit, isSame, type Path, type Shape } from "../model";
import { entitiesOf, nameOf, pathOf } from "../things";
import type { Editor } from "../useScenario";
import { movers, moving, turning } from "./moving";
import { drawShape, drawTurnHandle, turnHandle } from "./overlay";
import {
  handlesOf,
  moved,
  pointRemoval,
  REACH,
  reshaped,
  reshaping,
  shapeAt,
  snapped,
} from "./shapes";

/** How things look part way through a drag, and the edits that would make it so. */
interface Preview {
  figures?: readonly Figure[];
  shape?: Shape;
  edits: (now: Description) => Edit[];
}

type Drag = (pointer: MapPointer) => Preview;

const TURN_STEP = 5;

export type Selecting = Pick<MapProps, "figures" | "selected" | "overlay" | "onPointer">;

export function useSelecting(editor: Editor): Selecting {
  const { data, entities, shapes, selection, select, change } = editor;
  const [preview, setPreview] = useState<Preview>();
  const drag = useRef<{ follow: Drag; last?: Preview }>(undefined);
  const chosen = useMemo(() => entitiesOf(editor, editor.selection), [editor]);
  const shape = shapes.find((it) => isSame(it.path, selection));
  const [lead] = chosen;

  function thingAt({ figure, point, metersPerPixel }: MapPointer): Path {
    const entity = entities.find((it) => it.name === figure);
    return entity ? pathOf(data, entity) : (shapeAt(shapes, point, metersPerPixel)?.path ?? []);
  }

  /** What a press takes hold of: a handle, an entity, or the selected shape. */
  function grab(start: MapPointer): Drag | undefined {
    const { point, metersPerPixel, figure } = start;
    const isAt = (handle: Point): boolean => distance(handle, point) <= REACH * metersPerPixel;
    const shift = (to: MapPointer): Point =>
      snapped(moved(to.point, [-point[0], -point[1]]), metersPerPixel);
    const redrawn = (old: Shape, next: Shape): Preview => ({
      shape: next,
      edits: (now) => reshaping(now.data, old, next),
    });
    const handle = shape && handlesOf(shape, metersPerPixel).find((it) => isAt(it.at));
    if (shape && handle && !chosen.some((it) => it.name === figure)) {
      return (to) => redrawn(shape, reshaped(shape, handle, snapped(to.point, metersPerPixel)));
    }
    if (lead && isAt(turnHandle(lead, metersPerPixel))) {
      const turned = new Set(chosen);
      return ({ point: [x, y] }) => {
        const degrees = (Math.atan2(x - lead.x, y - lead.y) * 180) / Math.PI;
        const heading = Math.round(degrees / TURN_STEP) * TURN_STEP;
        const figures = entities.map((it) => (turned.has(it) ? { ...it, heading } : it));
        return { figures, edits: (now) => turning(now, selection, heading) };
      };
    }
    if (figure !== null) {
      const thing = chosen.some((it) => it.name === figure) ? selection : thingAt(start);
      const carried = new Set(movers(editor, thing));
      select(thing);
      return (to) => {
        const by = shift(to);
        const figures = entities.map((it) =>
          carried.has(it) ? { ...it, x: it.x + by[0], y: it.y + by[1] } : it,
        );
        return { figures, edits: (now) => moving(now, thing, by) };
      };
    }
    if (!shape || !shapeAt([shape], point, metersPerPixel)) return undefined;
    return (to) =>
      redrawn(shape, { ...shape, points: shape.points.map((it) => moved(it, shift(to))) });
  }

  function menuAt(pointer: MapPointer): MenuItem[] {
    const { point, metersPerPixel } = pointer;
    const handles = shape ? handlesOf(shape, metersPerPixel) : [];
    const handle = handles.find((it) => distance(it.at, point) <= REACH * metersPerPixel);
    const removal = shape && handle ? pointRemoval(shape, handle) : [];
    if (removal.length > 0) return [{ label: "Remove this point", run: () => change(removal) }];
    const thing = thingAt(pointer);
    const unit = entities.find((it) => it.name === pointer.figure)?.unit;
    const items: MenuItem[] = [];
    select(thing);
    if (unit)
      items.push({ label: `Select ${unit}`, icon: Users, run: () => select(["unit", unit]) });
    if (canDelete(data, thing)) {
      const label = `Delete ${nameOf(data, thing)}`;
      items.push({ label, icon: Trash2, keys: "Del", run: () => deleteThing(editor, thing) });
    }
    return items;
  }

  function onPointer(pointer: MapPointer): boolean {
    const held = drag.current;
    if (pointer.kind === "down") {
      const follow = grab(pointer);
      drag.current = follow && { follow };
      return follow !== undefined;
    }
    if (pointer.kind === "move" && held) {
      held.last = held.follow(pointer);
      setPreview(held.last);
    } else if (pointer.kind === "up") {
      drag.current = undefined;
      const last = held?.last;
      if (last)
        void change(last.edits).then(() => setPreview((it) => (it === last ? undefined : it)));
    } else if (pointer.kind === "click") {
      select(thingAt(pointer));
    } else if (pointer.kind === "double") {
      const unit = entities.find((it) => it.name === pointer.figure)?.unit;
      if (unit) select(["unit", unit]);
    } else if (pointer.kind === "context") {
      const items = menuAt(pointer);
      if (items.length > 0) showMenu(pointer, items);
    }
    return true;
  }

  const figures = preview?.figures ?? entities;
  return {
    figures,
    selected: chosen.map((it) => it.name),
    onPointer,
    overlay: (pen, camera) => {
      const [outlined, turnable] = [
        preview?.shape ?? shape,
        figures.find((it) => it.name === lead?.name),
      ];
      if (outlined) drawShape(pen, camera, outlined, true);
      if (turnable) drawTurnHandle(pen, camera, turnable);
    },
  };
}
