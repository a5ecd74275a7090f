/** Learning as it goes on, and its result. */

import { FileChartColumn, FlaskConical, Play, RotateCcw, Sparkles, Square } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { call, Refusal } from "../api";
import { useDocument } from "../shell/documents";
import { useFolder } from "../shell/folder";
import { notifyError } from "../shell/notices";
import { openTab, updateTab, type ViewProps } from "../shell/tabs";
import { Button, Empty, Problem } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAnswer } from "../ui/useAnswer";
import { FitnessPlot, LINES } from "./FitnessPlot";
import { Gallery } from "./Gallery";
import { startLearning } from "./lesson";
import { PickedTree } from "./PickedTree";
import { type Member, type Progress, useProgress } from "./progress";
import "./teach.css";

interface Result {
  trees: Member[];
  /** Whether it was stopped or cut off. */
  unfinished: boolean;
}

type Generation = Record<"old" | "offspring" | "population", Member[]>;

const GROUPS = {
  result: ["Result", "The chosen tree, and the best of each size."],
  old: ["Old population", "The parents of this generation."],
  offspring: ["Offspring", "The trees that were bred from them."],
  population: ["New population", "The parents and offspring that go on."],
  front: ["Non-dominated", "No other tree is both as small and as good."],
} as const;
type Group = keyof typeof GROUPS;

export default function LearningView({ tab, active }: ViewProps): ReactNode {
  const { path } = tab;
  const progress = useProgress(path, tab.started, active);
  const isRunning = progress?.running ?? false;
  const stamp = useFolder(
    ({ entries }) => entries.find((it) => it.path === `${path}/summary.json`)?.stamp,
  );
  const result = useAnswer<Result>(
    "learning",
    "result",
    isRunning ? undefined : { path },
    stamp,
  ).value;
  const [chosenGroup, setGroup] = useState<Group>();
  const [chosenGeneration, setGeneration] = useState<number>();
  const [picked, setPicked] = useState<string>();
  const edited = useDocument(typeof tab.edited === "string" ? tab.edited : undefined);

  const last = (progress?.points.length ?? 0) - 1;
  const index = Math.min(chosenGeneration ?? last, last);
  const generation = useAnswer<Generation | null>(
    "learning",
    "generation",
    last < 0 ? undefined : { path, index },
    tab.started,
  ).value;
  const groups = useMemo(() => {
    const front = generation?.population.filter((it) => !it.dominated);
    const trees = result?.trees.filter((it, place, all) => place === 0 || it.text !== all[0]?.text);
    return { result: trees?.length ? trees : undefined, ...generation, front };
  }, [result, generation]);
  const group =
    chosenGroup && groups[chosenGroup] ? chosenGroup : groups.result ? "result" : "population";
  const members = groups[group];
  const text = edited?.text ?? picked ?? (groups.result ?? groups.population)?.[0]?.text;

  function pick(member: Member): void {
    setPicked(member.text);
    updateTab({ ...tab, edited: undefined });
  }

  return (
    <div className="view">
      <Controls
        path={path}
        progress={progress}
        result={result}
        onStart={() => [setGroup, setGeneration, setPicked].forEach((set) => void set(undefined))}
      />
      {progress?.error && (
        <div className="teach-absent">
          <Problem>{progress.error}</Problem>
        </div>
      )}
      {members === undefined ? (
        <Empty title={isRunning ? "Studying the recordings…" : "Nothing is learned yet"}>
          {isRunning
            ? "Trees appear here as soon as there are any."
            : "Press Learn to run the experiment."}
        </Empty>
      ) : (
        <div className="view-body">
          <div className="view">
            <div className="toolbar">
              {(Object.keys(GROUPS) as Group[])
                .filter((it) => groups[it])
                .map((it) => (
                  <Button
                    key={it}
                    look="quiet"
                    pressed={it === group}
                    title={GROUPS[it][1]}
                    onClick={() => setGroup(it)}
                  >
                    {GROUPS[it][0]}
                  </Button>
                ))}
            </div>
            {members.length > 0 ? (
              <Gallery members={members} picked={text} onPick={pick} />
            ) : (
              <Empty title="No trees here">
                This generation had none, or is too far back to be kept.
              </Empty>
            )}
            {progress && last > 0 && (
              <Plots
                progress={progress}
                index={index}
                onPick={(it) => {
                  setGeneration(it < last ? it : undefined);
                  if (group === "result") setGroup("population");
                }}
              />
            )}
          </div>
          {text && <PickedTree path={path} text={text} file={edited?.path} isShown={active} />}
        </div>
      )}
    </div>
  );
}

