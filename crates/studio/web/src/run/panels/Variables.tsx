import type { ReactNode } from "react";
import { notifyError } from "../../shell/notices";
import { Panel } from "../../ui/controls";
import { LiveInput } from "../LiveInput";
import { type Choices, type Value, withUnit } from "../model";

interface Props {
  values: Value[];
  things: Choices["things"];
  /** Without it, the values can only be read. */
  onSet?: (name: string, value: string) => Promise<unknown>;
}

/** Parameters, variables and locals. Messages are left out: each only ever holds its own name. */
export function Variables({ values, things, onSet }: Props): ReactNode {
  const shown = values.filter((it) => it.ty !== "message" || it.value !== it.name);
  if (shown.length === 0) return null;
  return (
    <Panel title="Variables">
      <dl className="run-variables">
        {shown.map((it) => (
          <div key={it.name}>
            <dt title={`${it.name}: ${it.kind}`}>{it.name.replaceAll("_", " ")}</dt>
            <dd>{onSet ? <Editor value={it} things={things} onSet={onSet} /> : it.value}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}

function Editor(props: Required<Omit<Props, "values">> & { value: Value }): ReactNode {
  const { name, ty, value, choices } = props.value;
  const named = props.things[ty];
  const options = named ? ["none", ...named] : choices;
  if (options.length === 0)
    return (
      <LiveInput
        label={name}
        value={value}
        onCommit={(text) => props.onSet(name, withUnit(props.value, text))}
      />
    );
  return (
    <select
      aria-label={name}
      value={value}
      onChange={(event) => props.onSet(name, event.target.value).catch(notifyError)}
    >
      {[...new Set([...options, value])].map((it) => (
        <option key={it} value={it}>
          {it}
        </option>
      ))}
    </select>
  );
}
