/** A run as its view's parts get it. */

import { useEffect, useMemo, useState } from "react";
import { emptyScene, type Scene } from "../map/types";
import { useDocuments } from "../shell/documents";
import { useFolder } from "../shell/folder";
import { notifyError } from "../shell/notices";
import { Connection, type Picture } from "./connection";
import type { Frame } from "./model";

/** Milliseconds without a keystroke after which an edit is tried. */
const EDIT_PAUSE = 150;

export interface Run {
  frame: Frame;
  scene: Scene;
  connection: Connection;
  selected: string | null;
  select: (name: string | null) => void;
}

/** Sends a command, and tells the user if it is refused. */
export function command({ connection }: Run, method: string, request: object = {}): void {
  connection.send(method, request).catch(notifyError);
}

/** The run goes on while its tab is behind another, and ends when that is closed. */
export function useConnection(path: string, active: boolean): [Connection, Picture] {
  const [picture, setPicture] = useState<Picture>({ scene: emptyScene });
  const connection = useMemo(() => new Connection(path, setPicture), [path]);

  useEffect(() => {
    const polling = new AbortController();
    if (active) void connection.poll(polling.signal);
    return () => polling.abort();
  }, [connection, active]);

  useEffect(() => {
    let timer = 0;
    const soon = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(() => void connection.takeUpEdits(), EDIT_PAUSE);
    };
    const subscriptions = [useDocuments.subscribe(soon), useFolder.subscribe(soon)];
    return () => {
      clearTimeout(timer);
      for (const unsubscribe of subscriptions) unsubscribe();
      connection.send("close").catch(() => {});
    };
  }, [connection]);

  return [connection, picture];
}

/** Whether a key is meant for a field or a dialog, and not for the run. */
export function isTyped({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const fields =
    "input:not([type=range]), select, textarea, [contenteditable], dialog, [role=menu]";
  return ctrlKey || metaKey || altKey || (target instanceof Element && !!target.closest(fields));
}
