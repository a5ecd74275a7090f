import type { ReactNode } from "react";
import { Button, Field, Panel } from "../../ui/controls";
import { append, remove, removeKeys, requireSide, set } from "../edits";
import {
  type Description,
  type Edit,
  keysAt,
  listAt,
  type Path,
  tableAt,
  tablesAt,
  textAt,
} from "../model";
import { entitiesOf } from "../things";
import { useEditor } from "../useScenario";
import { BehaviorFields } from "./BehaviorFields";
import { ChoiceField, errorAt, NameField, PointFields, TextField } from "./fields";
import { Check, Pair, Select } from "./inputs";

/** The scenario's sides, and the two that are defined when they are first used. */
export function sideNames({ scene }: Description): string[] {
  return [...new Set([...scene.sides.map((it) => it.name), "blue", "red"])];
}

const POINT = " point";

export function EntityForm({ thing }: { thing: Path }): ReactNode {
  const editor = useEditor();
  const { data, scene, units, change } = editor;
  const own = tableAt(data, thing);
  const [first] = entitiesOf(editor, thing);
  const type = scene.types.find((it) => it.name === (own.type ?? first?.type));
  const unit = units.find((it) => it.name === (own.unit ?? first?.unit));
  const at = (key: string): Path => [...thing, key];
  const here = [first?.x ?? 0, first?.y ?? 0];

  const fitType = (name: string, now: Description): Edit[] => {
    const next = scene.types.find((it) => it.name === name);
    const unfit = ["magazine", ...(next?.isArmed ? [] : ["reserve"])];
    if (!next?.hasStances) unfit.push("stance");
    if (next?.build !== "object") unfit.push("holder");
    else unfit.push("behavior", "entry", "arguments", "target", "route", "speed", "unit", "side");
    return removeKeys(now.data, thing, unfit);
  };
  const fitUnit = (name: string, now: Description): Edit[] => [
    ...removeKeys(now.data, thing, name ? ["leader", "side"] : ["leader"]),
    ...(first?.isInFormation ? [set(at("position"), here)] : []),
    ...(!name && first?.side ? [set(at("side"), first.side)] : []),
  ];
  const lead = (): unknown =>
    change((now) => [
      ...tablesAt(now.data, ["entity"]).flatMap((it, index) =>
        it.unit === own.unit && it.leader !== undefined
          ? [remove(["entity", index, "leader"])]
          : [],
      ),
      set(at("leader"), true),
      ...(own.position === undefined ? [set(at("position"), here)] : []),
    ]);
  const start = (place: string): unknown =>
    change([set(at("position"), place === POINT ? here : place || undefined)]);
  const inherited = first?.behavior && own.behavior === undefined;

  return (
    <>
      <Panel title="Who it is">
        <NameField thing={thing} kind="entity" />
        <Pair>
          <ChoiceField
            label="Type"
            path={at("type")}
            options={scene.types.map((it) => it.name)}
            usual={first?.type ?? "walker"}
            also={fitType}
          />
          <TextField
            label="How many"
            path={at("count")}
            placeholder="1"
            also={(count, now) => (count ? [] : removeKeys(now.data, thing, ["spacing"]))}
          />
          {type?.build !== "object" && (
            <>
              <ChoiceField
                label="Side"
                path={at("side")}
                options={sideNames(editor)}
                blank={unit?.side ? `${unit.side} (unit's)` : "None"}
                also={(side, now) => requireSide(now, side)}
              />
              <ChoiceField
                label="Unit"
                path={at("unit")}
                options={units.map((it) => it.name)}
                blank="None"
                also={fitUnit}
              />
            </>
          )}
        </Pair>
        {own.unit !== undefined && !first?.leads && (
          <Button onClick={lead}>Make it the leader</Button>
        )}
      </Panel>
      {type?.build !== "object" && (
        <BehaviorFields
          table={thing}
          blank={inherited ? `Its group's (${first.behavior})` : "None: it stands still"}
        />
      )}
      {own.replay === undefined && (
        <Panel title="How it starts">
          <Field label="Place" error={errorAt(editor, at("position"))}>
            <Select
              value={Array.isArray(own.position) ? POINT : textAt(data, at("position"))}
              options={[
                { value: POINT, label: "At a point" },
                ...keysAt(data, ["area"]).map((it) => ({ value: it, label: `Anywhere in ${it}` })),
              ]}
              blank={blankPlace(own.position === undefined, unit !== undefined && !first?.leads)}
              onChange={start}
            />
          </Field>
          <PointFields path={at("position")} />
          <Pair>
            <TextField
              label="Heading"
              path={at("heading")}
              unit="deg"
              placeholder={`${first?.heading ?? 0} deg`}
            />
            <TextField label="Health" path={at("health")} unit="%" placeholder="100 %" />
            {type?.hasStances && (
              <ChoiceField
                label="Stance"
                path={at("stance")}
                options={["standing", "kneeling", "prone"]}
                usual="standing"
              />
            )}
            <TextField label="Moving at" path={at("start_speed")} unit="m/s" placeholder="0 m/s" />
            {type?.isArmed && (
              <>
                <TextField label="Rounds loaded" path={at("magazine")} placeholder="Full" />
                <TextField label="Rounds spare" path={at("reserve")} placeholder="Full" />
              </>
            )}
            {own.count !== undefined && (
              <TextField label="Spacing" path={at("spacing")} unit="m" placeholder="Usual" />
            )}
          </Pair>
          {type?.build === "object" && (
            <ChoiceField
              label="Held by"
              path={at("holder")}
              options={editor.entities.map((it) => it.name)}
              blank="Nobody"
            />
          )}
          {Array.isArray(own.route) && (
            <Check
              label="Its route is a loop"
              checked={own.loop === true}
              onChange={(loops) => change([set(at("loop"), loops || undefined)])}
            />
          )}
        </Panel>
      )}
    </>
  );
}

/** The label for having no position, where that is possible or already so. */
function blankPlace(hasNone: boolean, canFormUp: boolean): string | undefined {
  if (canFormUp) return "In formation";
  return hasNone ? "Not stated" : undefined;
}

/** For an entity that only the order of battle has. */
export function ForcesEntityForm({ thing }: { thing: Path }): ReactNode {
  const { change, select } = useEditor();
  async function list(): Promise<void> {
    const next = await change([append(["entity"], { name: thing[1] })]);
    if (next) select(["entity", listAt(next.data, ["entity"]).length - 1]);
  }
  return (
    <Panel title="From the order of battle">
      <p className="hint">The scenario can give it a behavior or another place.</p>
      <Button onClick={list}>Change it in this scenario</Button>
    </Panel>
  );
}
