/** The form of the selected thing. */

import { Trash2 } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { Button } from "../ui/controls";
import { canDelete, deletion } from "./edits";
import { EntityForm, ForcesEntityForm } from "./forms/EntityForm";
import { EndsForm, EventForm } from "./forms/EventForms";
import { AssignmentForm, SideForm, UnitForm } from "./forms/GroupForms";
import { AreaForm, FeatureForm, RouteForm } from "./forms/PlaceForms";
import { SettingsForm, TerrainForm } from "./forms/ScenarioForms";
import type { Path } from "./model";
import { OnCallForm, PhaseForm } from "./phases/PhaseForms";
import { kindOf, nameOf } from "./things";
import { type Editor, useEditor } from "./useScenario";

const FORMS: Record<string, ComponentType<{ thing: Path }>> = {
  entity: EntityForm,
  forces: ForcesEntityForm,
  unit: UnitForm,
  side: SideForm,
  assign: AssignmentForm,
  route: RouteForm,
  area: AreaForm,
  terrain: TerrainForm,
  phase: PhaseForm,
  on_call: OnCallForm,
  event: EventForm,
  end: EndsForm,
};

export function deleteThing({ data, change, select }: Editor, thing: Path): void {
  if (!canDelete(data, thing)) return;
  select([]);
  void change((now) => deletion(now, thing));
}

export function Inspector(): ReactNode {
  const editor = useEditor();
  const { data, selection, isReadable } = editor;
  const Form = selection.length === 3 ? FeatureForm : (FORMS[selection[0] ?? ""] ?? SettingsForm);
  const name = nameOf(data, selection);
  return (
    <aside className="sidebar scenario-inspector" aria-label="Properties" inert={!isReadable}>
      <header className="row">
        <h2 title={name}>{name}</h2>
        {selection.length > 1 && <span className="hint">{kindOf(selection)}</span>}
        <span className="spacer" />
        {canDelete(data, selection) && (
          <Button
            icon={Trash2}
            look="quiet"
            label={selection[0] === "unit" ? "Delete with its members" : "Delete"}
            onClick={() => deleteThing(editor, selection)}
          />
        )}
      </header>
      <Form key={JSON.stringify(selection)} thing={selection} />
    </aside>
  );
}
