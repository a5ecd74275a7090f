import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { openTab } from "../shell/tabs";
import { Button } from "../ui/controls";
import { pathFrom } from "./files";
import { inWords } from "./forms/fields";
import { nameOf, thingOf } from "./things";
import { useEditor } from "./useScenario";

/** What keeps the scenario from running, and the way to it. */
export function ProblemBar({ onShowText }: { onShowText: () => void }): ReactNode {
  const { problem, data, behaviors, file, isReadable, select } = useEditor();
  const isNew = isReadable && Object.keys(data).join() === "scenario" && data.scenario === 1;
  if (!problem || isNew) return null;
  const thing = thingOf(problem.path);
  const culprit =
    problem.isElsewhere && behaviors.find((it) => problem.message.includes(` ${it.name}:`));
  return (
    <div className="scenario-problem row" role="alert" aria-label="Problem">
      <CircleAlert aria-hidden />
      {problem.isElsewhere ? (
        <pre>{problem.message}</pre>
      ) : (
        <span>
          {thing.length > 0 && <b>{nameOf(data, thing)}: </b>}
          {inWords(problem)}
        </span>
      )}
      {culprit && (
        <Button onClick={() => openTab({ kind: "behavior", path: pathFrom(file, culprit.name) })}>
          Open {culprit.name}
        </Button>
      )}
      {!problem.isElsewhere && isReadable && <Button onClick={() => select(thing)}>Show</Button>}
      {!problem.isElsewhere && <Button onClick={onShowText}>In the text</Button>}
    </div>
  );
}
