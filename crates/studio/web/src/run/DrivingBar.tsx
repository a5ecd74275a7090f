/** The controls of an entity that is driven, and of the recording that is made of it. */

import { Check, Crosshair, Eye, Footprints, RotateCcw, Undo2, Users, X } from "lucide-react";
import type { ReactNode } from "react";
import { notifyError } from "../shell/notices";
import { Button } from "../ui/controls";
import type { Ask } from "./dialogs/Dialogs";
import { type Driver, STANCES } from "./useDriver";
import { command, type Run } from "./useRun";

const TOOLS = [
  { tool: "move", name: "Move", icon: Footprints },
  { tool: "aim", name: "Aim", icon: Eye },
  { tool: "fire", name: "Fire", icon: Crosshair },
] as const;
const PACES = { Slow: 0.5, "Usual pace": 1, Brisk: 1.5, Fast: 2.5 };
const STANCE_NAMES = { standing: "Stand", kneeling: "Kneel", prone: "Lie" };

export function DrivingBar({
  run,
  driver,
  ask,
}: {
  run: Run;
  driver: Driver;
  ask: Ask;
}): ReactNode {
  const { standing, subject, figures, isPlaying } = run.frame;
  const { entity, change } = driver;
  const isArmed = !!subject?.circumstances?.rounds;
  const stance = figures.find((it) => it.name === entity)?.stance;
  const replayed = standing.takes.slice(0, -1);
  const stopAnd = (dialog: "member" | "keep") => (): void => {
    command(run, "control", { playing: false });
    ask({ dialog });
  };
  return (
    <section className="run-driving" aria-label="Driving">
      {standing.takes.length > 0 && (
        <div className="row">
          <strong className={isPlaying ? "run-recording on" : "run-recording"}>
            {standing.reached === 0 && !isPlaying ? "Move to start recording" : "Recording"}{" "}
            {entity}
            {replayed.length > 0 && ` beside the replay of ${replayed.join(", ")}`}
          </strong>
          <Button icon={RotateCcw} look="quiet" onClick={() => command(run, "record", { entity })}>
            Start over
          </Button>
          <Button icon={Users} look="quiet" disabled={!standing.time} onClick={stopAnd("member")}>
            Next member
          </Button>
          <Button
            icon={X}
            look="quiet"
            onClick={() => run.connection.open(standing.seed ?? 1).catch(notifyError)}
          >
            Discard
          </Button>
          <Button icon={Check} look="primary" disabled={!standing.time} onClick={stopAnd("keep")}>
            Finish
          </Button>
        </div>
      )}
      <div className="row">
        <span className="hint">A press on the map:</span>
        <span className="run-switch">
          {TOOLS.filter(({ tool }) => isArmed || tool !== "fire").map(({ tool, name, icon }) => (
            <Button
              key={tool}
              icon={icon}
              pressed={driver.tool === tool}
              onClick={() => change({ tool })}
            >
              {name}
            </Button>
          ))}
        </span>
        {subject?.circumstances?.hasStances && (
          <span className="run-switch">
            {STANCES.map((it) => (
              <Button key={it} pressed={stance === it} onClick={() => change({ stance: it })}>
                {STANCE_NAMES[it]}
              </Button>
            ))}
          </span>
        )}
        <select
          aria-label="Pace"
          value={driver.pace}
          onChange={({ target }) => {
            change({ pace: Number(target.value) });
            target.blur();
          }}
        >
          {Object.entries(PACES).map(([name, pace]) => (
            <option key={name} value={pace}>
              {name}
            </option>
          ))}
        </select>
        <span className="spacer" />
        {standing.takes.length === 0 && (
          <Button
            icon={Undo2}
            look="primary"
            onClick={() => command(run, "act", { act: "handBack", entity })}
          >
            Hand back
          </Button>
        )}
      </div>
      <p className="hint">
        <kbd>W A S D</kbd> or arrows move · <kbd>Shift</kbd> runs · <kbd>1 2 3</kbd> stance ·{" "}
        <kbd>F</kbd> aims
        {isArmed && (
          <>
            {" "}
            and <kbd>Space</kbd> fires
          </>
        )}{" "}
        at the pointer · <kbd>Esc</kbd> stops
      </p>
    </section>
  );
}
