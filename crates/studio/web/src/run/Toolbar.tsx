import {
  CircleDot,
  FileChartColumn,
  Pause,
  Play,
  RadioTower,
  RotateCcw,
  Save,
  StepBack,
  StepForward,
  UserPlus,
} from "lucide-react";
import { type MouseEvent, type ReactNode, useEffect } from "react";
import { useFolder } from "../shell/folder";
import { notifyError } from "../shell/notices";
import { openTab } from "../shell/tabs";
import { Button } from "../ui/controls";
import { showMenuBelow } from "../ui/menu";
import type { Ask } from "./dialogs/Dialogs";
import { canAct, isBehind } from "./model";
import { command, isTyped, type Run } from "./useRun";

const FASTEST = 1e6;
const SPEEDS = [0.25, 0.5, 1, 2, 5, 10, 30, FASTEST];

interface Props {
  run: Run;
  active: boolean;
  ask: Ask;
  isDriving: boolean;
  is3d: boolean;
  set3d: (is3d: boolean) => void;
  isPlacing: boolean;
  setPlacing: (isPlacing: boolean) => void;
}

export function Toolbar(props: Props): ReactNode {
  const { run, active, ask, isDriving, is3d, set3d, isPlacing, setPlacing } = props;
  const { isPlaying, speed, standing } = run.frame;
  const { kind, scenario, takes } = standing;
  const { path } = run.connection;
  const report = useFolder(
    (it) => it.entries.find((it) => it.path === `${path}/report.html`)?.path,
  );
  const control = (request: object): void => command(run, "control", request);
  const isOver =
    kind === "left" || (kind !== "joined" && (standing.isReview || !!standing.outcome));
  const isAtEnd = isOver && !isBehind(standing);
  // At the end, playing means from the start.
  const toggle = (): void =>
    control({ playing: !isPlaying, seek: isAtEnd ? standing.start : undefined });

  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (!active || isTyped(event)) return;
      const isOnButton = event.target instanceof HTMLButtonElement;
      if (event.key === "Escape") setPlacing(false);
      else if (event.key === "p" || (event.key === " " && !isDriving && !isOnButton)) toggle();
      else if (event.key === "." || event.key === ",")
        control({ steps: event.key === "." ? 1 : -1 });
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  function restart(event: MouseEvent): void {
    const seed = standing.seed ?? 1;
    const start = (seed: number) => (): unknown => run.connection.open(seed).catch(notifyError);
    showMenuBelow(event.currentTarget, [
      { label: "With the same luck", keys: `seed ${seed}`, run: start(seed) },
      { label: "With other luck", keys: `seed ${seed + 1}`, run: start(seed + 1) },
    ]);
  }

  const isOwn = scenario === path;
  return (
    <div className="toolbar" role="toolbar" aria-label="Run">
      <Button
        icon={isPlaying ? Pause : Play}
        look="primary"
        className="run-play"
        title="Space or P"
        onClick={toggle}
      >
        {isPlaying ? "Pause" : "Play"}
      </Button>
      <Button
        icon={StepBack}
        label="Step back"
        disabled={standing.time <= standing.start || kind === "attached"}
        onClick={() => control({ steps: -1 })}
      />
      <Button
        icon={StepForward}
        label="Step"
        disabled={isAtEnd}
        onClick={() => control({ steps: 1 })}
      />
      {kind !== "attached" && (
        <select
          aria-label="Speed"
          value={speed}
          onChange={({ target }) => {
            control({ speed: Number(target.value) });
            target.blur();
          }}
        >
          {SPEEDS.map((it) => (
            <option key={it} value={it}>
              {it === FASTEST ? "Fastest" : `${it}×`}
            </option>
          ))}
        </select>
      )}
      {isOwn && kind !== "joined" && takes.length === 0 && (
        <Button icon={RotateCcw} look="quiet" onClick={restart}>
          Start again
        </Button>
      )}
      <span className="spacer" />
      {canAct(standing) && takes.length === 0 && (
        <Button
          icon={UserPlus}
          look="quiet"
          pressed={isPlacing}
          onClick={() => setPlacing(!isPlacing)}
        >
          Add entity
        </Button>
      )}
      {isOwn && kind === "live" && takes.length === 0 && (
        <>
          <Button icon={CircleDot} look="quiet" onClick={() => ask({ dialog: "record" })}>
            Drive and record
          </Button>
          <Button icon={RadioTower} look="quiet" onClick={() => ask({ dialog: "join" })}>
            Join exercise
          </Button>
        </>
      )}
      {kind === "joined" && (
        <Button icon={RadioTower} onClick={() => command(run, "leave")}>
          Leave exercise
        </Button>
      )}
      {(kind === "live" || kind === "left") && !standing.isReview && takes.length === 0 && (
        <Button
          icon={Save}
          look="quiet"
          disabled={!standing.reached}
          onClick={() => ask({ dialog: "save" })}
        >
          Save run
        </Button>
      )}
      {report && (
        <Button
          icon={FileChartColumn}
          look="quiet"
          onClick={() => openTab({ kind: "report", path: report })}
        >
          Report
        </Button>
      )}
      {!standing.lacksPlaces && (
        <span className="run-switch">
          <Button pressed={!is3d} onClick={() => set3d(false)}>
            2D
          </Button>
          <Button pressed={is3d} onClick={() => set3d(true)}>
            3D
          </Button>
        </span>
      )}
    </div>
  );
}
