/** The form of the selected part. */

import { ArrowDown, ArrowUp, CornerDownRight, Ellipsis } from "lucide-react";
import { type ComponentType, type ReactNode, useMemo, useState } from "react";
import { Button } from "../../ui/controls";
import { iconNameOf, iconOf } from "../canvas/icons";
import { neighbor, shift } from "../editing/commands";
import { useEditor, useEditorState } from "../editing/editor";
import { showPartMenu } from "../editing/menus";
import { declared, insideOf, isNode, type Model, ofKind, type Part } from "../model/model";
import { type Scope, scopeOf, sortOf, wordOf } from "../model/scope";
import { isHeight } from "../model/shapes";
import type { Head, Operation } from "../model/types";
import { builtinOf, capitalized, captionOf, type Tone } from "../model/wording";
import { Coded, ProblemText } from "../panes/Problems";
import { type FormProps, ScopeContext } from "./context";
import * as definitions from "./definitionForms";
import "./forms.css";
import { Labeled, NameInput } from "./inputs";
import * as nodes from "./nodeForms";
import { conformed } from "./ValueField";
import { VariableForm } from "./variableForms";

const FORMS: { [Kind in Head["kind"]]?: ComponentType<FormProps<Kind>> } = {
  behavior: definitions.BehaviorForm,
  feature: definitions.FeatureForm,
  fuzzy: definitions.FeatureForm,
  model: definitions.ModelForm,
  blackboard: definitions.BlackboardForm,
  gauge: definitions.StartForm,
  descriptor: definitions.StartForm,
  settings: definitions.SettingsForm,
  variable: VariableForm,
  local: VariableForm,
  rule: definitions.RuleForm,
  mode: definitions.ModeForm,
  term: definitions.TermForm,
  setting: definitions.SettingForm,
  block: nodes.BlockForm,
  leaf: nodes.LeafForm,
  set: nodes.SetForm,
  transition: nodes.TransitionForm,
  clause: nodes.ClauseForm,
};

const TITLES: Partial<Record<Tone, string>> = { call: "Sub-behavior", open: "Placeholder" };
const DOCS: Partial<Record<Head["kind"] | Tone, string>> = {
  state:
    "Does its steps in order. Drag from one of its round handles to another state to connect them.",
  transition: "Of the transitions that leave a state, the lowest number is tried first.",
  interrupt: "Puts the state aside. When the other state has ended, this one goes on where it was.",
  value: "A version of a behavior for this value also fits the values below it.",
  term: "Drag the points in the plot, or enter them here.",
};

function explain(
  scope: Scope,
  part: Part,
  head: Head,
  tone: Tone,
): { title: string; doc?: string } {
  const builtin = builtinOf(head);
  if (builtin) return { title: builtin.label, doc: builtin.doc };
  if (head.kind === "leaf") {
    const subject = head.value.kind === "binary" ? head.value.left : head.value;
    return { title: TITLES[tone] ?? capitalized(tone), doc: wordOf(scope, subject)?.doc };
  }
  if (head.kind !== "transition") return { title: capitalized(head.kind), doc: DOCS[head.kind] };
  return {
    title: `${capitalized(tone)} ${ofKind(part.parent, "transition").indexOf(part) + 1}`,
    doc: DOCS[tone],
  };
}

