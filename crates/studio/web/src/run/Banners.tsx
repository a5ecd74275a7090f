/** What the user should know about the run as a whole. */

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { notifyError } from "../shell/notices";
import { openTab } from "../shell/tabs";
import { Button } from "../ui/controls";
import type { Run } from "./useRun";

interface Props {
  run: Run;
  /** With the connection. */
  problem?: string;
  /** The folder in which the run has just been saved. */
  saved?: string;
  onDismiss: () => void;
}

export function Banners({ run, problem, saved, onDismiss }: Props): ReactNode {
  const { standing } = run.frame;
  const trouble = problem ?? standing.problem;
  const restarts = standing.scenario === run.connection.path && standing.kind === "live";
  return (
    <>
      {trouble && (
        <pre className="banner run-trouble" role="alert">
          {trouble}
        </pre>
      )}
      {standing.remark && <div className="banner run-remark">{standing.remark}</div>}
      {standing.isStale && restarts && standing.takes.length === 0 && (
        <div className="banner">
          <span>The scenario has been edited since this run began.</span>
          <Button onClick={() => run.connection.open(standing.seed ?? 1).catch(notifyError)}>
            Start again with the changes
          </Button>
        </div>
      )}
      {saved && (
        <div className="banner run-remark">
          <span>The run is saved in {saved}.</span>
          <Button onClick={() => openTab({ kind: "report", path: `${saved}/report.html` })}>
            Open its report
          </Button>
          <Button onClick={() => openTab({ kind: "run", path: saved })}>Review it</Button>
          <Button icon={X} label="Dismiss" look="quiet" onClick={onDismiss} />
        </div>
      )}
    </>
  );
}
