/** Beside the map: the selected entity's behavior, its text, and the log. */

import { OctagonPause, PanelRightClose, PanelRightOpen, Pencil } from "lucide-react";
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
  stage: RefObject<HTMLElement | null>;
  /** Null while it is folded away. */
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
  const { run, stage, setPage, scope, setScope, line, onFollow, ask } = props;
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
  const page = props.page && (has[props.page] ? props.page : offered[0]?.[0]);
  const resize = (wanted: number): void => setShare(Math.min(Math.max(wanted, 0.3), 0.85));

  function drag(event: PointerEvent): void {
    const box = stage.current?.getBoundingClientRect();
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    else if (box && event.buttons === 1) resize((box.right - event.clientX) / box.width);
  }

  function nudge({ key }: KeyboardEvent): void {
    resize(share + ({ ArrowLeft: 0.05, ArrowRight: -0.05 }[key] ?? 0));
  }

  if (!page)
    return (
      <div className="run-dock folded">
        <Button
          icon={PanelRightOpen}
          label="Show the behavior and the log"
          look="quiet"
          onClick={() => setPage("diagram")}
        />
      </div>
    );
  return (
    <div className="run-dock" style={{ width: `${isWhole ? 100 : 100 * share}%` }}>
      {!isWhole && (
        <hr
          className="run-divider"
          aria-label="Width of the pane"
          aria-orientation="vertical"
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
        <span className="spacer" />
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
        {page !== "log" && behavior && hasFile && (
          <Button
            icon={Pencil}
            look="quiet"
            onClick={() => openTab({ kind: "behavior", path: behavior.file })}
          >
            Edit behavior
          </Button>
        )}
        {!isWhole && (
          <Button
            icon={PanelRightClose}
            label="Give the map more room"
            look="quiet"
            onClick={() => setPage(null)}
          />
        )}
      </div>
      {page === "log" && <LogTable run={run} />}
      {page === "text" && behavior && <Text key={behavior.file} path={behavior.file} />}
      {page === "diagram" && !behavior && (
        <Empty title={subject ? `${subject.name} has no behavior` : "No entity is selected"}>
          Select one that has a behavior, to see it at work.
        </Empty>
      )}
      {page === "diagram" && behavior && (
        <>
          <Diagram run={run} behavior={behavior} line={line} />
          <div className="toolbar run-stopping">
            {line ? (
              <Button look="quiet" onClick={onFollow}>
                Show where it is
              </Button>
            ) : (
              <span className="hint">Click a node to stop there.</span>
            )}
            <span className="spacer" />
            <Button icon={OctagonPause} look="quiet" onClick={() => ask({ dialog: "condition" })}>
              Stop when…
            </Button>
          </div>
        </>
      )}
      {page === "diagram" && standing.breakpoints.length > 0 && <Breakpoints run={run} />}
    </div>
  );
}

function Text({ path }: { path: string }): ReactNode {
  const file = useDocument(path);
  if (!file) return null;
  function onKeyDown(event: KeyboardEvent): void {
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) file?.redo();
    else file?.undo();
  }
  return (
    <section className="view" aria-label="Text" onKeyDown={onKeyDown}>
      <TextEditor
        label={`Text of ${path}`}
        text={file.text}
        onChange={(text) => file.edit(text, "typing")}
      />
      <p className="toolbar run-stopping hint">Edits take effect at once.</p>
    </section>
  );
}
