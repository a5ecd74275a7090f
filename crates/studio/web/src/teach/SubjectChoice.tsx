/** Whose behavior to learn: one of the suggestions, or entities chosen by hand. */

import type { ReactNode } from "react";
import { Field } from "../ui/controls";
import type { Answer } from "../ui/useAnswer";

/** One of these is given. A team has its leader first. */
export interface Subjects {
  pairs?: [string, string][];
  team?: string[];
  subject?: string;
}

export interface Suggestion {
  title: string;
  evidence: string;
  subjects: Subjects;
}

interface Props {
  names: string[];
  suggestions: Answer<Suggestion[]>;
  subjects: Subjects;
  isByHand: boolean;
  onChange: (subjects: Subjects, isByHand: boolean) => void;
}

export const membersOf = ({ pairs, team, subject }: Subjects): string[] =>
  team ?? pairs?.map(([follower]) => follower) ?? (subject === undefined ? [] : [subject]);

/** What to offer first, and whether it is a suggestion. Those who were driven are the subjects. */
export function likelySubjects(
  names: string[],
  suggestions: Suggestion[],
  driven: string[] = [],
): [Subjects, boolean] {
  const sorted = (all: string[]): string => JSON.stringify(all.toSorted());
  const fitting = suggestions.find(
    (it) => driven.length === 0 || sorted(membersOf(it.subjects)) === sorted(driven),
  );
  if (fitting) return [fitting.subjects, true];
  if (driven.length > 1) return [{ team: driven }, false];
  const subject = driven[0] ?? names[0] ?? "";
  const target = names.find((it) => it !== subject);
  return [target === undefined ? { subject } : { pairs: [[subject, target]] }, false];
}

export function SubjectChoice({
  names,
  suggestions,
  subjects,
  isByHand,
  onChange,
}: Props): ReactNode {
  const isChosen = (it: Suggestion): boolean =>
    !isByHand && JSON.stringify(it.subjects) === JSON.stringify(subjects);
  return (
    <>
      {suggestions.isPending && !suggestions.value && (
        <p className="hint">Looking for who follows whom…</p>
      )}
      {suggestions.value?.length === 0 && names.length > 1 && (
        <p className="hint">The tracks do not show clearly who reacts to whom.</p>
      )}
      {suggestions.value?.map((it) => (
        <label key={it.title} className="teach-option">
          <input
            type="radio"
            checked={isChosen(it)}
            onChange={() => onChange(it.subjects, false)}
          />
          <span>
            {it.title}
            {isChosen(it) && <small>{it.evidence}</small>}
          </span>
        </label>
      ))}
      {Boolean(suggestions.value?.length) && (
        <label className="teach-option">
          <input type="radio" checked={isByHand} onChange={() => onChange(subjects, true)} />
          Choose myself
        </label>
      )}
      {isByHand && (
        <ByHand names={names} subjects={subjects} onChange={(it) => onChange(it, true)} />
      )}
    </>
  );
}

function ByHand(props: {
  names: string[];
  subjects: Subjects;
  onChange: (it: Subjects) => void;
}): ReactNode {
  const { names, subjects, onChange } = props;
  const [first = "", ...mates] = membersOf(subjects);
  const otherThan = (name: string): string[] => names.filter((it) => it !== name);
  const [others, target] = [otherThan(first), subjects.pairs?.[0]?.[1]];
  const kind = subjects.team ? "team" : subjects.pairs ? "pair" : "alone";
  function choose(kind: string, name: string): void {
    const other = target !== undefined && target !== name ? target : (otherThan(name)[0] ?? "");
    if (kind === "pair") onChange({ pairs: [[name, other]] });
    else if (kind === "team")
      onChange({ team: [...new Set([name, ...(mates.length ? mates : [other])])] });
    else onChange({ subject: name });
  }
  const options = (all: string[]): ReactNode =>
    all.map((it) => (
      <option key={it} value={it}>
        {it}
      </option>
    ));
  return (
    <>
      <Field label="Subject">
        <select value={first} onChange={(event) => choose(kind, event.target.value)}>
          {options(names)}
        </select>
      </Field>
      <Field label="What it does">
        <select value={kind} onChange={(event) => choose(event.target.value, first)}>
          {others.length > 0 && <option value="pair">Reacts to another</option>}
          {others.length > 0 && <option value="team">Leads a team</option>}
          <option value="alone">Goes its own way</option>
        </select>
      </Field>
      {kind === "pair" && (
        <Field label="Target">
          <select
            value={target}
            onChange={(event) => onChange({ pairs: [[first, event.target.value]] })}
          >
            {options(others)}
          </select>
        </Field>
      )}
      {kind === "team" && (
        <Checklist
          legend="The others of its team"
          all={others}
          chosen={mates}
          onChange={(it) => onChange({ team: [first, ...it] })}
        />
      )}
    </>
  );
}

interface ChecklistProps {
  legend: string;
  all: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

export function Checklist({ legend, all, chosen, onChange }: ChecklistProps): ReactNode {
  return (
    <fieldset className="teach-checklist">
      <legend>{legend}</legend>
      {all.map((name) => (
        <label key={name} className="teach-option">
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={({ target }) =>
              onChange(target.checked ? [...chosen, name] : chosen.filter((it) => it !== name))
            }
          />
          {name}
        </label>
      ))}
    </fieldset>
  );
}
