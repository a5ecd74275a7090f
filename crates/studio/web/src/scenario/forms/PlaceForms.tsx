/** The forms of routes, areas and what lies on the ground. */

import { Fragment, type ReactNode } from "react";
import { Field, Panel } from "../../ui/controls";
import { set } from "../edits";
import { keysAt, labelOf, listAt, type Path, tableAt, textAt, valueAt } from "../model";
import { FEATURES } from "../things";
import { useEditor } from "../useScenario";
import { errorAt, FlagField, NameField, PointFields, TextField } from "./fields";
import { Pair, TextInput } from "./inputs";

const MOST_WAYPOINTS_LISTED = 60;
const HEIGHTS = new Map([
  ["building", "8 m"],
  ["wall", "2.5 m"],
  ["cover", "1 m"],
  ["hill", "m"],
]);
const SPEED_FACTORS = new Map([
  ["slow", "50 %"],
  ["impassable", "0 %"],
  ["bridge", "100 %"],
]);

function Geometry({ thing }: { thing: Path }): ReactNode {
  const own = tableAt(useEditor().data, thing);
  if (own.center === undefined) {
    return (
      <p className="hint">
        On the map, drag it or its points. Drag a small dot to add a point, and right-click a point
        to remove it.
      </p>
    );
  }
  return (
    <>
      <PointFields path={[...thing, "center"]} />
      <TextField label="Radius" path={[...thing, "radius"]} unit="m" />
    </>
  );
}

export function AreaForm({ thing }: { thing: Path }): ReactNode {
  return (
    <Panel title="Where it lies">
      <NameField thing={thing} kind="area" />
      <Geometry thing={thing} />
    </Panel>
  );
}

export function RouteForm({ thing }: { thing: Path }): ReactNode {
  const editor = useEditor();
  const { data, change } = editor;
  const file = textAt(data, [...thing, "file"]);
  const points = listAt(data, [...thing, "points"]).slice(0, MOST_WAYPOINTS_LISTED);
  /** A waypoint is a table only while it has more than its place. */
  const commit = (path: Path, key: string, text: string): unknown =>
    change((now) => {
      const old = valueAt(now.data, path);
      const table = Array.isArray(old) ? { at: old } : tableAt(old, []);
      const isPlain = text === "" && Object.keys(table).every((it) => it === "at" || it === key);
      return [set(path, isPlain ? table.at : { ...table, [key]: text || undefined })];
    });
  return (
    <>
      <Panel title="Where it leads">
        <NameField thing={thing} kind="route" />
        <FlagField label="Goes round in a loop" path={[...thing, "loop"]} />
        {file ? <p className="hint">Its points come from {file}.</p> : <Geometry thing={thing} />}
      </Panel>
      {points.length > 0 && (
        <Panel title="Waypoints">
          <div className="scenario-waypoints">
            <span />
            <span>Speed to it</span>
            <span>Pause there</span>
            {[...points.keys()].map((index) => (
              <Fragment key={index}>
                <span>{index + 1}</span>
                {Object.entries({ speed: "m/s", pause: "s" }).map(([key, unit]) => (
                  <TextInput
                    key={key}
                    label={`${labelOf(key)} at waypoint ${index + 1}`}
                    value={textAt(points[index], [key])}
                    unit={unit}
                    isInvalid={errorAt(editor, [...thing, "points", index, key]) !== undefined}
                    onCommit={(text) => commit([...thing, "points", index], key, text)}
                  />
                ))}
              </Fragment>
            ))}
          </div>
        </Panel>
      )}
    </>
  );
}

export function FeatureForm({ thing }: { thing: Path }): ReactNode {
  const { data, change } = useEditor();
  const [kind, own] = [String(thing[1]), tableAt(data, thing)];
  const at = (...keys: string[]): Path => [...thing, ...keys];
  const [height, speed] = [HEIGHTS.get(kind), SPEED_FACTORS.get(kind)];
  const from = textAt(data, at("name"));
  const rename = (to: string): unknown =>
    change(
      [set(at("name"), to || undefined)],
      from && to ? { kind: "feature", from, to } : undefined,
    );
  const isByMobility = keysAt(data, at("speed_factor")).length > 0;
  return (
    <Panel title="What it is">
      <p className="hint">{FEATURES.get(kind)?.does}</p>
      {kind !== "hill" && (
        <Field label="Name">
          <TextInput value={from} placeholder="None" onCommit={rename} />
        </Field>
      )}
      <Pair>
        {height && <TextField label="Height" path={at("height")} unit="m" placeholder={height} />}
        {own.line !== undefined && kind !== "wall" && kind !== "cover" && (
          <TextField label="Width" path={at("width")} unit="m" placeholder="6 m" />
        )}
        {speed &&
          (isByMobility ? ["foot", "wheeled", "tracked"] : [""]).map((mobility) => (
            <TextField
              key={mobility}
              label={mobility ? `Speed kept, ${mobility}` : "Speed kept"}
              path={mobility ? at("speed_factor", mobility) : at("speed_factor")}
              unit="%"
              placeholder={speed}
            />
          ))}
      </Pair>
      {kind === "minefield" && (
        <>
          <FlagField label="Hidden until someone is near" path={at("hidden")} usual />
          <FlagField label="Laid from the start" path={at("laid")} usual />
        </>
      )}
      <Geometry thing={thing} />
    </Panel>
  );
}
