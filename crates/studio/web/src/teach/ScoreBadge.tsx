import { Gauge } from "lucide-react";
import type { ReactNode } from "react";
import { useDocument } from "../shell/documents";
import { useFolder } from "../shell/folder";
import { openTab, type Tab } from "../shell/tabs";
import { Button } from "../ui/controls";
import { useAnswer } from "../ui/useAnswer";

export interface Score {
  /** Names and amounts, the chief one first. */
  figures: [string, string][];
  verdict: string | null;
}

/** For a behavior in a result folder: its score on that folder's experiment, after each edit. */
export function ScoreBadge({ tab }: { tab: Tab }): ReactNode {
  const path = useFolder(({ entries }) =>
    entries
      .find((it) => it.kind === "experiment" && tab.path.startsWith(`${it.path.slice(0, -5)}/`))
      ?.path.slice(0, -5),
  );
  const text = useDocument(tab.path)?.text;
  const { value, problem, isPending } = useAnswer<Score>(
    "learning",
    "score",
    path && { path, text },
  );
  if (!path) return null;
  return (
    <Button
      icon={Gauge}
      aria-busy={isPending}
      style={{ opacity: isPending ? 0.6 : 1 }}
      title={problem ?? `${value?.verdict ?? ""} Click to watch it beside the recording.`}
      onClick={() => openTab({ kind: "learning", path, edited: tab.path })}
    >
      {value?.figures[0]?.join(" ") ?? (problem ? "No score" : "Scoring…")}
    </Button>
  );
}
