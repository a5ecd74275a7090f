/** A condition or measure: text, and a dialog that writes it. */

import { WandSparkles } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Field } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { set } from "../edits";
import { labelOf, type Path, spelled, textAt } from "../model";
import { useEditor } from "../useScenario";
import { TextField } from "./fields";
import { Pair, Select, withUnit } from "./inputs";
import { ParameterField } from "./ParameterField";

const COMPARISONS = Object.entries({
  "==": "is",
  "!=": "is not",
  ">": "is more than",
  ">=": "is at least",
  "<": "is less than",
  "<=": "is at most",
}).map(([value, label]) => ({ value, label }));
const JOINTS = [
  { value: "and", label: "Both must hold" },
  { value: "or", label: "Either is enough" },
];

interface Props {
  label: string;
  path: Path;
  placeholder?: string;
  isMeasure?: boolean;
}

export function ConditionField({ label, path, placeholder, isMeasure }: Props): ReactNode {
  const { data, change } = useEditor();
  const [isBuilding, setBuilding] = useState(false);
  return (
    <div className="scenario-condition">
      <TextField label={label} path={path} placeholder={placeholder} isName />
      <Button icon={WandSparkles} label={`Build: ${label}`} onClick={() => setBuilding(true)} />
      {isBuilding && (
        <ConditionDialog
          isMeasure={isMeasure}
          before={textAt(data, path)}
          onDone={(text) => change([set(path, text)])}
          onClose={() => setBuilding(false)}
        />
      )}
    </div>
  );
}

interface DialogProps {
  isMeasure?: boolean;
  /** A condition that the new one can be joined to. */
  before?: string;
  onDone: (text: string) => unknown;
  onClose: () => void;
}

export function ConditionDialog({ isMeasure, before, onDone, onClose }: DialogProps): ReactNode {
  const { facts } = useEditor();
  const [name, setName] = useState("alive");
  const [given, setGiven] = useState<Record<string, string>>({});
  const [comparison, setComparison] = useState("==");
  const [amount, setAmount] = useState("0");
  const [joint, setJoint] = useState("");
  const fact = facts.find((it) => it.name === name);
  const isCompared = !isMeasure && fact?.kind === "number";

  function submit(): unknown {
    const values = (fact?.parameters ?? []).map((it) => {
      const value = given[it.name];
      if (!value) throw new Error(`Choose the ${it.name}.`);
      return spelled(value);
    });
    const call = values.length > 0 ? `${name}(${values.join(", ")})` : name;
    const text = isCompared ? `${call} ${comparison} ${withUnit(amount.trim(), fact.unit)}` : call;
    if (!joint || !before) return onDone(text);
    const needsBrackets = joint === "and" && /\bor\b/.test(before);
    return onDone(`${needsBrackets ? `(${before})` : before} ${joint} ${text}`);
  }

  const title = isMeasure ? "What to measure" : "Condition";
  return (
    <Dialog title={title} action="Use it" onSubmit={submit} onClose={onClose}>
      <Field label="Look at">
        <Select
          value={name}
          options={facts.map((it) => ({ value: it.name, label: phraseOf(it.phrase) }))}
          onChange={setName}
        />
      </Field>
      {fact?.parameters.map((parameter) => (
        <ParameterField
          key={parameter.name}
          parameter={parameter}
          value={given[parameter.name] ?? ""}
          onChange={(value) => setGiven({ ...given, [parameter.name]: value })}
        />
      ))}
      {isCompared && (
        <Pair>
          <Field label="It">
            <Select value={comparison} options={COMPARISONS} onChange={setComparison} />
          </Field>
          <Field label={fact.unit ? `Value (${fact.unit})` : "Value"}>
            <input required value={amount} onChange={(event) => setAmount(event.target.value)} />
          </Field>
        </Pair>
      )}
      {before && !isMeasure && (
        <Field label="With the present condition" hint={before}>
          <Select value={joint} options={JOINTS} blank="Replace it" onChange={setJoint} />
        </Field>
      )}
    </Dialog>
  );
}

function phraseOf(phrase: string): string {
  const plain = phrase.replace("{other}", "another").replace(/\{(\w+)\}/g, (_, noun: string) => {
    return /^[aeiou]/.test(noun) ? `an ${noun}` : `a ${noun}`;
  });
  return labelOf(plain);
}
