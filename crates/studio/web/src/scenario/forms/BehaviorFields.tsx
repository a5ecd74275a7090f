/** What moves an entity or a group, and the values that its behavior starts from. */

import { SquarePen } from "lucide-react";
import type { ReactNode } from "react";
import { notifyError } from "../../shell/notices";
import { openTab } from "../../shell/tabs";
import { Button, Field, Panel } from "../../ui/controls";
import { append, remove, removeKeys, set } from "../edits";
import { addStandardBehaviors, pathFrom, STANDARD_BEHAVIORS, useFileNames } from "../files";
import {
  type BehaviorFile,
  type Description,
  type Edit,
  keysAt,
  type Parameter,
  type Path,
  type Table,
  type Tree,
  tableAt,
  textAt,
} from "../model";
import { useEditor } from "../useScenario";
import { ChoiceField, errorAt, FlagField, TextField } from "./fields";
import { type Option, Select, valueOfText } from "./inputs";
import { ParameterField } from "./ParameterField";

/** Each way of being moved, with the keys that depend on it. */
const MOVERS = {
  behavior: ["entry", "arguments", "target", "vary"],
  route: ["speed", "loop"],
  replay: ["track"],
};
type Mover = keyof typeof MOVERS;

interface Props {
  /** An `[[entity]]` or `[[assign]]` table, if there is one yet. */
  table: Path | undefined;
  /** Who a new `[[assign]]` table would be for. */
  group?: Table;
  /** What holds if nothing is chosen. */
  blank: string;
}

export function BehaviorFields({ table, group, blank }: Props): ReactNode {
  const editor = useEditor();
  const { data, behaviors, change } = editor;
  const recordings = useFileNames(editor.file, /\.(csv|gpx|pcap|pcapng|dislog)$/i);
  const own = table ? tableAt(data, table) : {};
  const mover = (["replay", "behavior", "route"] as const).find((key) => own[key] !== undefined);
  const name = typeof own[mover ?? ""] === "string" ? String(own[mover ?? ""]) : "";
  const file = mover === "behavior" ? behaviors.find((it) => it.name === name) : undefined;

  const option = (key: Mover, value: string, group?: string): Option => ({
    value: `${key} ${value}`,
    label: value || "Its own route",
    group,
  });
  const options = behaviors.map((it) => option("behavior", it.name));
  if (!behaviors.some((it) => it.name === STANDARD_BEHAVIORS)) {
    const label = `Standard behaviors (adds ${STANDARD_BEHAVIORS})`;
    options.push({ ...option("behavior", STANDARD_BEHAVIORS), label });
  }
  if (table?.[0] === "entity") {
    options.push(
      ...keysAt(data, ["route"]).map((it) => option("route", it, "Just follow a route")),
    );
    options.push(...recordings.map((it) => option("replay", it, "Replay a recording")));
  }
  const chosen = mover ? option(mover, name) : undefined;
  if (chosen && !options.some((it) => it.value === chosen.value)) options.push(chosen);

  async function choose(choice: string): Promise<void> {
    const [key = "", ...words] = choice.split(" ");
    const value = words.join(" ");
    if (value === STANDARD_BEHAVIORS) await addStandardBehaviors(editor.file);
    await change((now) => {
      if (!table) return key ? [append(["assign"], { ...group, behavior: value })] : [];
      if (!key && table[0] === "assign") return [remove(table)];
      const stale = Object.entries(MOVERS).flatMap(([it, keys]) =>
        it === key ? keys : [it, ...keys],
      );
      if (key === "replay") stale.push("position", "heading", "start_speed");
      const needsPlace = mover === "replay" || mover === "route";
      const { x = 0, y = 0 } = now.entities.find((it) => it.listing === own.name) ?? {};
      const isPlaceless = needsPlace && key !== "replay" && own.position === undefined;
      return [
        ...(isPlaceless ? [set([...table, "position"], [x, y])] : []),
        ...(key ? [set([...table, key], value)] : []),
        ...removeKeys(now.data, table, stale),
      ];
    });
  }

  const open = (): void => openTab({ kind: "behavior", path: pathFrom(editor.file, name) });
  return (
    <>
      <Panel
        title={table?.[0] === "entity" ? "What it does" : "What they do"}
        actions={
          file && <Button icon={SquarePen} look="quiet" label={`Edit ${name}`} onClick={open} />
        }
      >
        <Field label="Behavior" error={table && mover && errorAt(editor, [...table, mover])}>
          <Select
            value={chosen?.value ?? ""}
            onChange={(choice) => choose(choice).catch(notifyError)}
            {...{ options, blank }}
          />
        </Field>
        {table && file && <Arguments table={table} file={file} />}
        {table && mover === "route" && (
          <TextField label="Speed" path={[...table, "speed"]} unit="m/s" placeholder="Its usual" />
        )}
        {table && mover === "replay" && (
          <TextField label="Track" path={[...table, "track"]} placeholder="Its own name" isName />
        )}
      </Panel>
      {table && file && file.descriptors.length > 0 && (
        <Panel title="Descriptors">
          <div className="scenario-pair">
            {file.descriptors.map((it) => (
              <Argument key={it.name} table={table} parameter={it} otherwise="any" />
            ))}
          </div>
        </Panel>
      )}
    </>
  );
}

