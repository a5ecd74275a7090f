/** The forms of the scenario as a whole, and of its terrain. */

import type { ReactNode } from "react";
import { Panel } from "../../ui/controls";
import { remove, set } from "../edits";
import { useFileNames } from "../files";
import { type Description, type Edit, keysAt, listAt } from "../model";
import { useEditor } from "../useScenario";
import { ChoiceField, FlagField, TextField } from "./fields";
import { Check, Pair } from "./inputs";

export function SettingsForm(): ReactNode {
  return (
    <>
      <Panel title="The run">
        <TextField label="Title" path={["name"]} placeholder="The file's name" isName />
        <TextField
          label="Ends at the latest after"
          path={["duration"]}
          unit="min"
          placeholder="10 min"
        />
        <ChoiceField
          label="Entities know"
          path={["perception"]}
          usual="perceived"
          options={[
            { value: "perceived", label: "What they see and hear" },
            { value: "ground truth", label: "Everything" },
          ]}
        />
        <FlagField label="Entities keep out of each other" path={["collisions"]} usual />
        <FlagField label="Tasks plan again after a setback" path={["replanning"]} usual />
      </Panel>
      <Panel title="The clock">
        <Pair>
          <TextField label="Time step" path={["step"]} unit="s" placeholder="Automatic" />
          <TextField label="Record every" path={["record"]} unit="s" placeholder="Step" />
        </Pair>
      </Panel>
    </>
  );
}

export function TerrainForm(): ReactNode {
  const { file, data, change } = useEditor();
  const path = ["terrain", "maps"];
  const used = listAt(data, path).map(String);
  const maps = [...new Set([...useFileNames(file, /\.geojson$/i), ...used])];
  const grids = useFileNames(file, /\.(asc|tiff?)$/i);
  const toggle = (map: string, isUsed: boolean): unknown => {
    const next = isUsed ? [...used, map] : used.filter((it) => it !== map);
    return change([set(path, next.length > 0 ? next : undefined)]);
  };
  const dropEmptyOrigin = (text: string, now: Description): Edit[] =>
    text === "" && keysAt(now.data, ["origin"]).length <= 1 ? [remove(["origin"])] : [];
  return (
    <>
      <Panel title="Maps">
        {maps.map((map) => (
          <Check
            key={map}
            label={map}
            checked={used.includes(map)}
            onChange={(it) => toggle(map, it)}
          />
        ))}
        <p className="hint">
          Drop a GeoJSON file on this window to offer it here, or draw with the Terrain tool.
        </p>
      </Panel>
      <Panel title="Ground">
        <ChoiceField
          label="Elevation"
          path={["terrain", "elevation"]}
          options={grids}
          blank="Level ground"
          hint="A GeoTIFF or ESRI ASCII grid in the folder."
        />
        <TextField
          label="Hazards are noticed from"
          path={["terrain", "discovery_range"]}
          unit="m"
          placeholder="30 m"
        />
      </Panel>
      <Panel title="Place on earth">
        <Pair>
          <TextField label="Latitude" path={["origin", "lat"]} also={dropEmptyOrigin} />
          <TextField label="Longitude" path={["origin", "lon"]} also={dropEmptyOrigin} />
        </Pair>
        <p className="hint">Of the point 0, 0. Without it, that is the middle of the first map.</p>
      </Panel>
    </>
  );
}