export function Inspector({
  model,
  part,
  view,
}: {
  model: Model;
  part: Part;
  view: Part;
}): ReactNode {
  const editor = useEditor();
  const pending = useEditorState((it) => it.pending);
  const scope = useMemo(() => scopeOf(model, part), [model, part]);
  const head = pending?.id === part.id ? pending.head : part.head;
  const { tone } = captionOf(model, part);
  const { title, doc } = explain(scope, part, head, tone);
  const [Icon, Form] = [
    iconOf(iconNameOf(head, tone)),
    FORMS[head.kind] as ComponentType<FormProps<Head["kind"]>> | undefined,
  ];
  const name = head.kind === "setting" ? undefined : declared(head);
  const inner = part === view ? undefined : insideOf(model, part);
  const select = (): void => editor.show(part);

  function onChange(next: Head): void {
    editor.update(part, next);
    if (next.kind === "fuzzy") editor.run(() => ({ operations: rescaledTerms(scope, part, next) }));
  }

  return (
    <aside className="sidebar bh-inspector" aria-label="Form" inert={model.isBroken}>
      <header className={`tone-${tone}`}>
        <Icon aria-hidden />
        <h2>{title}</h2>
        {part.path.length > 1 &&
          ([-1, 1] as const).map((step) => (
            <Button
              key={step}
              icon={step < 0 ? ArrowUp : ArrowDown}
              label={step < 0 ? "Move up" : "Move down"}
              look="quiet"
              disabled={!neighbor(part, step)}
              onClick={() => shift(editor, step)}
            />
          ))}
        <Button
          icon={Ellipsis}
          label="More"
          look="quiet"
          onClick={({ currentTarget }) => {
            const { right, bottom } = currentTarget.getBoundingClientRect();
            select();
            showPartMenu(editor, { clientX: right - 250, clientY: bottom + 4 });
          }}
        />
      </header>
      <div className="bh-form" key={part.id}>
        {doc && (
          <p className="hint">
            <Coded text={doc} />
          </p>
        )}
        {model.problems
          .filter((it) => it.part === part && it.severity !== "placeholder")
          .map((it) => (
            <p key={it.byte + it.message} role="alert" className={`problem ${it.severity}`}>
              <ProblemText problem={it} />
            </p>
          ))}
        {name !== undefined && (
          <Labeled label="Name">
            <NameInput value={name} onChange={(it) => onChange({ ...head, name: it } as Head)} />
          </Labeled>
        )}
        <ScopeContext value={scope}>
          {Form && <Form part={part} head={head} onChange={onChange} />}
        </ScopeContext>
        {inner && (
          <Button icon={CornerDownRight} onClick={() => editor.goInto(inner)}>
            {head.kind === "state" ? "Show its steps as a tree" : "Go into it"}
          </Button>
        )}
        <Extras part={part} />
      </div>
    </aside>
  );
}

/** When a fuzzy variable comes to measure another kind of quantity, its terms take that unit. */
function rescaledTerms(scope: Scope, variable: Part, head: Head & { kind: "fuzzy" }): Operation[] {
  const sort = sortOf(scope, head.value);
  if (sort?.kind !== "number" || JSON.stringify(sort) === JSON.stringify(variable.gives)) return [];
  return variable.children.flatMap(({ head: term, path }): Operation[] => {
    if (term.kind !== "term" || term.value.kind !== "call") return [];
    const { name } = term.value;
    const list = term.value.arguments.map(({ value }, index) => ({
      value: isHeight(name, index) ? value : conformed(scope, value, sort),
    }));
    return [{ op: "update", path, head: { ...term, value: { ...term.value, arguments: list } } }];
  });
}

/** The part's comment, and what learning may do to it. */
function Extras({ part }: { part: Part }): ReactNode {
  const editor = useEditor();
  const [typed, setTyped] = useState<string>();
  const run = (operation: Operation): void => editor.run(() => ({ operations: [operation] }));
  const { path, note = "" } = part;
  const mark = (name: string, label: string): ReactNode => {
    const isOn = part.marks?.some(([it]) => it === name) ?? false;
    return (
      <label className="row">
        <input
          type="checkbox"
          checked={isOn}
          onChange={() => run({ op: "mark", path, name, on: !isOn })}
        />
        {label}
      </label>
    );
  };
  const id = part.marks?.find(([it]) => it === "id")?.[1];
  function commit(): void {
    if (typed !== undefined && typed !== note) run({ op: "note", path, text: typed });
    editor.later(() => setTyped(undefined));
  }
  return (
    <footer>
      <textarea
        aria-label="Note"
        placeholder="Add a note"
        value={typed ?? note}
        data-is-typing={typed !== undefined || undefined}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => (event.ctrlKey || event.metaKey) && event.key === "s" && commit()}
        onBlur={commit}
      />
      {isNode(part.head) && (
        <details open={!!part.marks}>
          <summary>Learning</summary>
          {mark("locked", "Learning must keep this")}
          {mark("learn", "Learning should work on this")}
          {id && mark("id", `Keeps the identity “${id}”`)}
        </details>
      )}
    </footer>
  );
}
