import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/controls";
import { LiveInput } from "./LiveInput";
import type { Breakpoint } from "./model";
import { command, type Run } from "./useRun";

export function Breakpoints({ run }: { run: Run }): ReactNode {
  return (
    <section className="run-breakpoints" aria-label="Breakpoints">
      {run.frame.standing.breakpoints.map((it) => (
        <Entry key={it.id} run={run} breakpoint={it} />
      ))}
    </section>
  );
}

function Entry({ run, breakpoint }: { run: Run; breakpoint: Breakpoint }): ReactNode {
  const { id, entity, condition, isEnabled, problem, file } = breakpoint;
  const { stop } = run.frame.standing;
  const name = breakpoint.node || "Anywhere";
  const change = (news: Partial<Breakpoint>): void =>
    command(run, "breakpoint", { set: { ...breakpoint, ...news } });
  const named = [...new Set([entity, run.selected])].filter((it) => it !== null);
  const isStop = stop !== null && stop.breakpoint === id;
  return (
    <div className={isStop ? "run-breakpoint stopped" : "run-breakpoint"}>
      <div className="row">
        <label title={`${name} in ${file}`}>
          <input
            type="checkbox"
            checked={isEnabled}
            onChange={() => change({ isEnabled: !isEnabled })}
          />
          <code>{name}</code>
        </label>
        {isStop && <output>Stopped here for {stop.entity}</output>}
        <Button
          icon={X}
          label={`Remove the breakpoint at ${name}`}
          look="quiet"
          onClick={() => command(run, "breakpoint", { remove: id })}
        />
      </div>
      <LiveInput
        label={`Condition at ${name}`}
        placeholder="Only when, as in health < 50 %"
        value={condition}
        onCommit={(condition) =>
          run.connection.send("breakpoint", { set: { ...breakpoint, condition } })
        }
      />
      <select
        aria-label={`Whom it stops at ${name}`}
        value={entity ?? ""}
        onChange={(event) => change({ entity: event.target.value || null })}
      >
        <option value="">For any entity</option>
        {named.map((it) => (
          <option key={it} value={it}>
            Only for {it}
          </option>
        ))}
      </select>
      {problem && <p className="hint">It is idle: {problem}.</p>}
    </div>
  );
}
