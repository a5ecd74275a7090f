import { type ReactNode, useState } from "react";
import { notifyError } from "../../shell/notices";
import { Button, Panel } from "../../ui/controls";
import { LiveInput } from "../LiveInput";
import { type Choices, type Value, withUnit } from "../model";

/** So that the panels below are not pushed out of sight. */
const FIRST_SHOWN = 6;

interface Props {
  values: Value[];
  things: Choices["things"];
  /** Without it, the values can only be read. */
  onSet?: (name: string, value: string) => Promise<unknown>;
}

/** Parameters, variables and locals. Those that only hold the thing of their own name come last. */
export function Variables({ values, things, onSet }: Props): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (values.length === 0) return null;
  const sorted = values.toSorted((a, b) => Number(a.name === a.value) - Number(b.name === b.value));
  const shown = showsAll ? sorted : sorted.slice(0, FIRST_SHOWN);
  const more = values.length > FIRST_SHOWN && (
    <Button look="quiet" onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? "Show fewer" : `Show all ${values.length}`}
    </Button>
  );
  return (
    <Panel title="Variables" actions={more}>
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
