/** The forms of units, sides and group behaviors. */

import { ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Panel } from "../../ui/controls";
import { append, assignmentOf, removeKeys, requireSide, set } from "../edits";
import { keysAt, labelOf, listAt, type Path, tablesAt, textAt, valueAt } from "../model";
import { entitiesOf, freeName } from "../things";
import { useEditor } from "../useScenario";
import { BehaviorFields } from "./BehaviorFields";
import { sideNames } from "./EntityForm";
import { ChoiceField, NameField, TextField } from "./fields";
import { Check, Pair } from "./inputs";

export function UnitForm({ thing }: { thing: Path }): ReactNode {
  const editor = useEditor();
  const { data, units, change, select } = editor;
  const name = String(thing[1]);
  const rank = units.findIndex((it) => it.name === name);
  const [unit, above] = [units[rank], units[rank - 1]];
  const members = entitiesOf(editor, thing).filter((it) => it.unit === name);
  const [leader] = members;
  const at = (key: string): Path => [...thing, key];
  const assignment = assignmentOf(data, name);
  const canRise = above && above.name !== unit?.superior && valueAt(data, ["unit", above.name]);

  async function addMember(): Promise<void> {
    const next = await change((now) => {
      const taken = [...now.entities, ...tablesAt(now.data, ["entity"])].map((it) => `${it.name}`);
      const type = leader?.type ?? "soldier";
      const member = { name: freeName(labelOf(type), taken, " "), type, unit: name };
      return [append(["entity"], leader ? member : { ...member, position: [0, 0] })];
    });
    if (next) select(["entity", listAt(next.data, ["entity"]).length - 1]);
  }

  return (
    <>
      <Panel title="Who they are">
        {valueAt(data, thing) !== undefined && <NameField thing={thing} kind="unit" />}
        <Pair>
          <ChoiceField
            label="Side"
            path={at("side")}
            options={sideNames(editor)}
            blank={unit?.superior ? "Its superior's" : "None"}
            also={(side, now) => requireSide(now, side)}
          />
          <ChoiceField
            label="Part of"
            path={at("part_of")}
            options={units.slice(0, rank < 0 ? undefined : rank).map((it) => it.name)}
            blank="Nothing"
          />
          <ChoiceField
            label="Formation"
            path={at("formation")}
            options={editor.formations}
            usual={editor.formations[0]}
          />
          <TextField label="Spacing" path={at("spacing")} unit="m" placeholder="5 m" />
        </Pair>
        <p className="hint">
          {leader ? `${members.length} strong, led by ${leader.name}.` : "It has no members yet."}
        </p>
        <div className="row">
          <Button onClick={addMember}>Add a member</Button>
          {canRise && (
            <Button
              icon={ArrowUp}
              title="A unit can be part of those listed before it, and they go first when tasks are handed over."
              onClick={() => change([{ op: "swap", path: thing, with: above.name }])}
            >
              List earlier
            </Button>
          )}
        </div>
      </Panel>
      <BehaviorFields
        table={assignment}
        group={{ unit: name }}
        blank={!assignment && leader?.behavior ? `Each its own (${leader.behavior})` : "None"}
      />
      <Panel title="Route">
        <Pair>
          <ChoiceField
            label="Keeps to"
            path={at("route")}
            options={keysAt(data, ["route"])}
            blank="No route"
            also={(route, now) => (route ? [] : removeKeys(now.data, thing, ["speed"]))}
          />
          {textAt(data, at("route")) && (
            <TextField label="Speed" path={at("speed")} unit="m/s" placeholder="Its usual" />
          )}
        </Pair>
      </Panel>
    </>
  );
}

export function SideForm({ thing }: { thing: Path }): ReactNode {
  const { data, scene, change } = useEditor();
  const others = scene.sides.map((it) => it.name).filter((it) => it !== thing[1]);
  const path = [...thing, "hostile_to"];
  const enemies = valueAt(data, path) === undefined ? others : listAt(data, path).map(String);
  const declare = (side: string, isHostile: boolean): unknown => {
    const next = others.filter((it) => (it === side ? isHostile : enemies.includes(it)));
    return change([set(path, next.length === others.length ? undefined : next)]);
  };
  return (
    <>
      {valueAt(data, thing) !== undefined && (
        <Panel title="Who they are">
          <NameField thing={thing} kind="side" />
        </Panel>
      )}
      <Panel title="Hostile to">
        {others.map((side) => (
          <Check
            key={side}
            label={side}
            checked={enemies.includes(side)}
            onChange={(isHostile) => declare(side, isHostile)}
          />
        ))}
        <p className="hint">
          {others.length > 0
            ? "Two sides fight if each is hostile to the other."
            : "There is no other side yet."}
        </p>
      </Panel>
    </>
  );
}

export function AssignmentForm({ thing }: { thing: Path }): ReactNode {
  const { scene, units } = useEditor();
  const criteria = { side: scene.sides, unit: units, type: scene.types };
  return (
    <>
      <Panel title="Who gets it">
        <Pair>
          {Object.entries(criteria).map(([key, things]) => (
            <ChoiceField
              key={key}
              label={labelOf(key)}
              path={[...thing, key]}
              options={things.map((it) => it.name)}
              blank="Any"
            />
          ))}
          <TextField label="Name like" path={[...thing, "marking"]} placeholder="A*" isName />
        </Pair>
        <p className="hint">An entity's own behavior goes first, then the last group that fits.</p>
      </Panel>
      <BehaviorFields table={thing} blank="None" />
    </>
  );
}
