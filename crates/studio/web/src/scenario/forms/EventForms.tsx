/** The forms of events, ends and measures. */

import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Panel } from "../../ui/controls";
import { remove, removeKeys, set } from "../edits";
import { type Description, type Edit, keysAt, type Path, tableAt } from "../model";
import { freeName } from "../things";
import { useEditor } from "../useScenario";
import { ConditionDialog, ConditionField } from "./ConditionField";
import { ChoiceField, NameField, TextField } from "./fields";
import { Pair, TextInput } from "./inputs";
import { namesOf } from "./ParameterField";

export function EventForm({ thing }: { thing: Path }): ReactNode {
  const editor = useEditor();
  const own = tableAt(editor.data, thing);
  const at = (key: string): Path => [...thing, key];
  const groups = namesOf(editor, "group") ?? [];
  const hazards = editor.scene.features
    .filter((it) => it.name && (it.kind === "bridge" || it.kind === "minefield"))
    .map((it) => it.name);
  /** An effect brings the key that it needs, and takes its keys along when it goes. */
  const needing =
    (key: string, value: string | undefined, other: string) =>
    (text: string, now: Description): Edit[] => {
      if (text === "") return removeKeys(now.data, thing, [key, other]);
      return own[key] === undefined ? [set(at(key), value)] : [];
    };
  return (
    <>
      <Panel title="When it happens">
        <NameField thing={thing} kind="event" />
        <Pair>
          <TextField label="Not before" path={at("at")} unit="s" placeholder="0 s" />
          <TextField label="Again after" path={at("every")} unit="s" placeholder="Never" />
        </Pair>
        <ConditionField label="Only when" path={at("when")} placeholder="Always" />
      </Panel>
      <Panel title="What happens">
        <ChoiceField
          label="Shell an area"
          path={at("shell")}
          options={keysAt(editor.data, ["area"])}
          blank="No"
          also={needing("weapon", "mortar", "rounds")}
        />
        {own.shell !== undefined && (
          <Pair>
            <ChoiceField label="Weapon" path={at("weapon")} options={editor.weapons} />
            <TextField label="Rounds" path={at("rounds")} placeholder="1" />
          </Pair>
        )}
        <TextField
          label="Send a message"
          path={at("message")}
          placeholder="None"
          also={needing("to", groups[0], "value")}
          isName
        />
        {own.message !== undefined && (
          <Pair>
            <ChoiceField label="To" path={at("to")} options={groups} />
            <TextField label="With the number" path={at("value")} placeholder="0" />
          </Pair>
        )}
        <Pair>
          <ChoiceField label="Bring in" path={at("enter")} options={groups} blank="Nobody" />
          <ChoiceField label="Destroy" path={at("destroy")} options={groups} blank="Nobody" />
          {hazards.length > 0 && (
            <>
              <ChoiceField
                label="Blow or lay"
                path={at("block")}
                options={hazards}
                blank="Nothing"
              />
              <ChoiceField
                label="Mend or clear"
                path={at("clear")}
                options={hazards}
                blank="Nothing"
              />
            </>
          )}
        </Pair>
      </Panel>
    </>
  );
}

export function EndsForm(): ReactNode {
  return (
    <>
      <Formulas
        section="end"
        title="Ends"
        hint="The first that holds ends the run, and names its outcome."
      />
      <Formulas section="measure" title="Measures" hint="They are taken when the run ends." />
    </>
  );
}

function Formulas(props: { section: "end" | "measure"; title: string; hint: string }): ReactNode {
  const { section, title, hint } = props;
  const { data, change } = useEditor();
  const [isAdding, setAdding] = useState(false);
  const names = keysAt(data, [section]);
  const isMeasure = section === "measure";
  const add = (
    <Button icon={Plus} look="quiet" label={`Add ${section}`} onClick={() => setAdding(true)} />
  );
  return (
    <Panel title={title} actions={add}>
      <p className="hint">{hint}</p>
      {names.map((name) => (
        <fieldset key={name} className="scenario-formula" aria-label={name}>
          <div className="row">
            <TextInput
              label="Name"
              value={name}
              onCommit={(to) => to && change([{ op: "rename", path: [section, name], to }])}
            />
            <Button
              icon={Trash2}
              look="quiet"
              label={`Delete ${name}`}
              onClick={() => change([remove([section, name])])}
            />
          </div>
          <ConditionField
            label={isMeasure ? "Value" : "When"}
            path={[section, name]}
            isMeasure={isMeasure}
          />
        </fieldset>
      ))}
      {isAdding && (
        <ConditionDialog
          isMeasure={isMeasure}
          onDone={(text) => change([set([section, freeName(section, names, " ")], text)])}
          onClose={() => setAdding(false)}
        />
      )}
    </Panel>
  );
}
