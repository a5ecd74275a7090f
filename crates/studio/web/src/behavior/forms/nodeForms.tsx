/** The forms of nodes, transitions and the clauses of tasks. */

import type { ReactNode } from "react";
import { blockHead } from "../editing/offers";
import { BLANK_CONDITION, call, isBlank, isSame, nameOf, PLAIN } from "../model/formulas";
import { type Builtin, entryOf } from "../model/language/builtin";
import { CLAUSES } from "../model/language/definitions";
import { BLOCKS, COMPOSITES, DECORATORS } from "../model/language/nodes";
import { declared, networkOf, ofKind } from "../model/model";
import { type Scope, visibleWords, wordOf } from "../model/scope";
import { startCall, startOf } from "../model/starts";
import type { Formula, Link, Sort } from "../model/types";
import { spaced } from "../model/wording";
import { ConditionField } from "./ConditionField";
import { type FormProps, useScope } from "./context";
import { Chip, Labeled, named, Remove, Select } from "./inputs";
import { Picker } from "./Picker";
import { Arguments, CallArguments, ValueField } from "./ValueField";

export const labeled = (table: Record<string, Builtin>): [string, string][] =>
  Object.entries(table).map(([keyword, { label }]) => [keyword, label]);

export function BlockForm({ head, onChange }: FormProps<"block">): ReactNode {
  const scope = useScope();
  const family = [COMPOSITES, DECORATORS].find((it) => entryOf(it, head.keyword));
  const parameters = entryOf(BLOCKS, head.keyword)?.parameters ?? [];
  function changeKind(keyword: string): void {
    const isAlike = isSame(BLOCKS[keyword]?.parameters ?? [], parameters);
    onChange(isAlike ? { ...head, keyword } : blockHead(scope, keyword));
  }
  return (
    <>
      {family && (
        <Labeled label="Kind">
          <Select
            label="Kind"
            value={head.keyword}
            options={labeled(family)}
            onChange={changeKind}
          />
        </Labeled>
      )}
      <Arguments
        parameters={parameters}
        list={head.arguments}
        onChange={(list) => onChange({ ...head, arguments: list })}
      />
    </>
  );
}

export function LeafForm({ head, onChange }: FormProps<"leaf">): ReactNode {
  const scope = useScope();
  const { value } = head;
  const change = (it: Formula): void => onChange({ ...head, value: it });
  const word = wordOf(scope, value);
  if (value.kind !== "call" || word?.role === "value")
    return <ConditionField label="Condition" value={value} onChange={change} />;
  const picks = visibleWords(scope)
    .filter((it) => it.role !== "value")
    .map((it) => ({
      group: it.role === "action" ? "Actions" : "From this file",
      label: spaced(it.name),
      doc: it.doc,
      run: () => change(startCall(scope, it)),
    }));
  if (!word)
    return (
      <>
        {isBlank(value) && (
          <Arguments
            parameters={BLOCKS.placeholder?.parameters ?? []}
            list={value.arguments}
            onChange={(list) => change({ ...value, arguments: list })}
          />
        )}
        <Labeled label="Replace it with">
          <Picker label="Action" isBlank shown="Choose an action…" picks={() => picks} />
          <ConditionField label="Condition" value={BLANK_CONDITION} onChange={change} />
        </Labeled>
      </>
    );
  return (
    <>
      <Picker label="Action" shown={spaced(word.name)} picks={() => picks} />
      <CallArguments value={value} onChange={change} />
    </>
  );
}

function sortOfVariable(scope: Scope, name: string): Sort | undefined {
  const gives = wordOf(scope, call(name))?.gives;
  return typeof gives === "object" ? gives : undefined;
}

const settable = (scope: Scope): string[] =>
  visibleWords(scope)
    .filter((it) => it.isSettable)
    .map((it) => it.name);

interface AssignmentProps {
  variable: string;
  value: Formula;
  onChange: (variable: string, value: Formula) => void;
}

function Assignment({ variable, value, onChange }: AssignmentProps): ReactNode {
  const scope = useScope();
  const sort = sortOfVariable(scope, variable);
  function changeVariable(name: string): void {
    const next = sortOfVariable(scope, name);
    onChange(name, isSame(next, sort) ? value : startOf(scope, next));
  }
  return (
    <>
      <Select
        label="Variable"
        value={variable}
        options={named(settable(scope))}
        onChange={changeVariable}
      />
      <Labeled label="to">
        <ValueField
          label="New value"
          value={value}
          sort={sort}
          onChange={(it) => onChange(variable, it)}
        />
      </Labeled>
    </>
  );
}

