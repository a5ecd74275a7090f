/** Each unit's tasks in each phase, and what each phase waits for. */

import { Hourglass, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../../ui/controls";
import { append, set } from "../edits";
import { errorAt } from "../forms/fields";
import { isSame, keysAt, listAt, type Path, type Table, tableAt, tablesAt } from "../model";
import { freeName, isFaulty, nameOf } from "../things";
import { useEditor } from "../useScenario";
import { type Slot, TaskDialog } from "./TaskDialog";
import { awaited, cellPath, putTask, setAwaited, tasksIn } from "./tasks";

export function PhaseTable(): ReactNode {
  const editor = useEditor();
  const { data, entities, change, selection, select } = editor;
  const [slot, setSlot] = useState<Slot>();
  const columns: Path[] = [
    ...listAt(data, ["phase"]).map((_, index) => ["phase", index]),
    ...keysAt(data, ["on_call"]).map((name) => ["on_call", name]),
  ];
  const tasked = columns.flatMap((it) => keysAt(data, cellPath(it, "").slice(0, -1)));
  const led = new Set(entities.map((it) => it.leads));
  const units = [...new Set([...editor.units.map((it) => it.name), ...tasked])].filter(
    (it) => led.has(it) || tasked.includes(it),
  );

  async function addPhase(): Promise<void> {
    const next = await change((now) => {
      const names = tablesAt(now.data, ["phase"]).map((it) => String(it.name));
      const name = freeName(`Phase ${names.length + 1}`, names);
      return [append(["phase"], { name, tasks: {} })];
    });
    if (next) select(["phase", listAt(next.data, ["phase"]).length - 1]);
  }

  async function addOnCall(): Promise<void> {
    const path = ["on_call", freeName("support", keysAt(data, ["on_call"]))];
    if (await change([set(path, {})])) select(path);
  }

  return (
    <section className="scenario-phases" aria-label="Phase table">
      <header className="row">
        <h2>Phase table</h2>
        <span className="hint">
          {units.length === 0
            ? "Tasks go to units. Place one with the Unit tool."
            : "The next phase waits for the tasks with a lit hourglass."}
        </span>
        <span className="spacer" />
        <Button
          icon={Plus}
          look="quiet"
          onClick={addOnCall}
          title="Tasks that a commander can order"
        >
          On call
        </Button>
        <Button icon={Plus} onClick={addPhase}>
          Add phase
        </Button>
      </header>
      {columns.length > 0 && (
        <div>
          <table>
            <thead>
              <tr>
                <th>Unit</th>
                {columns.map((column) => (
                  <th key={column.join(" ")}>
                    <button
                      type="button"
                      aria-current={isSame(column, selection)}
                      className={isFaulty(editor, column) ? "is-faulty" : undefined}
                      onClick={() => select(column)}
                    >
                      {column[0] === "phase" && `${Number(column[1]) + 1}. `}
                      {nameOf(data, column)}
                      <small>{timingOf(data, column)}</small>
                    </button>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {units.map((unit) => (
                <tr key={unit}>
                  <th scope="row">
                    <button type="button" onClick={() => select(["unit", unit])}>
                      {unit}
                    </button>
                  </th>
                  {columns.map((column) => (
                    <Cell key={column.join(" ")} column={column} unit={unit} onOpen={setSlot} />
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {slot && <TaskDialog slot={slot} onClose={() => setSlot(undefined)} />}
    </section>
  );
}

function timingOf(data: Table, column: Path): string {
  if (column[0] === "on_call") return "on call";
  const { at, when, until } = tableAt(data, column);
  const parts = [at && `from ${at}`, when && `when ${when}`, until && `until ${until}`];
  return parts.filter(Boolean).join(", ") || (column[1] === 0 ? "at once" : "after the one before");
}

interface CellProps {
  column: Path;
  unit: string;
  onOpen: (slot: Slot) => void;
}

function Cell({ column, unit, onOpen }: CellProps): ReactNode {
  const editor = useEditor();
  const { data, calls, change } = editor;
  const tasks = tasksIn(data, column, unit);
  const where = `${unit} in ${nameOf(data, column)}`;
  const error = errorAt(editor, cellPath(column, unit));
  const hasNext = column[0] === "phase" && Number(column[1]) + 1 < listAt(data, ["phase"]).length;
  const isAwaited = awaited(data, column).includes(unit);
  return (
    <td className={error && "is-faulty"} title={error}>
      <div className="row">
        <ol>
          {[...tasks.entries()].map(([index, text]) => (
            <li key={index}>
              <button type="button" title={text} onClick={() => onOpen({ column, unit, index })}>
                <b>{calls[text]?.name ?? text}</b>{" "}
                {calls[text]?.arguments.map((it) => it.value).join(", ")}
              </button>
              <Button
                icon={X}
                look="quiet"
                label={`Remove task ${index + 1} of ${where}`}
                onClick={() => change((now) => putTask(now.data, column, unit, index))}
              />
            </li>
          ))}
        </ol>
        <Button
          icon={Plus}
          look="quiet"
          label={`Add a task for ${where}`}
          onClick={() => onOpen({ column, unit, index: tasks.length })}
        />
        {tasks.length > 0 && hasNext && (
          <Button
            icon={Hourglass}
            look="quiet"
            label={`Wait for ${where}`}
            pressed={isAwaited}
            onClick={() => change((now) => setAwaited(now.data, column, unit, !isAwaited))}
          />
        )}
      </div>
    </td>
  );
}
