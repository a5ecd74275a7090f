/** What the browser remembers of this folder across a reload. */

import { useFolder } from "./folder";

const keyOf = (name: string): string => `${useFolder.getState().root}\n${name}`;

export function recall<T>(name: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)) ?? "");
  } catch {
    return undefined;
  }
}

/** Says whether there was room. `undefined` forgets. */
export function remember(name: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(keyOf(name));
    else localStorage.setItem(keyOf(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The rest of each remembered name that starts with `prefix`. */
export function rememberedUnder(prefix: string): string[] {
  const start = keyOf(prefix);
  return Object.keys(localStorage).flatMap((key) =>
    key.startsWith(start) ? [key.slice(start.length)] : [],
  );
}