function entryOf(file: BehaviorFile, name: string): Tree | undefined {
  return name ? file.trees.find((it) => it.name === name) : file.trees[0];
}

/** The parameter that the key `target` stands for. */
function targetOf(tree: Tree | undefined): Parameter | undefined {
  const entities = tree?.parameters.filter((it) => it.kind === "entity") ?? [];
  return entities.find((it) => it.name === "target") ?? entities[0];
}

/** Removes arguments, and their table with the last of them. */
function removeArguments(data: Table, table: Path, names: string[]): Edit[] {
  const path = [...table, "arguments"];
  const isLast = keysAt(data, path).every((it) => names.includes(it));
  return isLast ? removeKeys(data, table, ["arguments"]) : removeKeys(data, path, names);
}

function Arguments({ table, file }: { table: Path; file: BehaviorFile }): ReactNode {
  const { data } = useEditor();
  const tree = entryOf(file, textAt(data, [...table, "entry"]));
  const dropStale = (entry: string, now: Description): Edit[] => {
    const next = entryOf(file, entry);
    const kept = [...(next?.parameters ?? []), ...file.variables, ...file.descriptors];
    const given = keysAt(now.data, [...table, "arguments"]);
    const stale = given.filter((name) => !kept.some((it) => it.name === name));
    const target = targetOf(next) ? [] : removeKeys(now.data, table, ["target"]);
    return [...removeArguments(now.data, table, stale), ...target];
  };
  // A place that has a namesake needs no attention.
  const places = file.variables.filter(
    ({ kind, name }) =>
      (kind === "route" || kind === "area") && !keysAt(data, [kind]).includes(name),
  );
  const others = file.variables.filter((it) => !places.includes(it));
  const unit = textAt(data, [...table, "unit"]);
  const unitsRoute = textAt(data, ["unit", unit, "route"]) || undefined;
  return (
    <>
      {file.trees.length > 1 && (
        <ChoiceField
          label="Starts with"
          path={[...table, "entry"]}
          options={file.trees.filter((it) => it.kind !== "reaction").map((it) => it.name)}
          usual={file.trees[0]?.name}
          also={dropStale}
        />
      )}
      {tree?.parameters.map((it) => (
        <Argument
          key={it.name}
          table={table}
          parameter={it}
          isTarget={it === targetOf(tree)}
          otherwise={it.kind === "route" ? unitsRoute : undefined}
          takesRules
        />
      ))}
      {places.map((it) => (
        <Argument key={it.name} table={table} parameter={it} />
      ))}
      {others.length > 0 && (
        <details>
          <summary>Other starting values</summary>
          {others.map((it) => (
            <Argument key={it.name} table={table} parameter={it} otherwise="unknown" />
          ))}
        </details>
      )}
      {file.canVary && <FlagField label="Vary from one to the next" path={[...table, "vary"]} />}
    </>
  );
}

interface ArgumentProps {
  table: Path;
  parameter: Parameter;
  isTarget?: boolean;
  takesRules?: boolean;
  otherwise?: string;
}

function Argument({ table, isTarget, ...rest }: ArgumentProps): ReactNode {
  const editor = useEditor();
  const { name, kind } = rest.parameter;
  const listed = [...table, "arguments", name];
  const isListed = !isTarget || textAt(editor.data, listed) !== "";
  const path = isListed ? listed : [...table, "target"];
  const commit = (text: string): unknown =>
    editor.change((now) => {
      if (text === "") return isListed ? removeArguments(now.data, table, [name]) : [remove(path)];
      if (kind === "bool") return [set(path, text === "true")];
      return [set(path, kind === "number" ? valueOfText(text) : text)];
    });
  return (
    <ParameterField
      value={textAt(editor.data, path)}
      onChange={commit}
      error={errorAt(editor, path)}
      {...rest}
    />
  );
}
