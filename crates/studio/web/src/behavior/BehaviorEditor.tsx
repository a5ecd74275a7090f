/** The editor of a `.drill` file. The text is the truth; all else is drawn from it. */

import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import { messageOf } from "../api";
import { type Document, step, useDocument } from "../shell/documents";
import type { ViewProps } from "../shell/tabs";
import { Button, Empty } from "../ui/controls";
import { type Range, TextEditor, type TextProblem } from "../ui/TextEditor";
import "./editor.css";
import { Editor, EditorContext, useEditor, useEditorState, viewOf } from "./editing/editor";
import { Inspector } from "./forms/Inspector";
import { type Model, partAt } from "./model/model";
import { Catalog } from "./panes/Catalog";
import { Definitions } from "./panes/Definitions";
import { Problems, sayProblem } from "./panes/Problems";
import { NameDialog, Start } from "./panes/Start";
import { type Drawer, Toolbar } from "./panes/Toolbar";
import { Workspace } from "./panes/Workspace";

/** `tab.offset`, in bytes, selects the part that is there. */
export default function BehaviorEditor({ tab, extra }: ViewProps): ReactNode {
  const file = useDocument(tab.path);
  const editor = useMemo(() => new Editor(tab.path), [tab.path]);
  const model = useStore(editor.store, (it) => it.model);
  const fault = useStore(editor.store, (it) => it.fault);
  const [text, offset] = [file?.text, tab.offset];

  useEffect(() => {
    if (text !== undefined && text !== editor.state.model?.text && fault === undefined)
      editor.enqueue(() => {}).catch((error) => editor.set({ fault: messageOf(error) }));
  }, [editor, text, fault]);

  useEffect(() => {
    if (typeof offset === "number")
      editor.later(({ model }) => editor.show(partAt(model.root, offset)));
  }, [editor, offset]);

  if (fault !== undefined)
    return (
      <Empty title="Cannot show this behavior. Your edits are kept.">
        {fault}
        <Button onClick={() => editor.set({ fault: undefined })}>Try again</Button>
      </Empty>
    );
  if (!file || !model) return null;
  return (
    <EditorContext value={editor}>
      <Panes file={file} model={model} extra={extra} />
    </EditorContext>
  );
}

function Panes({
  file,
  model,
  extra,
}: {
  file: Document;
  model: Model;
  extra?: ReactNode;
}): ReactNode {
  const editor = useEditor();
  const view = useEditorState(viewOf);
  const selected = useEditorState((it) => it.model?.parts.get(it.selection.at(-1) ?? "none"));
  const question = useEditorState((it) => it.question);
  const [open, setOpen] = useState<Drawer[]>([]);
  const [pointedAt, setPointedAt] = useState<Range>();
  const toggle = (drawer: Drawer): void =>
    setOpen(open.includes(drawer) ? open.filter((it) => it !== drawer) : [...open, drawer]);
  // Only the text can mend a syntax error. It stays open afterward, under the user's hands.
  if (model.isBroken && !open.includes("text")) toggle("text");

  const problems = useMemo(
    () =>
      model.problems.map(
        (it): TextProblem => ({
          ...{ from: it.range[0], to: it.range[1], message: sayProblem(it) },
          severity: it.severity === "placeholder" ? "info" : it.severity,
        }),
      ),
    [model],
  );

  useEffect(() => {
    const mark = (): void =>
      editor.element?.setAttribute("aria-busy", String(editor.state.jobs > 0));
    mark();
    return editor.store.subscribe(mark);
  }, [editor]);

  /** Saving and undoing wait for the edits that are under way. */
  function onKeyDown(event: KeyboardEvent): void {
    const [target, key] = [event.target as Element, event.key.toLowerCase()];
    if (key === "escape" && target.closest(".bh-inspector")) editor.focus("diagram");
    if (!(event.ctrlKey || event.metaKey) || !["s", "y", "z"].includes(key)) return;
    if (key !== "s" && target.matches("[data-is-typing], [type=search], [role=combobox], dialog *"))
      return;
    event.preventDefault();
    const way = key === "y" || event.shiftKey ? "future" : "past";
    editor.later(() => (key === "s" ? file.save() : step(file.path, way)));
  }

  const part = selected ?? view;
  const reveal =
    model.isBroken || !part
      ? pointedAt
      : {
          from: part.range[0],
          to:
            part.range[0] + (part === view ? 0 : model.text.slice(...part.range).trimEnd().length),
        };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears keys that its controls pass on.
    <div
      className="view bh-editor"
      onKeyDown={onKeyDown}
      ref={(element) => {
        editor.element = element;
      }}
    >
      <Toolbar {...{ model, view, open, extra }} onToggle={toggle} />
      <div className="view-body">
        {view && (
          <aside className="bh-sources" inert={model.isBroken}>
            <Definitions model={model} view={view} />
            <Catalog model={model} view={view} />
          </aside>
        )}
        <div className="view">
          {model.isBroken && (
            <div className="banner">
              The text has a mistake. The diagram waits until it is mended.
            </div>
          )}
          {view ? <Workspace model={model} view={view} /> : !model.isBroken && <Start />}
          {(model.isBroken || open.includes("problems")) && model.problems.length > 0 && (
            <Problems
              model={model}
              onText={({ range: [from, to] }) => {
                setOpen([...open, "text"]);
                setPointedAt({ from, to });
              }}
            />
          )}
          {open.includes("text") && (
            <TextEditor
              label="Text"
              text={file.text}
              problems={model.text === file.text ? problems : undefined}
              reveal={model.text === file.text ? reveal : undefined}
              onChange={(text) => file.edit(text, "typing")}
              onCursor={(index) =>
                editor.later(
                  ({ model }) => model.isBroken || editor.show(partAt(model.root, index, "range")),
                )
              }
            />
          )}
        </div>
        {view && part && <Inspector model={model} part={part} view={view} />}
      </div>
      {question && <NameDialog question={question} />}
    </div>
  );
}
