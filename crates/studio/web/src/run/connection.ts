/** The page's end of one run: it sends commands in order, and polls for frames. */

import { call, messageOf, Refusal } from "../api";
import { emptyScene, type Scene } from "../map/types";
import { unsavedTexts } from "../shell/documents";
import { useFolder } from "../shell/folder";
import type { Frame, Running, Scope } from "./model";

/** Milliseconds between polls. */
const WHILE_PLAYING = 40;
const WHILE_PAUSED = 400;
const AFTER_A_PROBLEM = 1500;

export interface Picture {
  frame?: Frame;
  scene: Scene;
  /** Why the run cannot be opened or reached. */
  problem?: string;
}

export class Connection {
  private picture: Picture = { scene: emptyScene };
  private query: { selected: string | null; scope: Scope } = { selected: null, scope: "nothing" };
  /** That of the last frame, unless the query has changed since. */
  private revision: number | undefined;
  private behavior: Running | undefined;
  private sceneKey = "";
  private isOpen = false;
  private turn: Promise<unknown> = Promise.resolve();
  private isWanted = false;
  private readonly waiting: (() => void)[] = [];
  private wake = (): void => {};

  constructor(
    readonly path: string,
    private readonly show: (picture: Picture) => void,
  ) {}

  /** Calls a method of the service after those before it, and shows what comes of it. */
  send<T = null>(method: string, request: object = {}): Promise<T> {
    const done = this.turn.then(() => call<T>("runs", method, { ...request, path: this.path }));
    this.turn = done.then(
      () => this.refresh(),
      () => {},
    );
    return done;
  }

  /** With a seed, a scenario starts again. */
  async open(seed?: number): Promise<void> {
    const all = useFolder.getState().entries.filter((it) => it.kind === "scenario");
    const scenarios = all.map((it) => it.path);
    await this.send("open", { unsaved: unsavedTexts(), scenarios, seed });
    this.isOpen = true;
  }

  /** Tells of edits, which take effect at once. */
  async takeUpEdits(): Promise<void> {
    if (this.isOpen) await this.send("edit", { unsaved: unsavedTexts() }).catch(() => {});
  }

  /** Resolves when a frame has been shown that was asked for after now. */
  caughtUp(): Promise<void> {
    this.refresh();
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  ask(selected: string | null, scope: Scope): void {
    this.query = { selected, scope };
    this.revision = undefined;
    this.refresh();
  }

  async poll(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      this.isWanted = false;
      const waiting = this.waiting.splice(0);
      try {
        if (!this.isOpen) await this.open().then(() => this.takeUpEdits());
        await this.fetchFrame();
      } catch (error) {
        // A server that has closed the run says so with a conflict.
        if (error instanceof Refusal && error.status === 409) {
          this.isOpen = false;
          this.change({ frame: undefined });
        }
        this.revision = undefined;
        this.change({ problem: messageOf(error) });
      }
      for (const resolve of waiting) resolve();
      if (this.isWanted) continue;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        const { frame, problem } = this.picture;
        setTimeout(
          resolve,
          problem ? AFTER_A_PROBLEM : frame?.isPlaying ? WHILE_PLAYING : WHILE_PAUSED,
        );
      });
    }
  }

  private refresh(): void {
    this.isWanted = true;
    this.wake();
  }

  private async fetchFrame(): Promise<void> {
    const { path, query, revision, behavior } = this;
    const request = { path, ...query, revision, textKey: behavior?.key };
    const frame = await call<Frame | null>("runs", "frame", request);
    if (!frame) return;
    const running = frame.subject?.behavior;
    if (running) this.behavior = Object.assign(running, { text: running.text ?? behavior?.text });
    // An exercise can bring sides of its own.
    const sceneKey = `${frame.generation} ${new Set(frame.figures.map((it) => it.side)).size}`;
    let { scene } = this.picture;
    if (sceneKey !== this.sceneKey) {
      scene = (await call<Scene | null>("runs", "scene", { path })) ?? emptyScene;
      this.sceneKey = sceneKey;
    }
    if (query === this.query) this.revision = frame.revision;
    this.change({ frame, scene, problem: undefined });
  }

  private change(news: Partial<Picture>): void {
    this.picture = { ...this.picture, ...news };
    this.show(this.picture);
  }
}
