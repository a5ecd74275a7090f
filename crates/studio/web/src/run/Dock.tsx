/** Below the map: the selected entity's behavior, its text, and the log. */

import { ChevronDown, OctagonPause, Pencil } from "lucide-react";
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  type RefObject,
  useState,
} from "react";
import { useDocument } from "../shell/documents";
import { useFolder } from "../shell/folder";
import { openTab } from "../shell/tabs";
import { Button, Empty } from "../ui/controls";
import { TextEditor } from "../ui/TextEditor";
import { Breakpoints } from "./Breakpoints";
import { Diagram } from "./Diagram";
import type { Ask } from "./dialogs/Dialogs";
import { LogTable } from "./LogTable";
import type { Line, Scope } from "./model";
import type { Run } from "./useRun";

export type DockPage = "diagram" | "text" | "log";

const PAGES: [DockPage, string][] = [
  ["diagram", "Behavior"],
  ["text", "Text"],
  ["log", "Log"],
];

interface Props {
  run: Run;
  /** What it shares with the map. */
  column: RefObject<HTMLElement | null>;
  page: DockPage | null;
  setPage: (page: DockPage | null) => void;
  scope: Scope;
  setScope: (scope: Scope) => void;
  /** What the user has asked to see in the diagram, which otherwise follows the entity. */
  line?: Line;
  onFollow: () => void;
  ask: Ask;
}

export function Dock(props: Props): ReactNode {
  const { run, column, setPage, scope, setScope, line, onFollow, ask } = props;
  const { standing, subject } = run.frame;
  const [share, setShare] = useState(0.5);
  const behavior = subject?.behavior;
  const isWhole = standing.lacksPlaces;
  const hasFile = useFolder(({ entries }) => entries.some((it) => it.path === behavior?.file));
  const has = {
    diagram: standing.kind !== "recorded",
    text: hasFile,
    log: standing.kind !== "attached",
  };
  const offered = PAGES.filter(([it]) => has[it]);
  const page = props.page && (offered.find(([it]) => it === props.page) ?? offered[0])?.[0];
  const resize = (wanted: number): void => setShare(Math.min(Math.max(wanted, 0.15), 0.9));

  function drag(event: PointerEvent): void {
    const box = column.current?.getBoundingClientRect();
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    else if (box && event.buttons === 1) resize((box.bottom - event.clientY) / box.height);
  }

  function nudge({ key }: KeyboardEvent): void {
    resize(share + ({ ArrowUp: 0.05, ArrowDown: -0.05 }[key] ?? 0));
  }

  return (
    <div
      className="run-dock"
      style={{ height: isWhole ? "100%" : page ? `${100 * share}%` : undefined }}
    >
      {page && !isWhole && (
        <hr
          className="run-divider"
          aria-label="Height of the lower pane"
          aria-valuenow={Math.round(100 * share)}
          tabIndex={0}
          onPointerDown={drag}
          onPointerMove={drag}
          onKeyDown={nudge}
        />
      )}
      <div className="toolbar">
        {offered.map(([it, name]) => (
          <Button key={it} look="quiet" pressed={page === it} onClick={() => setPage(it)}>
            {name}
          </Button>
        ))}
        {page === "log" && (
          <select
            aria-label="Events shown"
            value={scope}
            onChange={(event) => setScope(event.target.value as Scope)}
          >
            <option value="key">Key events</option>
            <option value="selected">Of the selected entity</option>
            <option value="all">All events</option>
          </select>
        )}
        <span className="hint spacer">
          {page === "diagram" && behavior && "Click a node to stop there"}
          {page === "text" && "Edits take effect at once"}
        </span>
        {page === "diagram" && line && (
          <Button look="quiet" onClick={onFollow}>
            Show where it is
          </Button>
        )}
        {page === "diagram" && behavior && (
          <Button icon={OctagonPause} look="quiet" onClick={() => ask({ dialog: "condition" })}>
            Stop when…
          </Button>
        )}
        {page && page !== "log" && behavior && hasFile && (
          <Button
            icon={Pencil}
            look="quiet"
            onClick={() => openTab({ kind: "behavior", path: behavior.file })}
          >
            Edit behavior
          </Button>
        )}
        {page && !isWhole && (
          <Button
            icon={ChevronDown}
            label="Hide the lower pane"
            look="quiet"
            onClick={() => setPage(null)}
          />
        )}
      </div>
      {page && (
        <div className="view-body">
          {page === "log" && <LogTable run={run} />}
          {page === "text" && behavior && <Text path={behavior.file} />}
          {page === "diagram" &&
            (behavior ? (
              <Diagram run={run} behavior={behavior} line={line} />
            ) : (
              <Empty title={subject ? `${subject.name} has no behavior` : "No entity is selected"}>
                Select one that has a behavior, to see it at work.
              </Empty>
            ))}
          {page === "diagram" && standing.breakpoints.length > 0 && <Breakpoints run={run} />}
        </div>
      )}
    </div>
  );
}

function Text({ path }: { path: string }): ReactNode {
  const file = useDocument(path);
  return (
    file && (
      <TextEditor
        key={path}
        label={`Text of ${path}`}
        text={file.text}
        onChange={(text) => file.edit(text, "typing")}
      />
    )
  );
}
