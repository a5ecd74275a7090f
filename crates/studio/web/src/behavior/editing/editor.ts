/** The state of one open behavior file, and the queue through which all its edits go. */

import { createContext, useContext } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import { edit, textOf } from "../../shell/documents";
import { notifyError } from "../../shell/notices";
import {
  declared,
  idOf,
  itemOf,
  keywordOf,
  lineage,
  type Model,
  type Part,
  readModel,
  viewFor,
} from "../model/model";
import type { Head, Operation, Path } from "../model/types";

/** A view, by the name of its definition as well as by its path, since edits can change either. */
interface Stop {
  key: string;
  path: Path;
}

export interface Question {
  title: string;
  hint?: string;
  name: string;
  /** Whether the name may be any text, as that of an entity may. */
  isText?: boolean;
  submit: (name: string) => Promise<unknown>;
}

export interface EditorState {
  model?: Model;
  /** The views that were gone through; the last is shown. */
  trail: Stop[];
  /** Ids. The last is the one in the form. */
  selection: string[];
  folded: ReadonlySet<string>;
  /** A head that is on its way to the server. Forms show it, so that quick changes add up. */
  pending?: { id: string; head: Head };
  /** Where a drag would end. */
  drop?: { id: string; where: "before" | "after" | "inside" };
  question?: Question;
  /** How many jobs are in the queue. */
  jobs: number;
  /** Why there is no model. */
  fault?: string;
}

export interface Edit {
  operations: Operation[];
  /** What to select, given the path of what each operation edited. The selection stays otherwise. */
  select?: (paths: Path[], model: Model) => Path | undefined;
}

/** What a command sees when its turn comes. */
export interface Situation {
  model: Model;
  view: Part;
  /** The view, if nothing is selected. */
  part: Part;
  selected: Part[];
}

export const selectLast = (paths: Path[]): Path | undefined => paths.at(-1);

const keyOf = ({ head }: Part): string =>
  JSON.stringify([head.kind, declared(head) ?? keywordOf(head), "version" in head && head.version]);

export function resolve({ root, parts }: Model, { key, path }: Stop): Part | undefined {
  const byPath = root.children[path[0] ?? 0];
  const item =
    byPath && keyOf(byPath) === key
      ? byPath
      : (root.children.find((it) => keyOf(it) === key) ?? byPath);
  const inner = item && parts.get(idOf([item.index, ...path.slice(1)]));
  return inner && ["state", "block"].includes(inner.head.kind) ? inner : item;
}

export function viewOf({ model, trail }: EditorState): Part | undefined {
  const stop = trail.at(-1);
  const first = model && ([...model.behaviors.values()][0]?.[0] ?? model.root.children[0]);
  return (model && stop && resolve(model, stop)) ?? first;
}

const stopAt = (part: Part): Stop => ({ key: keyOf(itemOf(part)), path: part.path });

export class Editor {
  readonly path: string;
  readonly store: StoreApi<EditorState>;
  /** The element that holds the editor. */
  element: HTMLElement | null = null;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(path: string) {
    this.path = path;
    this.store = createStore<EditorState>(() => ({
      trail: [],
      selection: [],
      folded: new Set(),
      jobs: 0,
    }));
  }

  get state(): EditorState {
    return this.store.getState();
  }

  set(change: Partial<EditorState>): void {
    this.store.setState(change);
  }

  get situation(): Situation | undefined {
    const { model, selection } = this.state;
    if (!model) return undefined;
    const view = viewOf(this.state) ?? model.root;
    const selected = selection.flatMap((id) => model.parts.get(id) ?? []);
    return { model, view, selected, part: selected.at(-1) ?? view };
  }

  /** Runs a job after those before it, once the model is that of the present text. */
  enqueue<T>(job: (situation: Situation) => T | Promise<T>): Promise<T | undefined> {
    this.set({ jobs: this.state.jobs + 1 });
    const done = this.queue.then(async () => {
      for (
        let text = textOf(this.path);
        text !== undefined && text !== this.state.model?.text;
        text = textOf(this.path)
      )
        this.adopt((await readModel(text, [], this.state.model)).model);
      return this.situation && job(this.situation);
    });
    this.queue = done
      .catch(() => {})
      .then(() => {
        const jobs = this.state.jobs - 1;
        this.set(jobs ? { jobs } : { jobs, pending: undefined });
      });
    return done;
  }

