/** The forms of a file's definitions, and of what they hold besides nodes. */

import type { ReactNode } from "react";
import { settingsFor } from "../editing/offers";
import { BOOL, call, isSame, PLAIN } from "../model/formulas";
import { entryOf } from "../model/language/builtin";
import { DEFINITIONS, MODE, RULES } from "../model/language/definitions";
import { SHAPES } from "../model/language/functions";
import { below, declared, isTask, type Part } from "../model/model";
import { sortOf, valuesOf } from "../model/scope";
import { extentOf, shapeBetween } from "../model/shapes";
import { startOf, usualStretch } from "../model/starts";
import type { Formula, Qualifier, Sort } from "../model/types";
import { spaced } from "../model/wording";
import { ShapeNumbers } from "./CurveField";
import { type FormProps, useScope } from "./context";
import { Labeled, Select, TextInput } from "./inputs";
import { labeled } from "./nodeForms";
import { Arguments, ValueField } from "./ValueField";

import { Parameters, Start } from "./variableForms";

/** A descriptor's values, indented as their hierarchy. */
const hierarchy = (descriptor: Part): [string, string][] => [
  ["any", "any"],
  ...below(descriptor).map(({ head, path }): [string, string] => {
    const name = declared(head) ?? "";
    return [name, "\u2003".repeat(path.length - 2) + spaced(name)];
  }),
];

export function BehaviorForm({ head, onChange }: FormProps<"behavior">): ReactNode {
  const { model } = useScope();
  const descriptors = model.root.children.filter((it) => it.head.kind === "descriptor");
  function qualify(descriptor: string, value: string): void {
    const others = head.version.filter((it) => it.descriptor !== descriptor);
    const version: Qualifier[] = value === "any" ? others : [...others, { descriptor, value }];
    onChange({ ...head, version });
  }
  return (
    <>
      {isTask(head) && (
        <Labeled label="Kind">
          <Select
            label="Kind"
            value={head.keyword}
            options={labeled(DEFINITIONS).slice(2, 5)}
            onChange={(keyword) => onChange({ ...head, keyword })}
          />
        </Labeled>
      )}
      <Parameters
        list={head.parameters}
        onChange={(parameters) => onChange({ ...head, parameters })}
      />
      {descriptors.length > 0 && (
        <Labeled label="This version is for">
          {descriptors.map((descriptor) => {
            const name = declared(descriptor.head) ?? "";
            const value = head.version.find((it) => it.descriptor === name)?.value ?? "any";
            return (
              <div key={descriptor.id} className="bh-line">
                <span className="bh-caption wide">{spaced(name)}</span>
                <Select
                  className="spacer"
                  label={spaced(name)}
                  value={value}
                  options={hierarchy(descriptor)}
                  onChange={(it) => qualify(name, it)}
                />
              </div>
            );
          })}
        </Labeled>
      )}
    </>
  );
}

export function FeatureForm({ head, onChange }: FormProps<"feature" | "fuzzy">): ReactNode {
  const scope = useScope();
  const isCondition =
    head.kind === "feature" &&
    isSame(sortOf(scope, head.value) ?? (head.value.kind === "call" && BOOL), BOOL);
  const kinds: [string, string][] = [
    ["condition", "a condition"],
    ["value", "a value"],
  ];
  const change = (value: Formula): void => onChange({ ...head, value });
  return (
    <>
      <Labeled label={head.kind === "fuzzy" ? "Measures" : "Stands for"}>
        {head.kind === "feature" && (
          <Select
            label="Kind"
            value={isCondition ? "condition" : "value"}
            options={kinds}
            onChange={(kind) => change(startOf(scope, kind === "value" ? PLAIN : BOOL))}
          />
        )}
        <ValueField
          label={isCondition ? "Condition" : "Value"}
          value={head.value}
          sort={isCondition ? BOOL : undefined}
          onChange={change}
        />
      </Labeled>
      <Parameters
        list={head.parameters}
        onChange={(parameters) => onChange({ ...head, parameters })}
      />
    </>
  );
}

export function ModelForm({ part }: FormProps<"model">): ReactNode {
  return <pre>{useScope().model.text.slice(...part.range)}</pre>;
}

export function BlackboardForm({ head, onChange }: FormProps<"blackboard">): ReactNode {
  const groups: [string, string][] = [
    ["", "each entity alone"],
    ["unit", "its unit"],
    ["side", "its side"],
    ["everyone", "everyone"],
  ];
  return (
    <Labeled label="They belong to">
      <Select
        label="They belong to"
        value={head.shared ?? ""}
        options={groups}
        onChange={(it) => onChange({ ...head, shared: it || undefined })}
      />
    </Labeled>
  );
}

export function StartForm({ part, head, onChange }: FormProps<"gauge" | "descriptor">): ReactNode {
  const sort: Sort = head.kind === "gauge" ? PLAIN : { kind: "choice", names: valuesOf(part) };
  return (
    <Start
      label="starting value"
      value={head.start}
      sort={sort}
      isConstant
      onChange={(start) => onChange({ ...head, start })}
    />
  );
}

export function SettingsForm({ head, onChange }: FormProps<"settings">): ReactNode {
  return (
    typeof head.label === "string" && (
      <Labeled label="The entity's name">
        <TextInput
          label="The entity's name"
          value={head.label}
          onChange={(label) => onChange({ ...head, label })}
        />
      </Labeled>
    )
  );
}

export function RuleForm({ head, onChange }: FormProps<"rule">): ReactNode {
  const { value } = head;
  if (value.kind !== "call") return null;
  const parameters = entryOf(RULES, value.name)?.parameters ?? [];
  return (
    <Arguments
      parameters={parameters}
      list={value.arguments}
      onChange={(list) => onChange({ ...head, value: { ...value, arguments: list } })}
    />
  );
}

export function ModeForm({ head, onChange }: FormProps<"mode">): ReactNode {
  return (
    <Arguments
      parameters={MODE}
      list={head.arguments}
      onChange={(list) => onChange({ ...head, arguments: list })}
    />
  );
}

export function TermForm({ part, head, onChange }: FormProps<"term">): ReactNode {
  const value = head.value.kind === "call" ? head.value : call("ramp");
  const axis = part.parent?.gives;
  function reshape(name: string): void {
    const numbers = value.arguments.flatMap((it) => (it.value.kind === "number" ? it.value : []));
    const [low, high] = extentOf({ name: value.name, numbers: numbers.map((it) => it.value) });
    const stretch: [number, number, string] =
      numbers[0] && low < high ? [low, high, numbers[0].unit] : usualStretch(axis);
    onChange({ ...head, value: call(name, ...shapeBetween(name, ...stretch)) });
  }
  return (
    <Labeled label="Shape">
      <Select label="Shape" value={value.name} options={labeled(SHAPES)} onChange={reshape} />
      <ShapeNumbers
        name={value.name}
        list={value.arguments}
        axis={axis}
        isConstant
        onChange={(list) => onChange({ ...head, value: { ...value, arguments: list } })}
      />
    </Labeled>
  );
}

export function SettingForm({ part, head, onChange }: FormProps<"setting">): ReactNode {
  const { model } = useScope();
  const sort =
    part.parent && settingsFor(model, part.parent).find((it) => it.name === head.name)?.sort;
  return (
    <Labeled label={spaced(head.name)}>
      <ValueField
        label={spaced(head.name)}
        value={head.value}
        sort={sort}
        isConstant
        onChange={(value) => onChange({ ...head, value })}
      />
    </Labeled>
  );
}
