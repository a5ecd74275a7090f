/** Giving an entity another behavior or mission. */

import { type ReactNode, useEffect, useState } from "react";
import { messageOf } from "../../api";
import { useFolder } from "../../shell/folder";
import { Field, Problem } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { type Choices, type Setting, withUnit } from "../model";
import type { Run } from "../useRun";
import type { DialogProps } from "./Dialogs";

export interface Order {
  file: string;
  entry: string;
  arguments: Record<string, string>;
}

export function OrdersDialog({
  run,
  entity,
  onClose,
}: DialogProps & { entity: string }): ReactNode {
  const { subject } = run.frame;
  const own = subject?.name === entity ? subject : null;
  const [order, setOrder] = useState<Order | null>(null);
  const present = Object.fromEntries(
    (own?.inspection?.values ?? []).map((it) => [it.name, it.value]),
  );
  return (
    <Dialog
      title={`Orders for ${entity}`}
      action="Give orders"
      onSubmit={() => run.connection.send("act", { act: "give", entity, order })}
      onClose={onClose}
    >
      <OrderFields
        run={run}
        first={own?.behavior?.file}
        none="What the scenario gave it"
        present={present}
        onChange={setOrder}
      />
      <p className="hint">
        It drops what it is doing, and puts its unit's tasks aside until it gets back what the
        scenario gave it.
      </p>
    </Dialog>
  );
}

interface Props {
  run: Run;
  /** The file to offer first. */
  first?: string;
  /** What it means to choose no file. */
  none: string;
  /** Values to start from, by name. */
  present?: Record<string, string>;
  onChange: (order: Order | null) => void;
}

export function OrderFields({
  run: { connection },
  first,
  none,
  present,
  onChange,
}: Props): ReactNode {
  const entries = useFolder((folder) => folder.entries);
  const [file, setFile] = useState(first ?? "");
  const [read, setRead] = useState<{ file: string; choices?: Choices; problem?: string }>();
  const [picked, setPicked] = useState<string>();
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [start] = useState(present ?? {});
  useEffect(() => {
    if (!file) return;
    connection.send<Choices>("choices", { file }).then(
      (choices) => setRead({ file, choices }),
      (error) => setRead({ file, problem: messageOf(error) }),
    );
  }, [connection, file]);

  const { choices, problem } = read?.file === file ? read : {};
  const entry = choices?.entries.find((it) => it.name === picked) ?? choices?.entries[0];
  const optionsOf = (it: Setting): string[] => choices?.things[it.ty] ?? it.choices;
  function settingOf(it: Setting): string {
    const options = optionsOf(it);
    const known = typed[it.name] ?? (options.length > 0 ? (start[it.name] ?? it.name) : "");
    return options.length === 0 || options.includes(known) ? known : "";
  }
  const given = (entry?.settings ?? [])
    .map((it) => [it.name, withUnit(it, settingOf(it))])
    .filter((it) => it[1]);
  const order = JSON.stringify(
    file ? { file, entry: entry?.name ?? "", arguments: Object.fromEntries(given) } : null,
  );
  useEffect(() => onChange(JSON.parse(order)), [order, onChange]);

  return (
    <>
      <Field label="Behavior file">
        <select value={file} onChange={(event) => setFile(event.target.value)}>
          <option value="">{none}</option>
          {entries
            .filter((it) => it.kind === "behavior")
            .map(({ path }) => (
              <option key={path} value={path}>
                {path}
              </option>
            ))}
        </select>
      </Field>
      {problem && <Problem>{problem}</Problem>}
      {entry && (
        <Field label="Behavior or mission">
          <select value={entry.name} onChange={(event) => setPicked(event.target.value)}>
            {choices?.entries.map(({ name, kind }) => (
              <option key={name} value={name}>
                {name.replaceAll("_", " ")} ({kind})
              </option>
            ))}
          </select>
        </Field>
      )}
      <div className="run-pairs">
        {entry?.settings.map((it) => {
          const change = ({ target }: { target: { value: string } }): void =>
            setTyped({ ...typed, [it.name]: target.value });
          const label = it.name.replaceAll("_", " ");
          return optionsOf(it).length > 0 ? (
            <Field key={it.name} label={label}>
              <select value={settingOf(it)} onChange={change}>
                <option value="">{it.default ? `${it.default} (as written)` : "Choose…"}</option>
                {optionsOf(it).map((option) => (
                  <option key={option} value={option}>
                    {option}
                  </option>
                ))}
              </select>
            </Field>
          ) : (
            <Field key={it.name} label={`${label} (${it.ty})`}>
              <input value={settingOf(it)} placeholder={it.default ?? ""} onChange={change} />
            </Field>
          );
        })}
      </div>
    </>
  );
}
