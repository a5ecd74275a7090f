/** A condition as rows of tests, joined by "and" or "or". */

import { Fragment, type ReactNode } from "react";
import {
  BLANK_CONDITION,
  binary,
  call,
  chain,
  isBlank,
  isComparison,
  isJoint,
  isSame,
  joined,
  nameOf,
} from "../model/formulas";
import { sortOf, wordOf } from "../model/scope";
import { asCondition, startOf } from "../model/starts";
import type { Formula, FormulaOf, Operator } from "../model/types";
import { useScope } from "./context";
import { Chip, named, Remove, Select } from "./inputs";
import { ValueField } from "./ValueField";

interface Props {
  label: string;
  value: Formula;
  onChange: (value: Formula) => void;
}

const JOINTS: [Operator, string][] = [
  ["and", "and"],
  ["or", "or"],
];
const EQUALITY: [Operator, string][] = [
  ["==", "is"],
  ["!=", "is not"],
];
const ORDER: [Operator, string][] = [
  ["<", "is below"],
  ["<=", "is at most"],
  [">", "is above"],
  [">=", "is at least"],
];

export function ConditionField({ label, value, onChange }: Props): ReactNode {
  const joint = value.kind === "binary" && isJoint(value.operator) ? value.operator : undefined;
  const tests = joint ? chain(value, joint) : [value];
  const change = (list: Formula[], operator: Operator = joint ?? "and"): void =>
    onChange(joined(operator, list));
  return (
    <div className="bh-condition">
      {tests.map((test, index) => (
        <Fragment key={index}>
          {index > 0 && joint && (
            <div className="bh-line joint">
              <Select
                label={`How the parts of ${label} are joined`}
                value={joint}
                options={JOINTS}
                onChange={(operator) => change(tests, operator)}
              />
            </div>
          )}
          <Test
            label={index ? `${label} ${index + 1}` : label}
            value={test}
            onChange={(it) => change(tests.with(index, it))}
            onRemove={joint && (() => change(tests.toSpliced(index, 1)))}
          />
        </Fragment>
      ))}
      {!isBlank(value) && (
        <div className="bh-chips">
          {JOINTS.map(([operator]) => (
            <Chip key={operator} onClick={() => onChange(binary(operator, value, BLANK_CONDITION))}>
              {operator}
            </Chip>
          ))}
        </div>
      )}
    </div>
  );
}

function Test({ label, value, onChange, onRemove }: Props & { onRemove?: () => void }): ReactNode {
  const scope = useScope();
  const isNegated = value.kind === "not";
  const test = isNegated ? value.operand : value;
  const change = (it: Formula): void => onChange(isNegated ? { kind: "not", operand: it } : it);
  const before = (
    <button
      type="button"
      className="bh-not"
      aria-label={`Negate ${label}`}
      aria-pressed={isNegated}
      title="Click to switch between “if” and “if not”"
      onClick={() => onChange(isNegated ? test : { kind: "not", operand: test })}
    >
      {isNegated ? "if not" : "if"}
    </button>
  );
  const after = onRemove && <Remove what={label} onClick={onRemove} />;

  if (test.kind === "not" || (test.kind === "binary" && isJoint(test.operator)))
    return (
      <div className="bh-group">
        <div className="bh-line">
          {before}
          <span className="hint spacer">these together</span>
          {after}
        </div>
        <ConditionField label={`part of ${label}`} value={test} onChange={change} />
      </div>
    );

  const comparison = test.kind === "binary" && isComparison(test.operator) ? test : undefined;
  function changeSubject(subject: Formula): void {
    const [old, sort] = [comparison?.left, sortOf(scope, subject)];
    const isSameKind =
      comparison?.operator === "is"
        ? nameOf(old) === nameOf(subject)
        : !wordOf(scope, subject)?.terms || nameOf(old) === nameOf(subject);
    const stays = comparison && isSameKind && (!sort || isSame(sort, sortOf(scope, old)));
    change(stays ? { ...comparison, left: subject } : asCondition(scope, subject));
  }
  return (
    <div className="bh-test">
      <ValueField
        label={label}
        value={comparison?.left ?? test}
        isSubject
        before={before}
        after={after}
        onChange={changeSubject}
      />
      {comparison && <Comparison label={label} value={comparison} onChange={change} />}
    </div>
  );
}

function Comparison({
  label,
  value,
  onChange,
}: Omit<Props, "value"> & { value: FormulaOf<"binary"> }): ReactNode {
  const scope = useScope();
  const [sort, terms] = [sortOf(scope, value.left), wordOf(scope, value.left)?.terms];
  const fuzzy: [Operator, string][] = terms ? [["is", "is"]] : [];
  const isOrdered = !sort || sort.kind === "number";
  const options: [Operator, string][] = isOrdered
    ? [...fuzzy, ...ORDER, ["==", "equals"], ["!=", "differs from"]]
    : EQUALITY;
  function changeOperator(operator: Operator): void {
    const isAlike = (operator === "is") === (value.operator === "is");
    const right = operator === "is" ? call(terms?.[0] ?? "none") : startOf(scope, sort);
    onChange({ ...value, operator, right: isAlike ? value.right : right });
  }
  const operator = (
    <Select
      className="bh-operator"
      label={`Comparison of ${label}`}
      value={value.operator}
      options={options}
      onChange={changeOperator}
    />
  );
  const change = (right: Formula): void => onChange({ ...value, right });
  if (value.operator !== "is")
    return (
      <ValueField
        label={`Value for ${label}`}
        value={value.right}
        sort={sort}
        before={operator}
        onChange={change}
      />
    );
  return (
    <div className="bh-line">
      {operator}
      <Select
        className="spacer"
        label={`Term for ${label}`}
        value={nameOf(value.right) ?? ""}
        options={named(terms ?? [])}
        onChange={(name) => change(call(name))}
      />
    </div>
  );
}