function Controls(props: {
  path: string;
  progress?: Progress | null;
  result?: Result;
  onStart: () => void;
}): ReactNode {
  const { path, progress, result, onStart } = props;
  const entries = useFolder((folder) => folder.entries);
  const has = (name: string): boolean => entries.some((it) => it.path === name);
  const [objection, setObjection] = useState<{ message: string; resume: boolean }>();
  const start = (resume: boolean, replace = false): Promise<void> =>
    startLearning(path, { resume, replace }).then(onStart, (error) => {
      if (error instanceof Refusal && error.status === 409)
        setObjection({ message: error.message, resume });
      else notifyError(error);
    });
  const [isDone, canStart] = [
    Boolean(result?.trees.length),
    has(`${path}.toml`) && !progress?.running,
  ];
  const stage = progress?.stopping ? "stopping with the best so far" : progress?.stage;
  const state = result?.unfinished ? "Stopped. This is the best so far." : isDone ? "Finished" : "";
  return (
    <div className="toolbar">
      {progress?.running && (
        <>
          <Button
            icon={Square}
            disabled={progress.stopping}
            onClick={() => call("learning", "stop", { path }).catch(notifyError)}
          >
            Stop
          </Button>
          <progress value={progress.total ? progress.done : undefined} max={progress.total || 1} />
        </>
      )}
      {canStart && result?.unfinished && (
        <Button icon={Play} look="primary" onClick={() => start(true)}>
          Resume
        </Button>
      )}
      {canStart && (
        <Button
          icon={isDone ? RotateCcw : Sparkles}
          look={isDone ? undefined : "primary"}
          onClick={() => start(false)}
        >
          {isDone ? "Start over" : "Learn"}
        </Button>
      )}
      <output className="teach-stage" aria-label="State of learning">
        {progress?.running ? `${stage}…` : state}
      </output>
      <span className="spacer" />
      {has(`${path}.toml`) && (
        <Button
          icon={FlaskConical}
          look="quiet"
          onClick={() => openTab({ kind: "experiment", path: `${path}.toml` })}
        >
          Experiment
        </Button>
      )}
      {has(`${path}/report.html`) && (
        <Button
          icon={FileChartColumn}
          look="quiet"
          onClick={() => openTab({ kind: "report", path: `${path}/report.html` })}
        >
          Report
        </Button>
      )}
      {objection && (
        <Dialog
          title="Replace these files?"
          action="Replace"
          onSubmit={() => start(objection.resume, true)}
          onClose={() => setObjection(undefined)}
        >
          {objection.message}
        </Dialog>
      )}
    </div>
  );
}

function Plots(props: {
  progress: Progress;
  index: number;
  onPick: (generation: number) => void;
}): ReactNode {
  const { progress, index, onPick } = props;
  const { objectives, points } = progress;
  const isPositive = (objective: number): boolean =>
    points.every((it) => (it?.best[objective] ?? 0) >= 0);
  return (
    <>
      <div className="toolbar teach-transport">
        <span className="teach-clock">
          Generation {index} of {points.length - 1}
        </span>
        <input
          type="range"
          aria-label="Generation"
          max={points.length - 1}
          value={index}
          onChange={({ target }) => onPick(+target.value)}
        />
        {Object.entries(LINES).map(([name, color]) => (
          <span key={name} className="teach-key" style={{ borderColor: color }}>
            {name}
          </span>
        ))}
      </div>
      <div className="teach-plots" title="Drag to zoom in, and double-click to zoom out">
        {[...objectives.entries()].map(([objective, name]) => (
          <FitnessPlot
            key={objective}
            {...{ name, objective, points, onPick }}
            isLogarithmic={name !== "nodes" && isPositive(objective)}
          />
        ))}
      </div>
    </>
  );
}
