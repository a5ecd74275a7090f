/** Open text files: their unsaved edits, their history, and their quarrels with the disk. */

import { useEffect, useMemo } from "react";
import { create } from "zustand";
import { call, messageOf, Refusal } from "../api";
import { refreshFolder, useFolder } from "./folder";
import { notify, notifyError } from "./notices";
import { recall, remember, rememberedUnder } from "./storage";

interface OnDisk {
  text: string;
  version: string;
}

export interface DocumentState {
  text: string;
  /** What the edits started from. */
  saved: OnDisk;
  past: string[];
  future: string[];
  /** What someone else has written since. */
  conflict?: OnDisk;
}

export interface Document extends DocumentState {
  path: string;
  isDirty: boolean;
  /** Edits of one `group` in quick succession, such as typing, are undone together. */
  edit: (text: string, group?: string) => void;
  undo: () => void;
  redo: () => void;
  save: () => Promise<void>;
}

const LONGEST_HISTORY = 500;
const GROUP_PAUSE_MS = 1000;

export const useDocuments = create<{
  open: Map<string, DocumentState>;
  problems: Map<string, string>;
}>(() => ({ open: new Map(), problems: new Map() }));

let lastEdit = { key: "", time: 0 };
/** The stamp at which each open file was last read. */
const stamps = new Map<string, string | undefined>();
/** Reads and writes take turns, so that our own save never looks like someone else's. */
let turn: Promise<unknown> = Promise.resolve();

function inTurn(work: () => Promise<void>): Promise<void> {
  const done = turn.then(work);
  turn = done.catch(() => {});
  return done;
}

export const isDirty = (it: DocumentState): boolean => it.text !== it.saved.text;
const stateOf = (path: string): DocumentState | undefined => useDocuments.getState().open.get(path);

function put(path: string, state: DocumentState | undefined): void {
  const open = new Map(useDocuments.getState().open);
  if (state) open.set(path, state);
  else open.delete(path);
  useDocuments.setState({ open });
  const draft = state && isDirty(state) ? { text: state.text, saved: state.saved } : undefined;
  if (!remember(`draft ${path}`, draft))
    notify(`The browser has no room for a draft of ${path}. Save it before you reload.`, "error");
}

/** The present text of an open file, for code that runs between renders. */
export const textOf = (path: string): string | undefined => stateOf(path)?.text;

/** The texts that differ from the disk, by path. */
export function unsavedTexts(): Record<string, string> {
  const dirty = [...useDocuments.getState().open].filter(([, state]) => isDirty(state));
  return Object.fromEntries(dirty.map(([path, state]) => [path, state.text]));
}

export function edit(path: string, text: string, group?: string): void {
  const state = stateOf(path);
  if (!state || state.text === text) return;
  const now = { key: group ? `${path} ${group}` : "", time: Date.now() };
  const continues = group && now.key === lastEdit.key && now.time - lastEdit.time < GROUP_PAUSE_MS;
  lastEdit = now;
  const past = continues ? state.past : [...state.past.slice(-LONGEST_HISTORY), state.text];
  put(path, { ...state, text, past, future: [] });
}

export function step(path: string, from: "past" | "future"): void {
  const state = stateOf(path);
  const text = state?.[from].at(-1);
  if (!state || text === undefined) return;
  const to = from === "past" ? "future" : "past";
  lastEdit.key = "";
  put(path, { ...state, text, [from]: state[from].slice(0, -1), [to]: [...state[to], state.text] });
}

export function save(path: string): Promise<void> {
  return inTurn(async () => {
    const before = stateOf(path);
    if (!before) return;
    const { text } = before;
    try {
      const request = { path, text, version: before.saved.version };
      const version = await call<string>("files", "write", request);
      put(path, { ...(stateOf(path) ?? before), saved: { text, version }, conflict: undefined });
      void refreshFolder();
    } catch (error) {
      if (error instanceof Refusal && error.status === 409) await read(path);
      throw error;
    }
  });
}

/** Ends a conflict. Taking the disk's text can be undone. */
export async function settle(path: string, keep: "mine" | "disk"): Promise<void> {
  const state = stateOf(path);
  if (!state?.conflict) return;
  put(path, { ...state, saved: state.conflict, conflict: undefined });
  if (keep === "disk") edit(path, state.conflict.text);
  else await save(path);
}

/** Forgets a file, and its unsaved edits. */
export function forget(path: string): void {
  put(path, undefined);
}

async function read(path: string): Promise<void> {
  const problems = new Map(useDocuments.getState().problems);
  try {
    const disk = await call<OnDisk>("files", "read", { path });
    const state = stateOf(path);
    problems.delete(path);
    if (!state) put(path, { text: disk.text, saved: disk, past: [], future: [] });
    else if (disk.version === state.saved.version) {
      if (state.conflict) put(path, { ...state, conflict: undefined });
    } else if (isDirty(state) && state.text !== disk.text) put(path, { ...state, conflict: disk });
    else {
      put(path, { ...state, saved: disk, conflict: undefined });
      edit(path, disk.text);
    }
  } catch (error) {
    problems.set(path, messageOf(error));
  }
  useDocuments.setState({ problems });
}

/** Brings back the drafts of before a reload, and follows the disk from now on. */
export function startDocuments(): void {
  for (const path of rememberedUnder("draft ")) {
    const draft = recall<{ text: string; saved: OnDisk }>(`draft ${path}`);
    if (draft) put(path, { ...draft, past: [draft.saved.text], future: [] });
  }
  const follow = (): void => {
    for (const { path, stamp } of useFolder.getState().entries) {
      if (!stateOf(path) || stamps.get(path) === stamp) continue;
      stamps.set(path, stamp);
      void inTurn(() => read(path));
    }
  };
  follow();
  useFolder.subscribe(follow);
}

/** A file's text with its unsaved edits; `undefined` while it loads, or if it cannot. */
export function useDocument(path: string | undefined): Document | undefined {
  const state = useDocuments(({ open }) => (path === undefined ? undefined : open.get(path)));
  const isMissing = state === undefined;
  useEffect(() => {
    if (path !== undefined && isMissing) void inTurn(() => read(path));
  }, [path, isMissing]);
  return useMemo(() => {
    if (!state || path === undefined) return undefined;
    return {
      ...state,
      path,
      isDirty: isDirty(state),
      edit: (text, group) => edit(path, text, group),
      undo: () => step(path, "past"),
      redo: () => step(path, "future"),
      save: () => save(path).catch(notifyError),
    };
  }, [state, path]);
}
