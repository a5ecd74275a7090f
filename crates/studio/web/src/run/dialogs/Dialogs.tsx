/** The questions that a run asks. The longer ones have files of their own. */

import { type ReactNode, useState } from "react";
import type { Point } from "../../map/types";
import { baseName, freePath, refreshFolder } from "../../shell/folder";
import { openTab, updateTab } from "../../shell/tabs";
import { Field } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { TextDialog } from "../../ui/TextDialog";
import type { Run } from "../useRun";
import { AddDialog } from "./AddDialog";
import { JoinDialog } from "./JoinDialog";
import { OrdersDialog } from "./OrdersDialog";

export type Asking =
  | { dialog: "add"; position: Point }
  | { dialog: "give"; entity: string }
  | { dialog: "record" | "member" | "keep" | "save" | "join" | "condition" };

export type Ask = (asking: Asking | undefined) => void;

export interface DialogProps {
  run: Run;
  onClose: () => void;
}

interface Props {
  run: Run;
  asking: Asking;
  ask: Ask;
  onSaved: (folder: string) => void;
}

export function Dialogs({ run, asking, ask, onSaved }: Props): ReactNode {
  const shared = { run, onClose: (): void => ask(undefined) };
  switch (asking.dialog) {
    case "add":
      return <AddDialog {...shared} position={asking.position} />;
    case "give":
      return <OrdersDialog {...shared} entity={asking.entity} />;
    case "join":
      return <JoinDialog {...shared} />;
    case "record":
    case "member":
      return <TakeDialog {...shared} keeps={asking.dialog === "member"} />;
    case "keep":
      return <KeepDialog {...shared} />;
    case "save":
      return <SaveDialog {...shared} onSaved={onSaved} />;
    case "condition":
      return <ConditionDialog {...shared} />;
  }
}

const stemOf = ({ frame }: Run): string =>
  baseName(frame.standing.scenario ?? "run").replace(/\.toml$/, "");

function TakeDialog({ run, keeps, onClose }: DialogProps & { keeps: boolean }): ReactNode {
  const { figures, standing } = run.frame;
  const objects = new Set(
    run.scene.types.filter((it) => it.build === "object").map((it) => it.name),
  );
  const names = figures
    .filter((it) => !objects.has(it.type ?? "") && !standing.takes.includes(it.name))
    .map((it) => it.name);
  const [entity, setEntity] = useState(names.find((it) => it === run.selected) ?? names[0] ?? "");
  const hint = keeps
    ? "The scenario starts again. Those that you have driven do the same once more, and the recording lasts as long as the shortest drive."
    : "The scenario starts again, and all others keep their behaviors. Show what this one should do, and Drillmaster can learn it.";
  return (
    <Dialog
      title={keeps ? "Drive the next member" : "Drive and record"}
      action="Start driving"
      onSubmit={() => run.connection.send("record", { entity, keeps })}
      onClose={onClose}
    >
      <Field label="Entity to drive" hint={hint}>
        <select value={entity} onChange={(event) => setEntity(event.target.value)}>
          {names.map((it) => (
            <option key={it} value={it}>
              {it}
            </option>
          ))}
        </select>
      </Field>
    </Dialog>
  );
}

function KeepDialog({ run, onClose }: DialogProps): ReactNode {
  const { takes, scenario, seed } = run.frame.standing;
  async function keep(name: string): Promise<void> {
    const out = name.endsWith(".csv") ? name : `${name}.csv`;
    await run.connection.send("keep", { out });
    // The run's tab goes behind, where it gets no frame to tell it so.
    updateTab({ kind: "run", path: run.connection.path, atStake: undefined });
    await refreshFolder();
    // Without terrain, learning on open ground is quicker and no worse.
    const hasTerrain = run.scene.features.length > 0 || run.scene.relief !== null;
    const team = takes.length > 1 ? { subjects: { team: takes }, isByHand: true } : {};
    openTab({
      kind: "recording",
      path: out,
      choices: { ...team, driven: takes, scenario: hasTerrain ? scenario : undefined },
    });
    await run.connection.open(seed ?? 1);
  }
  return (
    <TextDialog
      title="Save the recording"
      action="Save recording"
      label="Name"
      hint="It holds everybody's tracks up to the moment shown, with the events beside it."
      suggestion={freePath(`recordings/${stemOf(run)}`, ".csv")}
      onSubmit={keep}
      onClose={onClose}
    />
  );
}

function SaveDialog({ run, onSaved, onClose }: DialogProps & Pick<Props, "onSaved">): ReactNode {
  async function save(out: string): Promise<void> {
    await run.connection.send("save", { out });
    await refreshFolder();
    onSaved(out.replace(/\/+$/, ""));
  }
  return (
    <TextDialog
      title="Save this run"
      action="Save run"
      label="Folder"
      hint="It gets the tracks, the events and a report of all that has happened so far."
      suggestion={freePath(`runs/${stemOf(run)}`)}
      onSubmit={save}
      onClose={onClose}
    />
  );
}

function ConditionDialog({ run, onClose }: DialogProps): ReactNode {
  const file = run.frame.subject?.behavior?.file;
  const set = { file, entity: run.selected, start: null, isEnabled: true };
  return (
    <TextDialog
      title={`Stop when this comes true for ${run.selected}`}
      action="Add breakpoint"
      label="Condition"
      hint="Write it as in a behavior, such as health < 50 % or can_see(nearest_enemy). It can use the entity's variables."
      onSubmit={(condition) => run.connection.send("breakpoint", { set: { ...set, condition } })}
      onClose={onClose}
    />
  );
}
