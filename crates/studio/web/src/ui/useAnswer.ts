import { useEffect, useRef, useState } from "react";
import { call, messageOf } from "../api";

export interface Answer<T> {
  /** The last one stays while the next is under way. */
  value?: T;
  problem?: string;
  isPending: boolean;
}

/**
 * Calls the server whenever the request or the `version` changes; no request, no call. Calls take
 * turns, and those that are overtaken while they wait are dropped.
 */
export function useAnswer<T>(
  service: string,
  method: string,
  request: unknown,
  version: unknown = null,
): Answer<T> {
  const key = request === undefined ? undefined : JSON.stringify([request, version]);
  const [last, setLast] = useState<{ key?: string; value?: T; problem?: string }>({});
  const turn = useRef(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    turn.current = turn.current.then(async () => {
      if (!isWanted || key === undefined) return;
      const answer = await call<T>(service, method, JSON.parse(key)[0]).then(
        (value) => ({ key, value }),
        (error) => ({ key, problem: messageOf(error) }),
      );
      setLast(answer);
    });
    return () => {
      isWanted = false;
    };
  }, [service, method, key]);
  if (key === undefined) return { isPending: false };
  return { value: last.value, problem: last.problem, isPending: last.key !== key };
}
