/** The clock, and the slider with which the run is scrubbed. */

import { type ReactNode, useRef, useState } from "react";
import { notifyError } from "../shell/notices";
import { Button } from "../ui/controls";
import { clock, isBehind, type Standing } from "./model";
import { command, type Run } from "./useRun";

export function TimeBar({ run }: { run: Run }): ReactNode {
  const { standing, marks } = run.frame;
  const { time, start, reached, step, kind } = standing;
  const [dragged, setDragged] = useState<number>();
  const seeking = useRef<{ next?: number }>(undefined);
  const end = shownEnd(standing);
  const share = (at: number): string => `${(100 * (at - start)) / (end - start || 1)}%`;

  /** Only the latest wish is sent, once the one before it is answered. */
  async function seek(wanted: number): Promise<void> {
    setDragged(wanted);
    const isBusy = seeking.current !== undefined;
    seeking.current = { next: wanted };
    if (isBusy) return;
    while (seeking.current.next !== undefined) {
      const request = { seek: seeking.current.next, playing: false };
      seeking.current = {};
      await run.connection.send("control", request).catch(notifyError);
    }
    seeking.current = undefined;
    await run.connection.caughtUp();
    if (!seeking.current) setDragged(undefined);
  }

  const timer = (
    <output role="timer" aria-label="Time shown">
      {clock(time - start)}
    </output>
  );
  // A host keeps its own time, and cannot go back.
  if (kind === "attached") return <div className="toolbar run-time">{timer}</div>;
  return (
    <div className="toolbar run-time">
      {timer}
      <div className="run-track">
        <div className="run-rail" aria-hidden>
          <div className="run-reached" style={{ width: share(reached) }} />
          {marks.map((at) => (
            <i key={at} style={{ left: share(at) }} />
          ))}
        </div>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={clock(time - start)}
          min={start}
          max={end}
          step={step}
          value={dragged ?? time}
          onChange={(event) => void seek(Math.min(event.target.valueAsNumber, reached))}
        />
      </div>
      <span className="hint">{clock(end - start)}</span>
      <span className="run-later">
        {kind === "live" && (isBehind(standing) || standing.isReview) && !standing.outcome && (
          <Button
            title="Forgets what came after this moment, and runs on with the present behaviors"
            onClick={() => {
              command(run, "branch");
              command(run, "control", { playing: true });
            }}
          >
            Go on from here
          </Button>
        )}
        {kind === "joined" && isBehind(standing) && (
          <Button onClick={() => command(run, "control", { seek: 1e18, playing: true })}>
            Go to the present
          </Button>
        )}
        {standing.outcome && <strong title={standing.outcome}>Ended: {standing.outcome}</strong>}
      </span>
    </div>
  );
}

/** The slider grows with the run, so that its first minute is not a sliver of an hour. */
function shownEnd({ start, reached, end, isReview, kind }: Standing): number {
  if (isReview || kind === "left") return reached;
  const span = 30 * 2 ** Math.ceil(Math.log2(Math.max((reached - start) / 30, 1)));
  return Math.max(Math.min(start + span, end), reached);
}
