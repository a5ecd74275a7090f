/** The stack, the plan, the scores and the reasons. A click on a row shows it in the diagram. */

import type { ReactNode } from "react";
import { Panel } from "../../ui/controls";
import { clock, keyed, type Line, type Score } from "../model";

interface Revealing {
  onReveal?: (line: Line) => void;
}

const DEEPEST_INDENT = 8;

function Link({
  line,
  onReveal,
  children,
}: Revealing & { line: Line; children: string }): ReactNode {
  if (!onReveal) return <span className="run-text">{children}</span>;
  return (
    <button
      type="button"
      className="run-link run-text"
      title={`${line.text} in ${line.definition}`}
      onClick={() => onReveal(line)}
    >
      {children}
    </button>
  );
}

export function Lines({ lines, onReveal }: Revealing & { lines: Line[] }): ReactNode {
  return (
    <ol className="run-lines">
      {keyed(lines, (it) => `${it.start}`).map(([key, line]) => (
        <li
          key={key}
          className={`${line.kind} ${line.note}`}
          style={{ paddingLeft: 10 * Math.min(line.depth, DEEPEST_INDENT) }}
        >
          <Link line={line} onReveal={onReveal}>
            {line.text}
          </Link>
          <small>{line.note || (line.kind === "call" ? "" : line.kind)}</small>
        </li>
      ))}
    </ol>
  );
}

export function Scores({ scores, onReveal }: Revealing & { scores: Score[] }): ReactNode {
  if (scores.length === 0) return null;
  const reasoners = [...new Set(scores.map((it) => it.reasoner))];
  return (
    <Panel title="Utility scores">
      {reasoners.map((reasoner) => {
        const own = scores.filter((it) => it.reasoner === reasoner);
        const best = Math.max(...own.map((it) => it.score ?? 0)) || 1;
        return (
          <ol key={reasoner} className="run-scores" aria-label={own[0]?.option.definition}>
            {keyed(own, (it) => `${it.option.start}`).map(([key, { option, score, chosen }]) => (
              <li key={key} className={chosen ? "chosen" : undefined}>
                <i style={{ width: `${(100 * Math.max(score ?? 0, 0)) / best}%` }} />
                <Link line={option} onReveal={onReveal}>
                  {option.note}
                </Link>
                {chosen && <small>chosen</small>}
                <b>{score === null ? "–" : score > 1e299 ? "∞" : Number(score.toPrecision(3))}</b>
              </li>
            ))}
          </ol>
        );
      })}
    </Panel>
  );
}

export function Reasons({
  reasons,
  start,
  onReveal,
}: Revealing & { reasons: Line[]; start: number }): ReactNode {
  if (reasons.length === 0) return null;
  return (
    <Panel title="Why">
      <ol className="run-reasons">
        {keyed(reasons, (it) => `${it.start}`).map(([key, line]) => (
          <li key={key}>
            <time>{clock((line.time ?? 0) - start)}</time>
            <span>
              <Link line={line} onReveal={onReveal}>
                {line.text}
              </Link>{" "}
              {line.note}
            </span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
