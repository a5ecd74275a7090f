/** Fields that each show and change the value at a path, with its error. */

import type { ReactNode } from "react";
import { notify } from "../../shell/notices";
import { Field } from "../../ui/controls";
import { set } from "../edits";
import {
  type Description,
  type Edit,
  type Fault,
  type Path,
  pointAt,
  type Renaming,
  startsWith,
  textAt,
  valueAt,
} from "../model";
import { nameOf } from "../things";
import { useEditor } from "../useScenario";
import { Check, type Option, Pair, Select, TextInput, valueOfText } from "./inputs";

/** With its fix, unless that tells how to write TOML. */
export function inWords({ message, help }: Fault): string {
  const isForText = !help || /^(add|write it as in) `/.test(help);
  const text = (isForText ? message : `${message}; ${help}`)
    .replace(/`([^`]*)`/g, "“$1”")
    .replace(/ \(os error \d+\)/, "");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function errorAt({ problem }: Description, path: Path): string | undefined {
  return problem && startsWith(problem.path, path) ? inWords(problem) : undefined;
}

interface Props {
  label: string;
  path: Path;
  hint?: string;
  /** What else must change along with the value, which is empty if the key goes. */
  also?: (value: string, now: Description) => Edit[];
}

interface TextProps extends Props {
  unit?: string;
  /** What holds if it is left empty. */
  placeholder?: string;
  /** Whether digits too are text. */
  isName?: boolean;
}

export function TextField(props: TextProps): ReactNode {
  const { label, path, hint, also, unit, placeholder, isName } = props;
  const editor = useEditor();
  const error = errorAt(editor, path);
  const commit = (text: string): unknown =>
    editor.change((now) => [
      set(path, isName ? text || undefined : valueOfText(text)),
      ...(also?.(text, now) ?? []),
    ]);
  return (
    <Field label={label} hint={hint} error={error}>
      <TextInput
        value={textAt(editor.data, path)}
        onCommit={commit}
        isInvalid={error !== undefined}
        {...{ unit, placeholder }}
      />
    </Field>
  );
}

interface ChoiceProps extends Props {
  options: readonly (string | Option)[];
  blank?: string;
  /** The option that holds if the key is left out. */
  usual?: string;
}

export function ChoiceField(props: ChoiceProps): ReactNode {
  const { label, path, hint, also, options, blank, usual = "" } = props;
  const editor = useEditor();
  const error = errorAt(editor, path);
  const choose = (value: string): unknown =>
    editor.change((now) => [set(path, value || undefined), ...(also?.(value, now) ?? [])]);
  return (
    <Field label={label} hint={hint} error={error}>
      <Select
        value={textAt(editor.data, path) || usual}
        onChange={choose}
        isInvalid={error !== undefined}
        {...{ options, blank }}
      />
    </Field>
  );
}

export function FlagField({ label, path, usual = false }: Props & { usual?: boolean }): ReactNode {
  const { data, change } = useEditor();
  return (
    <Check
      label={label}
      checked={(valueAt(data, path) ?? usual) === true}
      onChange={(checked) => change([set(path, checked === usual ? undefined : checked)])}
    />
  );
}

export function PointFields({ path }: { path: Path }): ReactNode {
  const { data, change } = useEditor();
  const point = pointAt(data, path);
  const commit = (axis: number, text: string): unknown => {
    const meters = valueOfText(text.replace(/\s*m$/, ""));
    if (typeof meters !== "number") return notify("A position is a number of meters.", "error");
    return change([set([...path, axis], meters)]);
  };
  return (
    point && (
      <Pair>
        {["East (m)", "North (m)"].map((label, axis) => (
          <Field key={label} label={label}>
            <TextInput value={String(point[axis])} onCommit={(text) => commit(axis, text)} />
          </Field>
        ))}
      </Pair>
    )
  );
}

/** Renames the selected thing wherever the scenario mentions it. */
export function NameField({ thing, kind }: { thing: Path; kind: Renaming["kind"] }): ReactNode {
  const editor = useEditor();
  const from = nameOf(editor.data, thing);
  async function rename(to: string): Promise<void> {
    if (to === "") return;
    const isNamed = kind !== "entity" || textAt(editor.data, [...thing, "name"]) !== "";
    if (!isNamed) await editor.change([set([...thing, "name"], to)]);
    else if ((await editor.change([], { kind, from, to })) && kind !== "entity") {
      editor.select([kind, to], thing);
    }
  }
  return (
    <Field label="Name" error={errorAt(editor, [...thing, "name"])}>
      <TextInput value={from} onCommit={rename} />
    </Field>
  );
}
