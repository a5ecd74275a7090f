/** Keeps a description in step with a scenario's text, and sends edits one after another. */

import { createContext, use, useCallback, useEffect, useRef, useState } from "react";
import { call, messageOf } from "../api";
import { edit, textOf, unsavedTexts, useDocuments } from "../shell/documents";
import { useFolder } from "../shell/folder";
import { notifyError } from "../shell/notices";
import { set } from "./edits";
import { namesFrom } from "./files";
import type { Description, Edit, Path, Renaming } from "./model";

const TYPING_PAUSE_MS = 120;
const FIRST_DURATION = "10 min";

/** A function is given the scenario as it is when its turn comes. */
export type Change = (
  edits: Edit[] | ((now: Description) => Edit[]),
  renaming?: Renaming,
) => Promise<Description | undefined>;

export interface Editor extends Description {
  /** Of the scenario's file. */
  file: string;
  /** One step of undo. It gives nothing if it was refused, and has then told the user why. */
  change: Change;
  selection: Path;
  /** With `instead`, only if that is still selected. */
  select: (thing: Path, instead?: Path) => void;
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  const editor = use(EditorContext);
  if (!editor) throw new Error("this belongs inside a scenario editor");
  return editor;
}

function describe(path: string, more: object = {}): Promise<Description> {
  const behaviors = namesFrom(path, useFolder.getState().entries, /\.drill$/i);
  const request = { path, text: textOf(path), unsaved: unsavedTexts(), behaviors, ...more };
  return call<Description>("scenarios", "describe", request);
}

interface Scenario {
  description?: Description;
  /** Why there is no description. */
  failure?: string;
  change: Change;
}

export function useScenario(path: string, active: boolean): Scenario {
  const [description, setDescription] = useState<Description>();
  const [failure, setFailure] = useState<string>();
  const latest = useRef<Description>(undefined);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const text = useDocuments(({ open }) => open.get(path)?.text);
  const entries = useFolder((folder) => folder.entries);

  const adopt = useCallback((next: Description): Description => {
    const old = latest.current;
    const { text, isReadable, problem } = next;
    // While the text is half typed, the map keeps what it last showed.
    const shown = old && !isReadable ? { ...old, text, isReadable, problem } : next;
    const isSameScene = old && JSON.stringify(old.scene) === JSON.stringify(shown.scene);
    latest.current = isSameScene ? { ...shown, scene: old.scene } : shown;
    setDescription(latest.current);
    setFailure(undefined);
    return latest.current;
  }, []);

  const refresh = useCallback((): void => {
    queue.current = queue.current
      .then(() => describe(path))
      .then(adopt, (error) => setFailure(messageOf(error)));
  }, [path, adopt]);

  // Other files change on disk, or in other tabs while this one is behind.
  useEffect(() => {
    if (active && entries) refresh();
  }, [active, entries, refresh]);

  useEffect(() => {
    if (!latest.current || text === latest.current.text) return;
    const timer = setTimeout(refresh, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text, refresh]);

  const change: Change = useCallback(
    (wanted, renaming) => {
      async function send(): Promise<Description> {
        const isFresh = latest.current?.text === textOf(path);
        const now = (isFresh && latest.current) || adopt(await describe(path));
        const edits = typeof wanted === "function" ? wanted(now) : wanted;
        if (edits.length === 0 && !renaming) return now;
        const first = now.data.duration === undefined ? [set(["duration"], FIRST_DURATION)] : [];
        const next = await describe(path, { edits: [...first, ...edits], renaming });
        if (textOf(path) !== now.text) throw new Error("The text changed meanwhile. Try again.");
        const shown = adopt(next);
        edit(path, next.text);
        return shown;
      }
      const done = queue.current.then(send).catch((error) => void notifyError(error));
      queue.current = done;
      return done;
    },
    [path, adopt],
  );

  return { description, failure, change };
}
