/** The menus of parts, of versions, and for adding to a file. */

import {
  ArrowDown,
  ArrowUp,
  ClipboardPaste,
  Copy,
  CopyPlus,
  CornerDownRight,
  Flag,
  FoldVertical,
  Group,
  Plus,
  Scissors,
  SquareArrowOutUpRight,
  Trash2,
  Ungroup,
} from "lucide-react";
import { notify } from "../../shell/notices";
import { type MenuItem, showMenu } from "../../ui/menu";
import { iconOf } from "../canvas/icons";
import { DEFINITIONS } from "../model/language/definitions";
import { DECORATORS } from "../model/language/nodes";
import {
  insideOf,
  isNetwork,
  isNode,
  itemOf,
  keywordOf,
  type Model,
  ofKind,
  type Part,
} from "../model/model";
import { valuesOf } from "../model/scope";
import { sayVersion, spaced } from "../model/wording";
import * as commands from "./commands";
import type { Editor } from "./editor";

type At = Parameters<typeof showMenu>[0];

/** For browsers that keep a page from reading the clipboard. */
let copied = "";

export function copy(editor: Editor): string {
  copied = (editor.situation && commands.selectedText(editor.situation)) || copied;
  return copied;
}

function copyByMenu(editor: Editor): void {
  const text = copy(editor);
  navigator.clipboard?.writeText(text).catch(() => {});
}

async function pasteByMenu(editor: Editor): Promise<void> {
  const text = copied || (await navigator.clipboard?.readText().catch(() => ""));
  if (text) commands.paste(editor, text);
  else notify("There is nothing to paste. Copy a part first, or press Ctrl+V.");
}

export function showPartMenu(editor: Editor, at: At): void {
  const { situation } = editor;
  if (!situation) return;
  const { model, view, part, selected } = situation;
  const { head } = part;
  const inner = part === view ? undefined : insideOf(model, part);
  const isStep = isNode(head) && part !== view && keywordOf(head) !== "option";
  const holdsSteps =
    isStep && part.children.length > 0 && !isNetwork(head) && keywordOf(head) !== "reasoner";
  const canStart =
    ["state", "behavior"].includes(head.kind) && ofKind(part.parent, head.kind)[0] !== part;
  const position = { clientX: at.clientX, clientY: at.clientY };
  const wrappers = ["sequence", "selector", ...Object.keys(DECORATORS)].map((keyword) => ({
    label: spaced(keyword),
    icon: iconOf(keyword),
    run: () => commands.wrap(editor, keyword),
  }));
  const pasting = {
    label: "Paste",
    icon: ClipboardPaste,
    keys: "Ctrl+V",
    run: () => pasteByMenu(editor),
  };
  const adding = {
    label: "Add from the catalog",
    icon: Plus,
    keys: "Insert",
    run: () => editor.focus("search"),
  };
  const items: (MenuItem | false | undefined)[] = [
    inner && {
      label: "Go into it",
      icon: CornerDownRight,
      keys: "Enter",
      run: () => editor.goInto(inner),
    },
    adding,
    canStart && {
      label: head.kind === "state" ? "Start here" : "Run this one first",
      icon: Flag,
      run: () => commands.makeFirst(editor),
    },
    {
      label: "Move up",
      icon: ArrowUp,
      keys: "Alt+↑",
      separated: true,
      disabled: !commands.neighbor(part, -1),
      run: () => commands.shift(editor, -1),
    },
    {
      label: "Move down",
      icon: ArrowDown,
      keys: "Alt+↓",
      disabled: !commands.neighbor(part, 1),
      run: () => commands.shift(editor, 1),
    },
    isStep && { label: "Put inside…", icon: Group, run: () => showMenu(position, wrappers) },
    holdsSteps && {
      label: "Remove, but keep its steps",
      icon: Ungroup,
      run: () => commands.unwrap(editor),
    },
    isStep && {
      label: "Make it a sub-behavior…",
      icon: SquareArrowOutUpRight,
      run: () => commands.extract(editor),
    },
    part !== view &&
      part.children.length > 0 &&
      !isNetwork(view.head) &&
      !isNetwork(head) && {
        label: editor.state.folded.has(part.id) ? "Unfold" : "Fold",
        icon: FoldVertical,
        keys: "Space",
        run: () => commands.toggleFold(editor),
      },
    {
      label: "Cut",
      icon: Scissors,
      keys: "Ctrl+X",
      separated: true,
      run: () => {
        copyByMenu(editor);
        commands.remove(editor);
      },
    },
    { label: "Copy", icon: Copy, keys: "Ctrl+C", run: () => copyByMenu(editor) },
    pasting,
    { label: "Duplicate", icon: CopyPlus, keys: "Ctrl+D", run: () => commands.duplicate(editor) },
    {
      label: "Delete",
      icon: Trash2,
      keys: "Delete",
      separated: true,
      run: () => commands.remove(editor),
    },
  ];
  showMenu(at, selected.length ? items.filter((it) => !!it) : [adding, pasting]);
}

export function definitionMenu(editor: Editor): MenuItem[] {
  const offered = Object.entries(DEFINITIONS).filter(([keyword]) => keyword !== "model");
  const hasBody = editor.state.model?.root.children.some((it) => keywordOf(it.head) === "body");
  return offered.map(([keyword, { label }]) => ({
    label,
    icon: iconOf(keyword === "body" || keyword === "individual" ? "settings" : keyword),
    separated: ["mission", "feature", "descriptor"].includes(keyword),
    disabled: keyword === "body" && hasBody,
    run: () => commands.addDefinition(editor, keyword),
  }));
}

/** The kinds of entity for which the behavior in view has no version yet. */
export function versionMenu(editor: Editor, model: Model, view: Part): MenuItem[] {
  const { head } = itemOf(view);
  const versions = head.kind === "behavior" ? (model.behaviors.get(head.name) ?? []) : [];
  const taken = versions.map((it) =>
    it.head.kind === "behavior" ? sayVersion(it.head.version) : "",
  );
  const items = model.root.children.flatMap((item) => {
    if (item.head.kind !== "descriptor") return [];
    const descriptor = item.head.name;
    const free = valuesOf(item)
      .slice(1)
      .map((value) => ({ descriptor, value }))
      .filter((it) => !taken.includes(sayVersion([it])));
    return free.map((it, index) => ({
      label: `For ${sayVersion([it])}`,
      separated: index === 0,
      run: () => commands.addVersion(editor, it),
    }));
  });
  const label = items.length ? "New descriptor…" : "First add a descriptor, such as morale…";
  return [{ label, icon: Plus, run: () => commands.addDefinition(editor, "descriptor") }, ...items];
}
