/** A text view. It keeps line ends as they are, and leaves undo to the document. */

import { defaultKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { type ReactNode, useEffect, useRef } from "react";

/** In indices of the JavaScript string; see `indexOfByte`. */
export interface Range {
  from: number;
  to: number;
}

export interface TextProblem extends Range {
  severity: "error" | "warning" | "info";
  message: string;
}

interface Props {
  label: string;
  text: string;
  onChange: (text: string) => void;
  problems?: TextProblem[];
  /** Selected and scrolled to when it changes, unless the user is typing here. */
  reveal?: Range;
  /** Told where the user has put the cursor, by pointer or arrow key. */
  onCursor?: (index: number) => void;
}

const fromOutside = Annotation.define<boolean>();
const look = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12px / 1.55 var(--mono)" },
  ".cm-gutters": { border: "none", background: "var(--panel)", color: "var(--ink-faint)" },
});

/** The index in a string of an offset in its UTF-8 bytes, which is what Rust counts. */
export function indexOfByte(text: string, offset: number): number {
  const bytes = new TextEncoder().encode(text).subarray(0, offset);
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes).length;
}

export function TextEditor({
  label,
  text,
  onChange,
  problems,
  reveal,
  onCursor,
}: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const isCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  const shown = isCrlf ? text.replaceAll("\r\n", "\n") : text;
  const now = {
    changed: (typed: string): void => onChange(isCrlf ? typed.replaceAll("\n", "\r\n") : typed),
    pointed: (at: number, line: number): void => onCursor?.(isCrlf ? at + line - 1 : at),
    place: (index: number): number => {
      const before = text.slice(0, index);
      return isCrlf ? before.replaceAll("\r", "").length : before.length;
    },
  };
  const latest = useRef(now);
  latest.current = now;

  useEffect(() => {
    const extensions = [
      EditorState.lineSeparator.of("\n"),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((it) => it.docChanged && !it.annotation(fromOutside)))
          latest.current.changed(state.doc.toString());
        const { head } = state.selection.main;
        if (transactions.some((it) => it.isUserEvent("select")))
          latest.current.pointed(head, state.doc.lineAt(head).number);
      }),
      [lineNumbers(), drawSelection(), highlightActiveLine(), keymap.of(defaultKeymap), look],
    ];
    const editor = new EditorView({ extensions, parent: host.current ?? undefined });
    view.current = editor;
    return () => editor.destroy();
  }, [label]);

  useEffect(() => {
    const old = view.current?.state.doc.toString() ?? shown;
    if (old !== shown)
      view.current?.dispatch({
        changes: difference(old, shown),
        annotations: fromOutside.of(true),
      });
  }, [shown, label]);

  useEffect(() => {
    const { place } = latest.current;
    const placed = (problems ?? []).map((it) => ({
      ...it,
      from: place(it.from),
      to: place(it.to),
    }));
    view.current?.dispatch(setDiagnostics(view.current.state, placed));
  }, [problems]);

  const [from, to] = [reveal?.from, reveal?.to];
  useEffect(() => {
    if (from === undefined || to === undefined || view.current?.hasFocus) return;
    const [anchor, head] = [latest.current.place(from), latest.current.place(to)];
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    view.current?.dispatch({ selection: { anchor, head }, effects });
  }, [from, to]);

  return <div ref={host} className="text-editor" />;
}

/** The one replacement between what two texts share at both ends, so that the cursor stays. */
function difference(old: string, next: string): Range & { insert: string } {
  const shorter = Math.min(old.length, next.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === next[start]) start++;
  while (end < shorter - start && old.at(-1 - end) === next.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: next.slice(start, next.length - end) };
}
