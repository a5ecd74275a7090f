import type { ReactNode } from "react";
import { Field } from "../../ui/controls";
import { type Description, keysAt, labelOf, type Parameter, tablesAt } from "../model";
import { useEditor } from "../useScenario";
import { type Option, Select, TextInput } from "./inputs";

const RULES = [
  "the leader",
  "the one ahead",
  "the superior",
  "the nearest enemy",
  "the nearest friend",
];

/** The names of the scenario's things of a kind, or nothing if any name will do. */
export function namesOf(description: Description, kind: string): string[] | undefined {
  const { data, entities, units, scene } = description;
  const names = (things: { name: string }[]): string[] => things.map((it) => it.name);
  if (kind === "entity") return names(entities);
  if (kind === "formation") return description.formations;
  if (kind === "route" || kind === "area" || kind === "event") return keysAt(data, [kind]);
  if (kind !== "group") return undefined;
  const listings = tablesAt(data, ["entity"]).map((it) => String(it.name));
  return [...new Set([...names(scene.sides), ...names(units), ...listings, ...names(entities)])];
}

function optionsOf(editor: Description, parameter: Parameter): (string | Option)[] | undefined {
  const { kind, choices, depths } = parameter;
  if (kind === "bool") {
    return [
      { value: "true", label: "Yes" },
      { value: "false", label: "No" },
    ];
  }
  const indent = (at: number): string => "\u2003".repeat(Math.max((depths?.[at] ?? 0) - 1, 0));
  return (
    choices?.map((value, at) => ({ value, label: indent(at) + value })) ?? namesOf(editor, kind)
  );
}

interface Props {
  parameter: Parameter;
  /** Empty if it is left out. */
  value: string;
  onChange: (value: string) => unknown;
  /** What holds if it is left out and has no default. */
  otherwise?: string;
  /** Whether an entity can be given by a rule. */
  takesRules?: boolean;
  error?: string;
}

/** A field that suits a parameter's type. */
export function ParameterField(props: Props): ReactNode {
  const { parameter, value, onChange, otherwise, takesRules, error } = props;
  const { name, kind, unit } = parameter;
  const options = optionsOf(useEditor(), parameter);
  const hasNamesake = kind === "message" || (kind !== "choice" && options?.includes(name));
  const usual = parameter.default ?? (hasNamesake ? name : otherwise);
  const isInvalid = error !== undefined || (value === "" && usual === undefined);
  const rules = takesRules && kind === "entity" ? RULES : [];
  const canBeDrawn = options?.length === 0 && (kind === "route" || kind === "area");
  const hint = canBeDrawn ? `Draw one first, with the ${labelOf(kind)} tool.` : undefined;
  return (
    <Field label={labelOf(name)} hint={hint} error={error}>
      {options ? (
        <Select
          options={[...options, ...rules.map((it) => ({ value: it, label: it, group: "By rule" }))]}
          blank={usual === undefined ? "Choose…" : `${usual} (default)`}
          {...{ value, onChange, isInvalid }}
        />
      ) : (
        <TextInput onCommit={onChange} placeholder={usual} {...{ value, unit, isInvalid }} />
      )}
    </Field>
  );
}
