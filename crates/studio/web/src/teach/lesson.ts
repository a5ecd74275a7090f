/** From the choices beside a recording to an experiment's file, and its learning. */

import { call } from "../api";
import { baseName, createFile, freeStem } from "../shell/folder";
import { openTab } from "../shell/tabs";
import { keptSpans, loadMarks, type Marks } from "./marks";
import type { Subjects } from "./SubjectChoice";

export interface Choices {
  subjects?: Subjects;
  isByHand?: boolean;
  /** The entities that the user drove to make the recording. */
  driven?: string[];
  /** Only the stretches that have it are learned from. */
  label?: string;
  others?: string[];
  scenario?: string;
  method?: "induce" | "thesis";
  seed?: number;
}

/** Starts the experiment of a result folder, and shows it. */
export async function startLearning(
  path: string,
  options: { resume?: boolean; replace?: boolean } = {},
): Promise<void> {
  await call("learning", "start", { path, ...options });
  openTab({ kind: "learning", path, started: Date.now() });
}

export async function learnFrom(
  recording: string,
  marks: Marks,
  subjects: Subjects,
  choices: Choices,
): Promise<void> {
  const { label, others = [], scenario, seed = 1 } = choices;
  const partsOf = (path: string, marks: Marks): unknown[] =>
    keptSpans(marks, label).map(([from, to]) => ({ path, from, to, read: marks.read }));
  const further = await Promise.all(
    others.map(async (path) => partsOf(path, (await loadMarks(path)).marks)),
  );
  const parts = [...partsOf(recording, marks), ...further.flat()];
  if (parts.length === 0) throw new Error("All of the recording is trimmed or left out.");
  const method = (subjects.pairs && choices.method) || "induce";
  const text = await call<string>("learning", "describe", {
    ...subjects,
    method,
    seed,
    scenario,
    recording: parts,
  });
  const stem = baseName(recording).replace(/\.\w+(\.gz)?$/i, "");
  const out = freeStem(`${stem}-learned`, ["", ".toml"]);
  await createFile(`${out}.toml`, text);
  await startLearning(out);
}
