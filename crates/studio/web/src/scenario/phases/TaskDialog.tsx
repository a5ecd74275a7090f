import { type ReactNode, useState } from "react";
import { notifyError } from "../../shell/notices";
import { Button, Field } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { append } from "../edits";
import { addStandardBehaviors, STANDARD_BEHAVIORS } from "../files";
import { Select } from "../forms/inputs";
import { ParameterField } from "../forms/ParameterField";
import { type Call, type Path, spelled, type Tree } from "../model";
import { nameOf } from "../things";
import { useEditor } from "../useScenario";
import { behaviorNameOf, behaviorOf, putTask, tasksIn } from "./tasks";

const GROUPS = new Map<Tree["kind"], string>([
  ["mission", "Missions"],
  ["task", "Tasks"],
  ["tree", "Other behaviors"],
  ["network", "Other behaviors"],
]);

/** One task of one cell; an index past the cell's end is a new one. */
export interface Slot {
  column: Path;
  unit: string;
  index: number;
}

function valuesOf(call: Call | undefined, tree: Tree | undefined): Map<string, string> {
  const nameAt = (index: number): string => tree?.parameters[index]?.name ?? "";
  return new Map(call?.arguments.map((it, index) => [it.name ?? nameAt(index), it.value]));
}

export function TaskDialog({ slot, onClose }: { slot: Slot; onClose: () => void }): ReactNode {
  const editor = useEditor();
  const { column, unit, index } = slot;
  const old = tasksIn(editor.data, column, unit)[index];
  const call = old === undefined ? undefined : editor.calls[old];
  const trees = [...GROUPS.keys()].flatMap(
    (kind) => behaviorOf(editor, unit)?.trees.filter((it) => it.kind === kind) ?? [],
  );
  const [chosen, setChosen] = useState(call?.name);
  const tree = chosen === undefined ? trees[0] : trees.find((it) => it.name === chosen);
  const [values, setValues] = useState(() => valuesOf(call, tree));

  function submit(): unknown {
    if (!tree) throw new Error("Choose a task.");
    const given = tree.parameters.flatMap(({ name, kind }) => {
      const value = values.get(name);
      const isThing = !["number", "bool", "choice"].includes(kind);
      return value ? [`${name}: ${isThing ? spelled(value) : value}`] : [];
    });
    const text = given.length > 0 ? `${tree.name}(${given.join(", ")})` : tree.name;
    return editor.change((now) => putTask(now.data, column, unit, index, text));
  }

  async function giveStandard(): Promise<void> {
    await addStandardBehaviors(editor.file);
    await editor.change([append(["assign"], { unit, behavior: STANDARD_BEHAVIORS })]);
  }

  const file = behaviorNameOf(editor, unit);
  const title = `Task of ${unit} in “${nameOf(editor.data, column)}”`;
  return (
    <Dialog title={title} action="Set task" onSubmit={submit} onClose={onClose}>
      {file === undefined ? (
        <>
          <p className="hint">
            A unit's tasks come from its members' behavior, and {unit} has none yet. The standard
            behaviors can move, march, attack and defend.
          </p>
          <Button onClick={() => giveStandard().catch(notifyError)}>
            Give it the standard behaviors
          </Button>
        </>
      ) : (
        <Field label="Task" hint={`From ${file}`}>
          <Select
            value={tree?.name ?? chosen ?? ""}
            options={trees.map(({ name, kind }) => ({
              value: name,
              label: name,
              group: GROUPS.get(kind),
            }))}
            onChange={setChosen}
          />
        </Field>
      )}
      {tree?.parameters.map((parameter) => (
        <ParameterField
          key={`${tree.name} ${parameter.name}`}
          parameter={parameter}
          value={values.get(parameter.name) ?? ""}
          onChange={(value) => setValues(new Map(values).set(parameter.name, value))}
        />
      ))}
    </Dialog>
  );
}
