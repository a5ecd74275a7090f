/** Any value as controls: a number with its unit, a word with its arguments, or a calculation. */

import type { ReactNode } from "react";
import { useEditor } from "../editing/editor";
import { given, isArithmetic, isBlank, isSame, withArgument } from "../model/formulas";
import { isCurve, measureOf, parametersOf, type Scope, sortOf, wordOf } from "../model/scope";
import { isOptional, startArgument } from "../model/starts";
import type { Argument, Formula, FormulaOf, Parameter, Sort } from "../model/types";
import { say, spaced } from "../model/wording";
import { ConditionField } from "./ConditionField";
import { CurveField } from "./CurveField";
import { useScope } from "./context";
import { Chip, Labeled, NumberInput, Remove, Select, TextInput } from "./inputs";
import { Picker } from "./Picker";
import { ARITHMETIC, labelOf, picksFor, type Slot } from "./picks";

interface Props extends Slot {
  label: string;
  /** Controls at the two ends of its first line. */
  before?: ReactNode;
  after?: ReactNode;
}

export function ValueField(props: Props): ReactNode {
  const { label, value, sort, onChange, isSubject, isConstant, before, after } = props;
  const [editor, scope] = [useEditor(), useScope()];
  const picks = (): ReturnType<typeof picksFor> => picksFor(editor, scope, props);
  const line = (controls: ReactNode): ReactNode => (
    <div className="bh-line">
      {before}
      {controls}
      {after}
    </div>
  );

  const isLogic =
    value.kind === "not" || (value.kind === "binary" && !isArithmetic(value.operator));
  if (isLogic || (sort?.kind === "bool" && !isSubject && !isConstant && value.kind !== "bool"))
    return (
      <>
        {(before || after) && line(null)}
        <ConditionField label={label} value={value} onChange={onChange} />
      </>
    );

  switch (value.kind) {
    case "number":
      return line(
        <>
          <QuantityInput label={label} value={value} sort={sort} onChange={onChange} />
          {!isConstant && <Picker label={label} picks={picks} />}
        </>,
      );
    case "text":
      return line(
        <TextInput
          label={label}
          value={value.value}
          onChange={(text) => onChange({ kind: "text", value: text })}
        />,
      );
    case "bool":
      return line(<Picker label={label} shown={say(value)} picks={picks} />);
    case "negate":
      return (
        <ValueField
          {...props}
          value={value.operand}
          before={
            <>
              {before}
              <span>minus</span>
            </>
          }
          onChange={(operand) => onChange({ ...value, operand })}
        />
      );
    case "binary": {
      const isSum = "+-".includes(value.operator);
      const operand = (side: "left" | "right", rest: Partial<Props>): ReactNode => {
        const field = (
          <ValueField
            label={side === "left" ? label : `${label}, ${value.operator}`}
            value={value[side]}
            sort={
              isSum ? (side === "left" ? sort : (sortOf(scope, value.left) ?? sort)) : undefined
            }
            onChange={(it) => onChange({ ...value, [side]: it })}
            {...rest}
          />
        );
        const inner = value[side];
        const isBracketed =
          inner.kind === "binary" && (side === "right" || "+-".includes(inner.operator) !== isSum);
        return isBracketed ? <div className="bh-group">{field}</div> : field;
      };
      return (
        <>
          {operand("left", { before, after })}
          <div className="bh-line joint">
            <Select
              label={`Operator of ${label}`}
              value={value.operator}
              options={ARITHMETIC}
              onChange={(operator) => onChange({ ...value, operator })}
            />
            <Remove what={`“${say(value.right)}”`} onClick={() => onChange(value.left)} />
          </div>
          {operand("right", {})}
        </>
      );
    }
    case "call": {
      if (isBlank(value))
        return line(
          <Picker
            label={label}
            isBlank
            shown={`Choose ${say(value.arguments[0]?.value ?? value)}…`}
            picks={picks}
          />,
        );
      const word = wordOf(scope, value);
      const isChoice = sort?.kind === "choice" && sort.names.includes(value.name);
      const takesArguments = !isChoice && !(sort?.kind === "handle" && sort.name === "action");
      return (
        <>
          {line(
            <Picker
              label={label}
              shown={word && !isChoice ? labelOf(word) : spaced(value.name)}
              picks={picks}
            />,
          )}
          {takesArguments && (
            <div className="bh-nested">
              {isCurve(word) ? (
                <CurveField value={value} onChange={onChange} />
              ) : (
                <CallArguments value={value} onChange={onChange} />
              )}
            </div>
          )}
        </>
      );
    }
  }
}

