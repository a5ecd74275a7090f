/** The folder's files, as a scenario names them: from its own folder. */

import { call } from "../api";
import { createFile, type Entry, parentOf, useFolder } from "../shell/folder";

export const STANDARD_BEHAVIORS = "standard.drill";

function partsOf(path: string): string[] {
  return path.split("/").filter((part) => part !== "" && part !== ".");
}

function nameFrom(scenario: string, path: string): string {
  const [from, to] = [partsOf(parentOf(scenario)), partsOf(path)];
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/");
}

export function pathFrom(scenario: string, name: string): string {
  const parts = partsOf(parentOf(scenario));
  for (const part of partsOf(name)) {
    if (part === "..") parts.pop();
    else parts.push(part);
  }
  return parts.join("/");
}

/** The nearest come first. */
export function namesFrom(scenario: string, entries: Entry[], wanted: RegExp): string[] {
  return entries
    .filter(({ path }) => wanted.test(path))
    .map(({ path }) => nameFrom(scenario, path))
    .sort((a, b) => a.split("/").length - b.split("/").length);
}

export function useFileNames(scenario: string, wanted: RegExp): string[] {
  const entries = useFolder((folder) => folder.entries);
  return namesFrom(scenario, entries, wanted);
}

/** Puts the standard behaviors beside a scenario, unless a file has their name. */
export async function addStandardBehaviors(scenario: string): Promise<void> {
  const path = pathFrom(scenario, STANDARD_BEHAVIORS);
  if (useFolder.getState().entries.some((entry) => entry.path === path)) return;
  await createFile(path, await call<string>("scenarios", "standard"));
}
