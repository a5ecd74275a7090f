/** All about the selected entity. The panels get plain data, and do not know its source. */

import { LocateFixed } from "lucide-react";
import { memo, type ReactNode, useEffect, useState } from "react";
import { Button, Panel } from "../../ui/controls";
import type { Ask } from "../dialogs/Dialogs";
import { interventions } from "../interventions";
import { type Choices, type Circumstances, canAct, type Line, type RunFigure } from "../model";
import type { Run } from "../useRun";
import { Lines, Reasons, Scores } from "./Decisions";
import { Perception } from "./Perception";
import { Variables } from "./Variables";

const MOVERS = {
  behavior: "",
  driver: "It is under manual control.",
  route: "It follows a fixed route.",
  replay: "It is replayed from a recording.",
  remote: "Another simulator moves it.",
  nothing: "It has no behavior.",
};

interface Props {
  run: Run;
  ask: Ask;
  follows: boolean;
  setFollows: (follows: boolean) => void;
  onReveal: (line: Line) => void;
}

export function Inspector({ run, ask, follows, setFollows, onReveal }: Props): ReactNode {
  const { frame, selected, select, connection } = run;
  const { standing, figures, generation } = frame;
  const subject = frame.subject?.name === selected ? frame.subject : null;
  const { inspection, circumstances, behavior } = subject ?? {};
  const figure = figures.find((it) => it.name === selected);
  const [things, setThings] = useState<Choices["things"]>({});
  const isLive = canAct(standing);
  useEffect(() => {
    if (isLive)
      connection.send<Choices>("choices").then(
        (it) => setThings(it.things),
        () => {},
      );
  }, [connection, isLive, generation, figures.length]);

  const isOurs = !!circumstances && !["replay", "remote"].includes(circumstances.movedBy);
  const takesOrders = isLive && isOurs && !!figure && figure.damage !== 1 && !standing.takes.length;
  const isDriven = circumstances?.movedBy === "driver";
  const set = (name: string, value: string): Promise<unknown> =>
    connection
      .send("act", { act: "set", entity: selected, name, value })
      .then(() => connection.caughtUp());
  const reveal = behavior ? onReveal : undefined;
  return (
    <aside className="sidebar run-inspector" aria-label="Selected entity">
      <div className="panel">
        <div className="row">
          <select
            aria-label="Entity"
            disabled={standing.takes.length > 0}
            value={selected ?? ""}
            onChange={(event) => select(event.target.value || null)}
          >
            <option value="">Choose an entity…</option>
            {selected !== null && !figure && <option value={selected}>{selected}</option>}
            <Names joined={figures.map((it) => it.name).join("\n")} />
          </select>
          {figure && !standing.lacksPlaces && (
            <Button
              icon={LocateFixed}
              label="Keep it in view"
              pressed={follows}
              onClick={() => setFollows(!follows)}
            />
          )}
        </div>
        {selected === null && <p className="hint">Click an entity to see what it does, and why.</p>}
        {selected !== null && !figure && (
          <p className="hint">It is not in the world at this moment.</p>
        )}
        {figure && <Facts figure={figure} circumstances={circumstances} />}
        {takesOrders && (
          <div className="row">
            {interventions(run, figure.name, ask).map(({ label, icon, run: act }, index) => (
              <Button key={label} icon={icon} label={index < 2 ? undefined : label} onClick={act}>
                {index < 2 ? label : undefined}
              </Button>
            ))}
          </div>
        )}
      </div>
      {inspection && !standing.takes.length && (
        <>
          <Panel
            title={figure?.damage === 1 ? "Was doing" : isDriven ? "Will go on with" : "Doing"}
          >
            <Lines lines={inspection.stack} onReveal={reveal} />
            {inspection.stack.length === 0 && (
              <p className="hint">
                {standing.time > standing.start
                  ? "Nothing until its next decision."
                  : "Press Play or Step to start."}
              </p>
            )}
          </Panel>
          {inspection.plan.length > 0 && (
            <Panel title="Plan">
              <Lines lines={inspection.plan} onReveal={reveal} />
            </Panel>
          )}
          <Scores scores={inspection.scores} onReveal={reveal} />
          <Variables
            key={selected}
            values={inspection.values}
            things={things}
            onSet={isLive || standing.kind === "attached" ? set : undefined}
          />
        </>
      )}
      {circumstances && isOurs && <Perception circumstances={circumstances} onSelect={select} />}
      {inspection && !standing.takes.length && (
        <Reasons reasons={inspection.reasons} start={standing.start} onReveal={reveal} />
      )}
    </aside>
  );
}

/** A thousand options are not made again with each frame. */
const Names = memo(function Names({ joined }: { joined: string }): ReactNode {
  return joined
    .split("\n")
    .filter(Boolean)
    .map((name) => (
      <option key={name} value={name}>
        {name}
      </option>
    ));
});

function Facts({
  figure,
  circumstances,
}: {
  figure: RunFigure;
  circumstances?: Circumstances | null;
}): ReactNode {
  const { side, type, stance, speed, damage } = figure;
  const { unit, rounds, suppression, movedBy } = circumstances ?? {};
  const percent = (share: number): string => `${Math.round(100 * share)} %`;
  const state = [
    typeof damage === "number" && `health ${percent(1 - damage)}`,
    stance,
    typeof speed === "number" && `${speed.toFixed(1)} m/s`,
  ];
  const fight = [
    rounds && `${rounds[0]} + ${rounds[1]} rounds`,
    !!suppression && `${percent(suppression)} suppressed`,
  ];
  return (
    <div className="run-facts">
      <p>{[side, type, unit && `in ${unit}`].filter(Boolean).join(" ")}</p>
      <p className="hint">{damage === 1 ? "Destroyed" : state.filter(Boolean).join(" · ")}</p>
      {damage !== 1 && <p className="hint">{fight.filter(Boolean).join(" · ")}</p>}
      {movedBy && MOVERS[movedBy] && <p className="hint">{MOVERS[movedBy]}</p>}
    </div>
  );
}
