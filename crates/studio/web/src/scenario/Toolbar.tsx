import {
  Box,
  ChevronDown,
  CircleDashed,
  Code,
  Mountain,
  MousePointer2,
  Play,
  Route,
  Table2,
  User,
  Users,
} from "lucide-react";
import type { ReactNode } from "react";
import { notify } from "../shell/notices";
import { openTab } from "../shell/tabs";
import { Button } from "../ui/controls";
import { showMenuBelow } from "../ui/menu";
import { inWords } from "./forms/fields";
import { labelOf } from "./model";
import { FEATURES, thingOf } from "./things";
import { useEditor } from "./useScenario";

const TOOLS = {
  select: MousePointer2,
  entity: User,
  unit: Users,
  route: Route,
  area: CircleDashed,
};

/** Which parts of the editor are shown. */
export interface Panes {
  phases: boolean;
  text: boolean;
  is3d: boolean;
}

interface Props {
  tool: string;
  onTool: (kind: string) => void;
  panes: Panes;
  onPanes: (panes: Panes) => void;
}

export function Toolbar({ tool, onTool, panes, onPanes }: Props): ReactNode {
  const { file, change, select, isReadable } = useEditor();
  const features = [...FEATURES].map(([kind, { label }]) => ({ label, run: () => onTool(kind) }));
  const toggle = (pane: keyof Panes): { pressed: boolean; onClick: () => void } => ({
    pressed: panes[pane],
    onClick: () => onPanes({ ...panes, [pane]: !panes[pane] }),
  });

  async function run(): Promise<void> {
    // This waits for the edits that are on their way.
    const now = await change([]);
    if (!now) return;
    if (now.problem && (now.entities.length > 0 || now.data.duration !== undefined)) {
      if (!now.problem.isElsewhere) select(thingOf(now.problem.path));
      const cause = now.problem.isElsewhere ? "Another file has an error" : inWords(now.problem);
      notify(`It cannot run yet. ${cause}`, "error");
    } else if (now.entities.length === 0) notify("There is nothing to run. Place an entity first.");
    else openTab({ kind: "run", path: file });
  }

  return (
    <div className="toolbar" role="toolbar" aria-label="Scenario tools">
      {Object.entries(TOOLS).map(([kind, icon]) => (
        <Button
          key={kind}
          icon={icon}
          look="quiet"
          pressed={tool === kind}
          disabled={!isReadable}
          onClick={() => onTool(kind)}
        >
          {labelOf(kind)}
        </Button>
      ))}
      <Button
        icon={Mountain}
        look="quiet"
        pressed={FEATURES.has(tool)}
        disabled={!isReadable}
        onClick={(event) => showMenuBelow(event.currentTarget, features)}
      >
        Terrain
        <ChevronDown aria-hidden />
      </Button>
      <span className="spacer" />
      <Button icon={Table2} look="quiet" {...toggle("phases")}>
        Phases
      </Button>
      <Button icon={Box} look="quiet" {...toggle("is3d")}>
        3D
      </Button>
      <Button icon={Code} look="quiet" {...toggle("text")}>
        Text
      </Button>
      <Button icon={Play} look="primary" onClick={run}>
        Run
      </Button>
    </div>
  );
}
