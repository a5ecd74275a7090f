import { ArrowLeft, ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Field, Panel } from "../../ui/controls";
import { ConditionField } from "../forms/ConditionField";
import { TextField } from "../forms/fields";
import { Check, TextInput } from "../forms/inputs";
import { keysAt, listAt, type Path } from "../model";
import { useEditor } from "../useScenario";
import { awaited, setAwaited } from "./tasks";

export function PhaseForm({ thing }: { thing: Path }): ReactNode {
  const { data, change, select } = useEditor();
  const [index, count] = [Number(thing[1]), listAt(data, ["phase"]).length];
  async function move(to: number): Promise<void> {
    if (await change([{ op: "swap", path: thing, with: to }])) select(["phase", to]);
  }
  return (
    <>
      <Panel title={`Phase ${index + 1} of ${count}`}>
        <TextField label="Name" path={[...thing, "name"]} isName />
        <div className="row">
          <Button icon={ArrowLeft} disabled={index === 0} onClick={() => move(index - 1)}>
            Earlier
          </Button>
          <Button icon={ArrowRight} disabled={index === count - 1} onClick={() => move(index + 1)}>
            Later
          </Button>
        </div>
      </Panel>
      <Panel title="It begins">
        {index > 0 && <p className="hint">Once the phase before has ended, and:</p>}
        <TextField label="Not before" path={[...thing, "at"]} unit="s" placeholder="0 s" />
        <ConditionField label="Only when" path={[...thing, "when"]} placeholder="Always" />
      </Panel>
      <Panel title="It ends">
        {index === count - 1 ? (
          <p className="hint">The last phase ends only by a condition.</p>
        ) : (
          <>
            <p className="hint">When the tasks of these units are over. Others are then halted.</p>
            {keysAt(data, [...thing, "tasks"]).map((unit) => (
              <Check
                key={unit}
                label={unit}
                checked={awaited(data, thing).includes(unit)}
                onChange={(waits) => change((now) => setAwaited(now.data, thing, unit, waits))}
              />
            ))}
          </>
        )}
        <ConditionField label="As soon as" path={[...thing, "until"]} placeholder="No condition" />
      </Panel>
    </>
  );
}

export function OnCallForm({ thing }: { thing: Path }): ReactNode {
  const { change, select } = useEditor();
  async function rename(to: string): Promise<void> {
    if (to && (await change([{ op: "rename", path: thing, to }]))) select(["on_call", to], thing);
  }
  return (
    <Panel title="Tasks on call">
      <Field label="Name" hint="A commander's behavior orders them with call_on and this name.">
        <TextInput value={String(thing[1])} onCommit={rename} />
      </Field>
    </Panel>
  );
}
