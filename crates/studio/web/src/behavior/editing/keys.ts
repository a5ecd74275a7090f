/** The keyboard in a diagram. */

import type { KeyboardEvent } from "react";
import { readingOrder } from "../canvas/cards";
import { diagramOf } from "../canvas/diagram";
import { insideOf } from "../model/model";
import * as commands from "./commands";
import type { Editor } from "./editor";

function walk(
  editor: Editor,
  to: (order: string[], at: number) => string | undefined,
  extend = false,
): void {
  editor.later(({ model, view, part }) => {
    const { folded, selection } = editor.state;
    const order = readingOrder(diagramOf(model, view, folded));
    const id = selection.length ? to(order, order.indexOf(part.id)) : view.id;
    const kept = extend ? selection.filter((it) => it !== id) : [];
    if (id !== undefined && order.includes(id)) editor.set({ selection: [...kept, id] });
  });
}

const KEYS: Record<string, (editor: Editor) => void> = {
  ArrowUp: (editor) => walk(editor, (order, at) => order[at - 1]),
  ArrowDown: (editor) => walk(editor, (order, at) => order[at + 1]),
  "Shift+ArrowUp": (editor) => walk(editor, (order, at) => order[at - 1], true),
  "Shift+ArrowDown": (editor) => walk(editor, (order, at) => order[at + 1], true),
  ArrowLeft: (editor) => walk(editor, (order, at) => order[at]?.replace(/\.\d+$/, "")),
  ArrowRight: (editor) =>
    walk(editor, (order, at) => order.find((it) => it.startsWith(`${order[at]}.`))),
  Home: (editor) => walk(editor, (order) => order[0]),
  End: (editor) => walk(editor, (order) => order.at(-1)),
  "Alt+ArrowUp": (editor) => commands.shift(editor, -1),
  "Alt+ArrowDown": (editor) => commands.shift(editor, 1),
  "Alt+ArrowLeft": (editor) => commands.nest(editor, "out"),
  "Alt+ArrowRight": (editor) => commands.nest(editor, "in"),
  Enter: (editor) =>
    editor.later(({ model, part, view }) => {
      const inner = part === view ? undefined : insideOf(model, part);
      if (inner) editor.goInto(inner);
      else editor.focus("form");
    }),
  F2: (editor) => editor.focus("form"),
  Escape: (editor) => editor.later(() => editor.goBackTo(editor.state.trail.length - 1)),
  Insert: (editor) => editor.focus("search"),
  "/": (editor) => editor.focus("search"),
  "Shift+/": (editor) => editor.focus("search"),
  " ": commands.toggleFold,
  Delete: commands.remove,
  Backspace: commands.remove,
  "Control+d": commands.duplicate,
};

export function onDiagramKey(editor: Editor, event: KeyboardEvent): void {
  const held = [
    (event.ctrlKey || event.metaKey) && "Control",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
  ];
  const command = KEYS[[...held, event.key].filter(Boolean).join("+")];
  if (!command) return;
  event.preventDefault();
  command(editor);
}