  /** Makes an edit, which is one step for undo. It throws if the edit is refused. */
  attempt(plan: (situation: Situation) => Edit | undefined): Promise<unknown> {
    return this.enqueue(async (situation) => {
      const { operations, select } = plan(situation) ?? {};
      if (!operations?.length) return;
      const before = situation.model.text;
      const { model, paths } = await readModel(before, operations, situation.model);
      if (textOf(this.path) !== before)
        throw new Error("The text changed meanwhile. Try that again.");
      this.adopt(model);
      edit(this.path, model.text);
      const path = select?.(paths, model);
      if (path) this.show(model.parts.get(idOf(path)));
    });
  }

  run(plan: (situation: Situation) => Edit | undefined): void {
    this.attempt(plan).catch(notifyError);
  }

  /** Does something that changes no text, in its turn. */
  later(job: (situation: Situation) => unknown): void {
    this.enqueue(job).catch(notifyError);
  }

  update(part: Part, head: Head): void {
    this.set({ pending: { id: part.id, head } });
    this.run(() => ({ operations: [{ op: "update", path: part.path, head }] }));
  }

  private adopt(model: Model): void {
    const { model: old, trail, selection, folded } = this.state;
    const before = viewOf(this.state);
    const stops = trail.flatMap((stop) => resolve(model, stop) ?? []).map(stopAt);
    const view = viewOf({ ...this.state, model, trail: stops });
    // The definition may have another index now.
    const moved = (id: string): string =>
      id.replace(/^\d+/, (index) =>
        Number(index) === before?.path[0] ? `${view?.path[0]}` : index,
      );
    const nearest = (id: string): string => {
      const holder = model.parts.get(id.replace(/\.\d+$/, ""));
      return model.parts.has(id) ? id : ((holder?.children.at(-1) ?? holder)?.id ?? id);
    };
    const isShown = (id: string): boolean => !!view && lineage(model.parts.get(id)).includes(view);
    const isAlike = (id: string): boolean =>
      JSON.stringify(model.parts.get(id)?.head) === JSON.stringify(old?.parts.get(id)?.head);
    const kept = [...folded].filter(isAlike);
    this.set({
      ...{ model, trail: stops, fault: undefined },
      selection: [...new Set(selection.map(moved).map(nearest))].filter(isShown),
      folded: kept.length === folded.size ? folded : new Set(kept),
    });
  }

  /** Selects a part, and turns to the view that has it. */
  show(part: Part | undefined): void {
    if (!part?.parent) return;
    const view = viewOf(this.state);
    const isHere =
      view &&
      lineage(part).includes(view) &&
      (part === view || !lineage(viewFor(part).parent).includes(view));
    const hides = (id: string): boolean => lineage(part.parent).some((it) => it.id === id);
    const { folded } = this.state;
    this.set({
      selection: [part.id],
      trail:
        isHere && this.state.trail.length
          ? this.state.trail
          : [stopAt(isHere ? view : viewFor(part))],
      folded: [...folded].some(hides) ? new Set([...folded].filter((id) => !hides(id))) : folded,
    });
  }

  goInto(part: Part | undefined): void {
    const view = viewOf(this.state);
    if (!part || !view || part === view) return;
    const trail = this.state.trail.length ? this.state.trail : [stopAt(view)];
    this.set({ trail: [...trail, stopAt(part)], selection: [part.id] });
  }

  /** Shows another definition in place of the present one, and keeps the way back. */
  turnTo(part: Part): void {
    this.set({ trail: [...this.state.trail.slice(0, -1), stopAt(part)], selection: [part.id] });
  }

  goBackTo(length: number): void {
    if (length > 0) this.set({ trail: this.state.trail.slice(0, length), selection: [] });
  }

  focus(what: "diagram" | "search" | "form"): void {
    const selectors = {
      diagram: "[role=tree]",
      search: ".bh-catalog input",
      form: ".bh-form :is(input, select, .bh-picker)",
    };
    this.element?.querySelector<HTMLElement>(selectors[what])?.focus({ preventScroll: true });
  }
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error("this belongs inside the behavior editor");
  return editor;
}

export function useEditorState<T>(pick: (state: EditorState) => T): T {
  return useStore(useEditor().store, pick);
}
