import { CircleAlert, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { openTab } from "../shell/tabs";
import { Button } from "../ui/controls";
import { pathFrom } from "./files";
import { inWords } from "./forms/fields";
import { type Entity, tablesAt, textAt } from "./model";
import { nameOf, thingOf } from "./things";
import { useEditor } from "./useScenario";

/** What keeps the scenario from running, and the way to it. It is always there, so nothing jumps. */
export function ProblemBar({ onShowText }: { onShowText: () => void }): ReactNode {
  const { problem, data, entities, behaviors, file, isReadable, select } = useEditor();
  const guided = new Set(
    tablesAt(data, ["entity"]).flatMap((it) =>
      (it.route ?? it.replay) === undefined ? [] : [it.name],
    ),
  );
  const isMoved = ({ behavior, listing, leads }: Entity): boolean =>
    behavior !== null || guided.has(listing) || textAt(data, ["unit", leads ?? "", "route"]) !== "";
  const isNew = isReadable && Object.keys(data).join() === "scenario" && data.scenario === 1;
  if (!problem || isNew) {
    const idle = entities.filter((it) => !isMoved(it)).length;
    return (
      <div className="scenario-status row">
        {entities.length === 0 ? (
          "Nothing to run yet."
        ) : (
          <>
            <CircleCheck aria-hidden />
            Ready to run: {entities.length} {entities.length === 1 ? "entity" : "entities"}
            {idle > 0 && `, ${idle} without a behavior or route`}.
          </>
        )}
      </div>
    );
  }
  const thing = thingOf(problem.path);
  const culprit =
    problem.isElsewhere && behaviors.find((it) => problem.message.includes(` ${it.name}:`));
  return (
    <div className="scenario-status scenario-problem row" role="alert" aria-label="Problem">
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