export function SetForm({ head, onChange }: FormProps<"set">): ReactNode {
  return (
    <Assignment {...head} onChange={(variable, value) => onChange({ ...head, variable, value })} />
  );
}

const ENDS: [string, string][] = [
  ["goto", "go to"],
  ["interrupt", "interrupt with"],
  ["succeed", "succeed"],
  ["fail", "fail"],
];

export function TransitionForm({ part, head, onChange }: FormProps<"transition">): ReactNode {
  const scope = useScope();
  const states = ofKind(networkOf(part), "state").flatMap((it) => declared(it.head) ?? []);
  const [variable] = settable(scope);
  // A transition without a condition is taken when its state succeeds.
  const links: Link[] = head.links.length ? head.links : [{ value: call("succeeded") }];
  const change = (list: Link[]): void => onChange({ ...head, links: list });
  function changeEnd(end: string): void {
    const leadsToState = end === "goto" || end === "interrupt";
    const first = end === "interrupt" ? [{ value: BLANK_CONDITION }] : links;
    onChange({
      ...head,
      end,
      links: head.links.length ? links : first,
      state: leadsToState ? (head.state ?? states[0]) : undefined,
    });
  }
  return (
    <>
      {links.map((link, index) => (
        <Labeled
          key={index}
          label={link.variable ? "Then set" : index ? "Then, if" : "When"}
          onRemove={index ? () => change(links.toSpliced(index, 1)) : undefined}
        >
          {link.variable ? (
            <Assignment
              variable={link.variable}
              value={link.value}
              onChange={(name, value) => change(links.with(index, { variable: name, value }))}
            />
          ) : (
            <ConditionField
              label="Condition"
              value={link.value}
              onChange={(value) => change(links.with(index, { value }))}
            />
          )}
        </Labeled>
      ))}
      {variable && (
        <div className="bh-chips">
          <Chip
            onClick={() =>
              change([
                ...links,
                { variable, value: startOf(scope, sortOfVariable(scope, variable)) },
              ])
            }
          >
            set a variable
          </Chip>
          {links.at(-1)?.variable && (
            <Chip onClick={() => change([...links, { value: BLANK_CONDITION }])}>
              a further condition
            </Chip>
          )}
        </div>
      )}
      <Labeled label="Then">
        <div className="bh-line">
          <Select label="What it does" value={head.end} options={ENDS} onChange={changeEnd} />
          {head.state && (
            <Select
              className="spacer"
              label="State"
              value={head.state}
              options={named(states)}
              onChange={(state) => onChange({ ...head, state })}
            />
          )}
        </div>
      </Labeled>
    </>
  );
}

export function ClauseForm({ head, onChange }: FormProps<"clause">): ReactNode {
  const scope = useScope();
  const { keyword, values } = head;
  const [first] = values;
  const change = (list: Formula[]): void => onChange({ ...head, values: list });
  if (!first) return null;
  if (keyword === "cost")
    return <ValueField label="Cost" value={first} sort={PLAIN} onChange={(it) => change([it])} />;
  if (keyword !== "uses")
    return (
      <>
        <Select
          label="Kind"
          value={keyword}
          options={labeled(CLAUSES).slice(0, 4)}
          onChange={(it) => onChange({ ...head, keyword: it })}
        />
        <ConditionField label="Condition" value={first} onChange={(it) => change([it])} />
      </>
    );
  const tasks = visibleWords(scope).filter((it) => it.isTask);
  const picks = (use: (task: Formula) => Formula[]) => () =>
    tasks.map(({ name, doc }) => ({
      group: "Tasks",
      label: spaced(name),
      doc,
      run: () => change(use(call(name))),
    }));
  return (
    <>
      {values.map((value, index) => (
        <div key={index} className="bh-test">
          <div className="bh-line">
            <Picker
              label={`Task ${index + 1}`}
              shown={spaced(nameOf(value) ?? "")}
              picks={picks((task) => values.with(index, task))}
            />
            {values.length > 1 && (
              <Remove
                what={`task ${index + 1}`}
                onClick={() => change(values.toSpliced(index, 1))}
              />
            )}
          </div>
          <div className="bh-nested">
            {value.kind === "call" && (
              <CallArguments value={value} onChange={(it) => change(values.with(index, it))} />
            )}
          </div>
        </div>
      ))}
      <Picker label="Another task" shown="Add a task…" picks={picks((task) => [...values, task])} />
    </>
  );
}
