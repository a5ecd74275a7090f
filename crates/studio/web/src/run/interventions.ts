import { Gamepad2, ListChecks, Trash2, Undo2 } from "lucide-react";
import type { MenuItem } from "../ui/menu";
import type { Ask } from "./dialogs/Dialogs";
import { command, type Run } from "./useRun";

/** What an instructor can do with an entity. */
export function interventions(run: Run, entity: string, ask: Ask): MenuItem[] {
  const act = (act: string) => (): void => command(run, "act", { act, entity });
  return [
    run.frame.standing.driven.includes(entity)
      ? { label: "Hand back", icon: Undo2, run: act("handBack") }
      : { label: "Take control", icon: Gamepad2, run: act("take") },
    { label: "Give orders…", icon: ListChecks, run: () => ask({ dialog: "give", entity }) },
    { label: "Remove", icon: Trash2, run: act("remove") },
  ];
}
