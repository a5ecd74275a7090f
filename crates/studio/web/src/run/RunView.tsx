/** A run and its debugger: of a scenario, a result folder, an exercise, or a host's simulator. */

import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Point } from "../map/types";
import { notifyError } from "../shell/notices";
import { updateTab, type ViewProps } from "../shell/tabs";
import { Empty, Problem } from "../ui/controls";
import { AttachForm } from "./AttachForm";
import { Banners } from "./Banners";
import { Dock, type DockPage } from "./Dock";
import { DrivingBar } from "./DrivingBar";
import { type Asking, Dialogs } from "./dialogs/Dialogs";
import { Ground } from "./Ground";
import type { Line, Scope, Standing } from "./model";
import { Inspector } from "./panels/Inspector";
import "./run.css";
import { TimeBar } from "./TimeBar";
import { Toolbar } from "./Toolbar";
import { useDriver } from "./useDriver";
import { type Run, useConnection } from "./useRun";

/** The path of the tab for a simulator that is attached to. */
const HOST = "";

function lostByClosing({ kind, takes, reached }: Standing): string | undefined {
  if (kind === "joined") return "You will leave the exercise, and its run will not be saved.";
  if (takes.length > 1 || (takes.length === 1 && reached > 0))
    return "What you have driven will be lost. To keep it, press Finish first.";
  return undefined;
}

/** A tab with `drive: NAME` starts a recording in which that entity is driven. */
export default function RunView({ tab, active }: ViewProps): ReactNode {
  const [connection, { frame, scene, problem }] = useConnection(tab.path, active);
  const [selected, select] = useState<string | null>();
  const [page, setPage] = useState<DockPage | null>("diagram");
  const [scope, setScope] = useState<Scope>("key");
  const first = frame?.figures[0]?.name;
  if (selected === undefined && first !== undefined) select(first);

  const driver = frame?.standing.takes.at(-1);
  useEffect(() => {
    if (driver !== undefined && selected !== driver) select(driver);
  }, [driver, selected]);

  const stopped = frame?.standing.stop?.entity;
  useEffect(() => {
    if (stopped === undefined) return;
    select(stopped);
    setPage("diagram");
  }, [stopped]);

  // Tracks alone have no behavior to show, so the log stands in its place.
  const showsLog = page === "log" || (page !== null && frame?.standing.kind === "recorded");
  useEffect(
    () => connection.ask(selected ?? null, showsLog ? scope : "nothing"),
    [connection, selected, showsLog, scope],
  );

  const isOpen = frame !== undefined;
  useEffect(() => {
    if (!isOpen || typeof tab.drive !== "string") return;
    connection.send("record", { entity: tab.drive }).catch(notifyError);
    updateTab({ ...tab, drive: undefined });
  }, [connection, isOpen, tab]);

  const atStake = frame ? lostByClosing(frame.standing) : tab.atStake;
  useEffect(() => updateTab({ kind: "run", path: tab.path, atStake }), [tab.path, atStake]);

  if (!frame && tab.path === HOST) return <AttachForm connection={connection} />;
  if (!frame)
    return problem ? (
      <Empty title="This cannot run yet">
        <Problem>{problem}</Problem>
        It starts as soon as that is put right.
      </Empty>
    ) : (
      <Empty title="Starting…" />
    );
  const run = { frame, scene, connection, selected: selected ?? null, select };
  return <Running {...{ run, active, problem, page, setPage, scope, setScope }} />;
}

interface Props {
  run: Run;
  active: boolean;
  problem?: string;
  page: DockPage | null;
  setPage: (page: DockPage | null) => void;
  scope: Scope;
  setScope: (scope: Scope) => void;
}

function Running({ run, active, problem, ...dock }: Props): ReactNode {
  const { standing } = run.frame;
  const [is3d, set3d] = useState(false);
  const [follows, setFollows] = useState(false);
  const [isPlacing, setPlacing] = useState(false);
  const [asking, ask] = useState<Asking>();
  const [saved, setSaved] = useState<string>();
  const [shown, setShown] = useState<{ entity: string | null; line: Line }>();
  const stage = useRef<HTMLDivElement>(null);
  const driver = useDriver(run, active);

  // Nothing is lost by starting again, before anything has happened.
  const isFresh = standing.kind === "live" && standing.reached === 0 && !standing.takes.length;
  const restartsWith = standing.isStale && isFresh && active ? standing.seed : null;
  useEffect(() => {
    if (restartsWith !== null) run.connection.open(restartsWith).catch(() => {});
  }, [run.connection, restartsWith]);

  function place(position: Point): void {
    setPlacing(false);
    ask({ dialog: "add", position });
  }

  function reveal(line: Line): void {
    setShown({ entity: run.selected, line });
    dock.setPage("diagram");
  }

  const line = shown?.entity === run.selected ? shown.line : undefined;
  return (
    <div className="view run">
      <Toolbar {...{ run, active, ask, is3d, set3d, isPlacing, setPlacing }} isDriving={!!driver} />
      <TimeBar run={run} />
      <Banners run={run} problem={problem} saved={saved} onDismiss={() => setSaved(undefined)} />
      <div className="view-body">
        <div className="view">
          {driver && <DrivingBar run={run} driver={driver} ask={ask} />}
          <div className="view-body" ref={stage}>
            {!standing.lacksPlaces && (
              <Ground
                {...{ run, is3d, follows, driver, ask }}
                onPlace={isPlacing ? place : undefined}
              />
            )}
            {standing.takes.length === 0 && (
              <Dock {...dock} {...{ run, stage, line, ask }} onFollow={() => setShown(undefined)} />
            )}
          </div>
        </div>
        <Inspector {...{ run, ask, follows, setFollows }} onReveal={reveal} />
      </div>
      {asking && <Dialogs {...{ run, asking, ask }} onSaved={setSaved} />}
    </div>
  );
}
