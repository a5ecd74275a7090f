/** The forms of variables and parameters: their types and first values. */

import type { ReactNode } from "react";
import { handleKinds } from "../editing/offers";
import { BOOL, call, ENTITY, number, PLAIN, quantity } from "../model/formulas";
import { startOf } from "../model/starts";
import type { Formula, Sort, Variable } from "../model/types";
import { asName, saySort, spaced } from "../model/wording";
import { type FormProps, useScope } from "./context";
import { Chip, Labeled, NameInput, Remove, Select, TextInput } from "./inputs";
import { ValueField } from "./ValueField";

function SortField({
  label,
  sort,
  onChange,
}: {
  label: string;
  sort: Sort;
  onChange: (sort: Sort) => void;
}): ReactNode {
  const { model } = useScope();
  const choice: Sort =
    sort.kind === "choice" ? sort : { kind: "choice", names: ["first", "second"] };
  const quantities = [...new Set(model.catalog.units.map((it) => it.base))].map(quantity);
  const handles = handleKinds(model).map((name): Sort => ({ kind: "handle", name }));
  const sorts = [...quantities, BOOL, ...handles, choice];
  const changeNames = (typed: string): void =>
    onChange({ kind: "choice", names: typed.split(",").map(asName).filter(Boolean) });
  return (
    <>
      <Select
        label={label}
        value={saySort(sort)}
        options={sorts.map((it) => [saySort(it), saySort(it)])}
        onChange={(words) => onChange(sorts.find((it) => saySort(it) === words) ?? sort)}
      />
      {sort.kind === "choice" && (
        <TextInput
          label="Choices, with commas between"
          className="wide"
          value={sort.names.map(spaced).join(", ")}
          onChange={changeNames}
        />
      )}
    </>
  );
}

interface StartProps {
  label: string;
  value: Formula | null | undefined;
  sort: Sort;
  isConstant?: boolean;
  onChange: (value: Formula | undefined) => void;
}

export function Start({ label, value, sort, isConstant, onChange }: StartProps): ReactNode {
  const scope = useScope();
  const first = (): Formula => {
    if (sort.kind === "choice") return startOf(scope, sort);
    return sort.kind === "number"
      ? number(0, sort.unit)
      : sort.kind === "bool"
        ? { kind: "bool", value: false }
        : call("none");
  };
  if (!value)
    return (
      <div className="bh-chips">
        <Chip onClick={() => onChange(first())}>{label}</Chip>
      </div>
    );
  return (
    <Labeled label={label} onRemove={() => onChange(undefined)}>
      <ValueField {...{ label, value, sort, isConstant, onChange }} />
    </Labeled>
  );
}

const retyped = <T extends Variable>(variable: T, sort: Sort): T => ({
  ...variable,
  sort,
  start: variable.start && sort.kind === "number" ? number(0, sort.unit) : undefined,
});

export function Parameters({
  list,
  onChange,
}: {
  list: Variable[];
  onChange: (list: Variable[]) => void;
}): ReactNode {
  const free = ["target", ...list.map((_, index) => `input_${index + 1}`)].find((name) =>
    list.every((it) => it.name !== name),
  );
  return (
    <Labeled label="Parameters">
      {list.map((it, index) => (
        <div key={index} className="bh-test">
          <div className="bh-line wraps">
            <NameInput
              label={`Name of parameter ${index + 1}`}
              value={it.name}
              onChange={(name) => onChange(list.with(index, { ...it, name }))}
            />
            <Remove
              what={`parameter ${spaced(it.name)}`}
              onClick={() => onChange(list.toSpliced(index, 1))}
            />
            <SortField
              label={`Type of ${spaced(it.name)}`}
              sort={it.sort}
              onChange={(sort) => onChange(list.with(index, retyped(it, sort)))}
            />
          </div>
          <Start
            label="usual value"
            value={it.start}
            sort={it.sort}
            onChange={(start) => onChange(list.with(index, { ...it, start }))}
          />
        </div>
      ))}
      <div className="bh-chips">
        <Chip
          onClick={() =>
            onChange([...list, { name: free ?? "input", sort: free === "target" ? ENTITY : PLAIN }])
          }
        >
          parameter
        </Chip>
      </div>
    </Labeled>
  );
}

export function VariableForm({ head, onChange }: FormProps<"variable" | "local">): ReactNode {
  return (
    <>
      <Labeled label="Type">
        <SortField
          label="Type"
          sort={head.sort}
          onChange={(sort) => onChange(retyped(head, sort))}
        />
      </Labeled>
      <Start
        label="starting value"
        value={head.start}
        sort={head.sort}
        isConstant={head.kind === "variable"}
        onChange={(start) => onChange({ ...head, start })}
      />
    </>
  );
}
