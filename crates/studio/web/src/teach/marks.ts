/** How a recording is read, trimmed and labeled. It is kept beside it, and never changes it. */

import { useEffect, useRef, useState } from "react";
import { call, Refusal } from "../api";
import { marksOf } from "../shell/companions";
import { notify, notifyError } from "../shell/notices";
import type { Span } from "./tracks";

export interface Stretch {
  from: number;
  to: number;
  label: string;
  leave_out?: boolean;
}

export interface Reading {
  columns?: Record<string, string>;
  units?: Record<string, string>;
  header?: string[];
  delimiter?: string;
  decimal?: string;
  date_order?: string;
  frame_rate?: number;
  repeated?: string;
}

export interface Marks {
  marks: 1;
  from?: number;
  to?: number;
  stretches: Stretch[];
  read: Reading;
}

const NONE: Marks = { marks: 1, stretches: [], read: {} };
const SAVE_DELAY_MS = 300;

export async function loadMarks(recording: string): Promise<{ marks: Marks; version?: string }> {
  try {
    const file = await call<{ text: string; version: string }>("files", "read", {
      path: marksOf(recording),
    });
    const marks: Marks = { ...NONE, ...JSON.parse(file.text.replace(/^\ufeff/, "")) };
    if (marks.marks !== 1 || !Array.isArray(marks.stretches)) throw new SyntaxError();
    return { marks, version: file.version };
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return { marks: NONE };
    if (!(error instanceof SyntaxError)) throw error;
    throw new Error(
      `${marksOf(recording)} is damaged, or from a later release; mend or delete it.`,
    );
  }
}

/** Changes are saved as they are made. Marks that cannot be read are never written over. */
export function useMarks(recording: string): [Marks | undefined, (change: Partial<Marks>) => void] {
  const [marks, setMarks] = useState<Marks>();
  const disk = useRef({
    version: undefined as string | undefined,
    timer: 0,
    turn: Promise.resolve(),
  });
  useEffect(() => {
    loadMarks(recording).then(
      (found) => {
        disk.current.version = found.version;
        setMarks(found.marks);
      },
      (error) => {
        notifyError(error);
        setMarks(NONE);
      },
    );
  }, [recording]);

  function change(part: Partial<Marks>): void {
    const [next, file] = [{ ...NONE, ...marks, ...part }, disk.current];
    setMarks(next);
    const write = async (): Promise<void> => {
      const text = `${JSON.stringify(next, null, 2)}\n`;
      file.version = await call("files", "write", {
        path: marksOf(recording),
        text,
        version: file.version,
      });
    };
    const yieldToDisk = async (error: unknown): Promise<void> => {
      if (!(error instanceof Refusal && error.status === 409)) throw error;
      const found = await loadMarks(recording);
      file.version = found.version;
      clearTimeout(file.timer);
      setMarks(found.marks);
      notify(
        `${marksOf(recording)} was changed on disk, and is shown as it is there. Make your change again.`,
        "error",
      );
    };
    clearTimeout(file.timer);
    file.timer = setTimeout(() => {
      file.turn = file.turn.then(write).catch(yieldToDisk).catch(notifyError);
    }, SAVE_DELAY_MS);
  }
  return [marks, change];
}

/** What is left after trimming and leaving out; with a label, only of the stretches that have it. */
export function keptSpans(marks: Marks, label?: string): Span[] {
  const [first, last] = [marks.from ?? -Infinity, marks.to ?? Infinity];
  const inside = marks.stretches
    .flatMap(({ from, to }) => [from, to])
    .filter((it) => it > first && it < last);
  const cuts = [...new Set([first, ...inside, last])].sort((a, b) => a - b);
  const kept: Span[] = [];
  for (const [index, from] of cuts.slice(0, -1).entries()) {
    const to = cuts[index + 1] ?? last;
    const stretch = marks.stretches.findLast((it) => it.from <= from && to <= it.to);
    if (stretch?.leave_out || (label && stretch?.label !== label)) continue;
    const before = kept.at(-1);
    if (before?.[1] === from) before[1] = to;
    else kept.push([from, to]);
  }
  return kept;
}
