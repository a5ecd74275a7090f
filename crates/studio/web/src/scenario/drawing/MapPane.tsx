/** The map with the tool in hand, or the 3D view. */

import { lazy, type ReactNode, Suspense, useEffect, useMemo } from "react";
import { MapView } from "../../map/MapView";
import type { Point, Scene } from "../../map/types";
import { deleteThing } from "../Inspector";
import { type Description, type Edit, isSame, textAt, valueAt } from "../model";
import { entitiesOf, pathOf } from "../things";
import { type Editor, useEditor } from "../useScenario";
import { moving, turning } from "./moving";
import { moved, reshaping } from "./shapes";
import { ToolOptions } from "./ToolOptions";
import { type Tool, withKind } from "./tools";
import { useSelecting } from "./useSelecting";
import { useSketching } from "./useSketching";

const View3d = lazy(() => import("../../map/View3d"));

const ARROWS = new Map<string, Point>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowDown", [0, -1]],
]);
const TURNS = new Map([
  ["[", -15],
  ["]", 15],
]);

interface Props {
  tool: Tool;
  onTool: (tool: Tool) => void;
  is3d: boolean;
  active: boolean;
}

/** Where the selected thing is, unless the user has just clicked it on the map. */
function placeOf(editor: Editor): Point | undefined {
  if (document.activeElement instanceof HTMLCanvasElement) return undefined;
  const [entity] = entitiesOf(editor, editor.selection);
  const shape = editor.shapes.find((it) => isSame(it.path, editor.selection));
  return entity ? [entity.x, entity.y] : shape?.points[0];
}

/** With the routes that are written in their entities' tables. */
function useSceneWithOwnRoutes({ scene, shapes, data }: Editor): Scene {
  const own = shapes
    .filter((it) => it.path[0] === "entity")
    .map(({ path, points }) => ({
      name: "",
      points,
      isLoop: valueAt(data, [...path, "loop"]) === true,
    }));
  return useMemo(
    () => ({ ...scene, routes: [...scene.routes, ...own] }),
    [scene, JSON.stringify(own)],
  );
}

export function MapPane({ tool, onTool, is3d, active }: Props): ReactNode {
  const editor = useEditor();
  const { entities, selection, select, isReadable } = editor;
  const scene = useSceneWithOwnRoutes(editor);
  const selecting = useSelecting(editor);
  const sketching = useSketching(editor, tool, () => onTool(withKind(tool, "select")));
  const isSketching = tool.kind !== "select";

  // Only a new selection moves the view.
  const reveal = useMemo(() => placeOf(editor), [selection]);

  function nudge(now: Description, by: Point): Edit[] {
    const shape = now.shapes.find((it) => isSame(it.path, selection));
    if (!shape || selection[0] === "entity") return moving(now, selection, by);
    return reshaping(now.data, shape, {
      ...shape,
      points: shape.points.map((it) => moved(it, by)),
    });
  }

  /** Whether the key meant something. */
  function onKey({ key, shiftKey, target }: KeyboardEvent): boolean {
    const [arrow, turn] = [ARROWS.get(key), TURNS.get(key)];
    const isOnMap = target instanceof HTMLCanvasElement;
    if (isSketching) return (isOnMap || key === "Escape") && sketching.onKey(key);
    if (key === "Escape") select([]);
    else if (key === "Delete" || (key === "Backspace" && isOnMap)) deleteThing(editor, selection);
    else if (arrow && isOnMap && !is3d) {
      const meters = shiftKey ? 10 : 1;
      void editor.change((now) => nudge(now, [arrow[0] * meters, arrow[1] * meters]));
    } else if (turn) {
      void editor.change((now) =>
        turning(now, selection, (entitiesOf(now, selection)[0]?.heading ?? 0) + turn),
      );
    } else return false;
    return true;
  }

  useEffect(() => {
    if (!active || !isReadable) return;
    function listener(event: KeyboardEvent): void {
      const { target, ctrlKey, metaKey, defaultPrevented } = event;
      const elsewhere = "input, select, dialog, [contenteditable], [aria-label=Files], [role=menu]";
      if (ctrlKey || metaKey || defaultPrevented) return;
      if (target instanceof Element && target.closest(elsewhere)) return;
      if (onKey(event)) event.preventDefault();
    }
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });

  function selectFigure(name: string | null): void {
    const entity = entities.find((it) => it.name === name);
    select(entity ? pathOf(editor.data, entity) : []);
  }

  const isBlank = entities.length + editor.shapes.length + scene.features.length === 0;
  // Other ground is fitted into view anew.
  const groundFiles = ["maps", "elevation"]
    .map((it) => textAt(editor.data, ["terrain", it]))
    .join();
  const { overlay, onPointer } = isSketching ? sketching : selecting;
  return (
    <div className="scenario-map">
      <MapView
        key={groundFiles}
        scene={scene}
        figures={selecting.figures}
        selected={selecting.selected}
        overlay={overlay}
        onPointer={isReadable ? onPointer : undefined}
        cursor={isSketching ? "crosshair" : undefined}
        reveal={reveal}
        holdsStill
      >
        {isSketching && <ToolOptions tool={tool} onTool={onTool} />}
        {isBlank && !isSketching && (
          <div className="scenario-blank">
            <h2>An empty field</h2>
            Choose <b>Entity</b> or <b>Unit</b> above, and click the map. Then give it a behavior,
            and press <b>Run</b>.
          </div>
        )}
      </MapView>
      {is3d && (
        <Suspense>
          <View3d
            scene={scene}
            figures={entities}
            selected={selecting.selected}
            onSelect={selectFigure}
          />
        </Suspense>
      )}
    </div>
  );
}
