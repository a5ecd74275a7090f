/** Files that belong to another by their names, and so go where it goes. */

import { baseName, parentOf, useFolder } from "./folder";

export const marksOf = (recording: string): string => `${recording}.marks.json`;

function eventsOf(recording: string): string {
  const stem = recording.replace(/\.\w+(\.gz)?$/i, "");
  return baseName(stem) === "tracks"
    ? `${stem.slice(0, -"tracks".length)}events.jsonl`
    : `${stem}.events.jsonl`;
}

/** Each companion that exists, with its name once `path` is called `to`. Without `to`, it is deleted. */
export function companionsOf(path: string, to?: string): { path: string; to?: string }[] {
  const kinds = new Map(useFolder.getState().entries.map((it) => [it.path, it.kind]));
  const kind = kinds.get(path);
  const names: ((path: string) => string)[] = [];
  if (kind === "recording") names.push(marksOf);
  if (kind === "recording" && /\.csv(\.gz)?$/i.test(path)) names.push(eventsOf);
  // An experiment's paths start from its folder, so it is never moved to another unasked.
  if (to !== undefined && parentOf(to) === parentOf(path)) {
    if (kind === "learning" && kinds.get(`${path}.toml`) === "experiment")
      names.push((it) => `${it}.toml`);
    const resultOf = (it: string): string => it.replace(/\.toml$/, "");
    if (kind === "experiment" && to.endsWith(".toml") && kinds.get(resultOf(path)) === "learning")
      names.push(resultOf);
  }
  return names
    .map((name) => ({ path: name(path), to: to && name(to) }))
    .filter((it) => kinds.has(it.path) && it.path !== it.to);
}
