import type { ReactNode } from "react";
import { Panel } from "../../ui/controls";
import type { Circumstances } from "../model";

const MOST_LISTED = 12;

interface Props {
  circumstances: Circumstances;
  onSelect: (name: string) => void;
}

/** Whom an entity knows of, enemies first, and its unread messages. */
export function Perception({ circumstances: { perceived, inbox }, onSelect }: Props): ReactNode {
  const isThreat = (it: (typeof perceived)[0]): number =>
    Number(it.relation === "enemy" && it.alive);
  const listed = perceived.toSorted((a, b) => isThreat(b) - isThreat(a)).slice(0, MOST_LISTED);
  return (
    <Panel title="Perceives">
      {listed.length === 0 && <p className="hint">It knows of nobody.</p>}
      <ul className="run-perceived">
        {listed.map(({ name, relation, distance, age, alive }) => (
          <li key={name} className={relation}>
            <button type="button" className="run-link run-text" onClick={() => onSelect(name)}>
              {name}
            </button>
            <small>
              {alive ? relation : "destroyed"}, {age === null ? "now" : `${Math.round(age)} s ago`}
            </small>
            <span>{Math.round(distance)} m</span>
          </li>
        ))}
      </ul>
      {perceived.length > listed.length && <p className="hint">It knows of more, farther off.</p>}
      {inbox.length > 0 && <p className="hint">Messages: {[...new Set(inbox)].join(", ")}</p>}
    </Panel>
  );
}
