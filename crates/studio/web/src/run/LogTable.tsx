import type { ReactNode } from "react";
import { Empty } from "../ui/controls";
import { clock, keyed } from "./model";
import { command, type Run } from "./useRun";

/** The latest events up to the moment shown. A click on a time goes there. */
export function LogTable({ run }: { run: Run }): ReactNode {
  const { rows, standing, figures } = run.frame;
  if (rows.length === 0) return <Empty title="Nothing like that has happened yet" />;
  function goTo(time: number, who: string): void {
    command(run, "control", { seek: time, playing: false });
    if (figures.some((it) => it.name === who)) run.select(who);
  }
  return (
    <div className="run-log">
      <table aria-label="Log">
        <thead>
          <tr>
            <th>Time</th>
            <th>Who</th>
            <th>What, and why</th>
          </tr>
        </thead>
        <tbody>
          {keyed(rows, (it) => `${it.time} ${it.who}`).map(
            ([key, { time, who, what, why, isKey }]) => (
              <tr key={key} className={isKey ? "key" : undefined}>
                <td>
                  <button type="button" className="run-link" onClick={() => goTo(time, who)}>
                    {clock(time - standing.start)}
                  </button>
                </td>
                <td>{who}</td>
                <td>
                  {what}
                  {why && <p className="hint">{why}</p>}
                </td>
              </tr>
            ),
          )}
        </tbody>
      </table>
    </div>
  );
}
