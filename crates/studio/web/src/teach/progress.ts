/** Follows a run of learning on the server. */

import { useEffect, useState } from "react";
import { call } from "../api";
import { refreshFolder } from "../shell/folder";

/** One generation's least, mean and greatest of each objective. */
export interface Epoch {
  evaluations: number;
  best: number[];
  mean: number[];
  worst: number[];
}

export interface Progress {
  running: boolean;
  stopping: boolean;
  stage: string;
  done: number;
  total: number;
  error: string | null;
  objectives: string[];
  /** Null for a generation that had other objectives. */
  points: (Epoch | null)[];
}

/** A tree of a generation, or of a result, which then has a `file`. */
export interface Member {
  text: string;
  nodes: number | null;
  error: number | null;
  dominated?: boolean;
  file?: string;
}

const POLL_MS = 400;

/** Null if this server has not learned into the folder. `started` tells one run from the next. */
export function useProgress(
  path: string,
  started: unknown,
  isShown: boolean,
): Progress | null | undefined {
  const [progress, setProgress] = useState<Progress | null>();
  useEffect(() => {
    let isWanted = isShown;
    async function follow(): Promise<void> {
      for (let known: Progress | null = null; isWanted; ) {
        const index: number = known?.points.length ?? 0;
        const news = await call<Progress | null>("learning", "status", { path, index }).catch(
          () => null,
        );
        if (news && index > 0 && String(news.objectives) !== String(known?.objectives)) {
          known = null;
          continue;
        }
        const earlier: Progress["points"] = known?.points ?? [];
        known = news && {
          ...news,
          points: news.points.length ? [...earlier, ...news.points] : earlier,
        };
        if (isWanted) setProgress(known);
        if (!known?.running) return refreshFolder();
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    }
    void follow();
    return () => {
      isWanted = false;
    };
  }, [path, started, isShown]);
  return progress;
}

/** Errors past this stand for a tree that cannot be scored. */
export const HOPELESS = 1e20;

export function figure(value: number): string {
  if (value >= HOPELESS) return "∞";
  const size = Math.abs(value);
  if (size < 1e-9) return "0";
  return size >= 1e6 || size < 1e-3
    ? value.toExponential(1).replace("+", "")
    : String(+value.toPrecision(3));
}
