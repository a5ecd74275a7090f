/** The selected entity's behavior as it runs, with its active nodes and its breakpoints. */

import { memo, type ReactNode, useCallback, useMemo, useRef } from "react";
import { BehaviorGraph, type Mark } from "../behavior/BehaviorGraph";
import type { Line, Running } from "./model";
import { command, type Run } from "./useRun";

const Graph = memo(BehaviorGraph);

export function Diagram({
  run,
  behavior,
  line,
}: {
  run: Run;
  behavior: Running;
  line?: Line;
}): ReactNode {
  const { standing, subject } = run.frame;
  const { file, text, entry } = behavior;
  const own = standing.breakpoints.filter(
    (it) => it.file === file && !it.problem && (it.entity ?? subject?.name) === subject?.name,
  );
  const { stop } = standing;
  const stopped = own.find(
    (it) => it.id === stop?.breakpoint && stop?.entity === subject?.name,
  )?.start;

  // Most frames change no mark, and the diagram is then left alone.
  const listed = JSON.stringify([
    ...(subject?.inspection?.active ?? []).map((start) => [start, "active"]),
    ...own.filter((it) => it.isEnabled && it.start !== null).map((it) => [it.start, "breakpoint"]),
    ...(typeof stopped === "number" ? [[stopped, "stopped"]] : []),
  ]);
  const marks = useMemo((): [number, Mark][] => JSON.parse(listed), [listed]);

  const toggle = useRef((_: number): void => {});
  toggle.current = (start) => {
    const old = own.find((it) => it.start === start);
    const set = { file, start, entity: null, condition: "", isEnabled: true };
    command(run, "breakpoint", old ? { remove: old.id } : { set });
  };
  const onNodeClick = useCallback((start: number) => toggle.current(start), []);

  // Calls come and go with each tick. States and tasks last long enough to be looked at.
  const lasting = subject?.inspection?.stack.findLast(
    (it) => !["call", "action"].includes(it.kind) && it.note === "",
  );
  const definition = stopped ?? line?.start ?? lasting?.definition ?? entry;
  return <Graph {...{ text, definition, marks, onNodeClick }} path={file} />;
}