interface QuantityProps {
  label: string;
  value: FormulaOf<"number">;
  sort?: Sort;
  onChange: (value: Formula) => void;
}

function QuantityInput({ label, value, sort, onChange }: QuantityProps): ReactNode {
  const scope = useScope();
  const fitting = scope.model.catalog.units.filter(
    (it) => sort?.kind !== "number" || it.base === sort.unit,
  );
  const units = fitting.map(({ symbol }): [string, string] => [symbol, symbol || "no unit"]);
  const own: [string, string][] =
    sort?.kind === "number" && !fitting.length ? [[sort.unit, sort.unit]] : [];
  return (
    <>
      <NumberInput
        label={label}
        value={value.value}
        onChange={(it) => onChange({ ...value, value: it })}
      />
      <Select
        className="bh-unit"
        label={`Unit of ${label}`}
        value={value.unit}
        options={[...units, ...own]}
        onChange={(unit) => onChange({ ...value, unit })}
      />
    </>
  );
}

/** A number takes the unit that its place now asks for. */
export function conformed(scope: Scope, value: Formula, sort: Sort | undefined): Formula {
  const differs =
    value.kind === "number" &&
    sort?.kind === "number" &&
    measureOf(scope, value.unit).base !== sort.unit;
  return differs ? { ...value, unit: sort.unit } : value;
}

export function CallArguments({
  value,
  onChange,
}: {
  value: FormulaOf<"call">;
  onChange: (value: Formula) => void;
}): ReactNode {
  const scope = useScope();
  function change(list: Argument[]): void {
    const parameters = parametersOf(scope, { ...value, arguments: list });
    const follows = (it: Argument, index: number): Argument =>
      parameters[index]?.like === undefined
        ? it
        : { value: conformed(scope, it.value, parameters[index].sort) };
    onChange({ ...value, arguments: list.map(follows) });
  }
  return (
    <Arguments parameters={parametersOf(scope, value)} list={value.arguments} onChange={change} />
  );
}

interface ArgumentsProps {
  parameters: Parameter[];
  list: Argument[];
  onChange: (list: Argument[]) => void;
}

export function Arguments({ parameters, list, onChange }: ArgumentsProps): ReactNode {
  const scope = useScope();
  const set = (index: number, value: Formula | undefined): void =>
    onChange(withArgument(list, parameters, index, value));
  const rows = parameters.map((parameter, index) => ({
    ...{ parameter, index, value: given(list, parameters, index) },
    label: parameter.label ?? spaced(parameter.name),
  }));
  const strays = list.filter((it) => !rows.some((row) => row.value === it.value));
  const missing = rows.filter((it) => !it.value);
  return (
    <>
      {rows.map(({ parameter, index, value, label }) =>
        !value ? null : (
          <Labeled
            key={index}
            label={label}
            onRemove={
              isOptional(scope, parameters, parameter) ? () => set(index, undefined) : undefined
            }
          >
            {parameter.name === "each" && value.kind === "call" ? (
              <TextInput
                label={label}
                value={value.name}
                onChange={(name) => set(index, { ...value, name })}
              />
            ) : (
              <ValueField
                label={label}
                value={value}
                sort={parameter.sort}
                onChange={(it) => set(index, it)}
              />
            )}
          </Labeled>
        ),
      )}
      {strays.map((stray) => (
        <Labeled
          key={list.indexOf(stray)}
          label={spaced(stray.name ?? "surplus")}
          onRemove={() => onChange(list.filter((it) => !isSame(it, stray)))}
        >
          {say(stray.value)}
        </Labeled>
      ))}
      {missing.length > 0 && (
        <div className="bh-chips">
          {missing.map(({ parameter, index, label }) => (
            <Chip key={index} onClick={() => set(index, startArgument(scope, parameter))}>
              {label}
            </Chip>
          ))}
        </div>
      )}
    </>
  );
}
