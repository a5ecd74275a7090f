/** Inputs that know nothing of scenarios. */

import { type ReactNode, useState } from "react";

interface TextProps {
  value: string;
  /** On Enter, or on leaving the input. It shows what was typed until this is done. */
  onCommit: (text: string) => unknown;
  /** Added to a bare number. */
  unit?: string;
  placeholder?: string;
  label?: string;
  isInvalid?: boolean;
}

const BARE_NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)$/;

export function withUnit(text: string, unit: string | undefined): string {
  return unit && BARE_NUMBER.test(text) ? `${Number(text)} ${unit}` : text;
}

/** A bare number as a number, other text as it is, and nothing for no text. */
export function valueOfText(text: string): string | number | undefined {
  return BARE_NUMBER.test(text) ? Number(text) : text || undefined;
}

export function TextInput(props: TextProps): ReactNode {
  const { value, onCommit, unit, placeholder, label, isInvalid } = props;
  const [typed, setTyped] = useState<{ text: string; isSent: boolean }>();
  async function commit(): Promise<void> {
    if (!typed || typed.isSent) return;
    const sent = { text: withUnit(typed.text.trim(), unit), isSent: true };
    setTyped(sent);
    if (sent.text !== value) await onCommit(sent.text);
    setTyped((now) => (now === sent ? undefined : now));
  }
  return (
    <input
      value={typed?.text ?? value}
      placeholder={placeholder ?? unit}
      aria-label={label}
      aria-invalid={isInvalid}
      spellCheck={false}
      onChange={(event) => setTyped({ text: event.target.value, isSent: false })}
      onBlur={commit}
      onKeyDown={({ key }) => {
        if (key === "Enter") void commit();
        if (key === "Escape") setTyped(undefined);
      }}
    />
  );
}

export interface Option {
  value: string;
  label: string;
  group?: string;
}

interface SelectProps {
  value: string;
  options: readonly (string | Option)[];
  /** The label of the empty value, if that can be chosen. */
  blank?: string;
  onChange: (value: string) => unknown;
  label?: string;
  isInvalid?: boolean;
}

/** A value that is none of the options is shown too, since it is what the file says. */
export function Select(props: SelectProps): ReactNode {
  const { value, options, blank, onChange, label, isInvalid } = props;
  const all = options.map((it): Option => (typeof it === "string" ? { value: it, label: it } : it));
  if (blank !== undefined) all.unshift({ value: "", label: blank });
  if (!all.some((it) => it.value === value)) all.unshift({ value, label: value });
  const groups = [...new Set(all.map((it) => it.group))];
  const optionsOf = (group: string | undefined): ReactNode =>
    [...new Map(all.filter((it) => it.group === group).map((it) => [it.value, it.label]))].map(
      ([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ),
    );
  return (
    <select
      value={value}
      aria-label={label}
      aria-invalid={isInvalid}
      onChange={(event) => onChange(event.target.value)}
    >
      {optionsOf(undefined)}
      {groups.map(
        (group) =>
          group && (
            <optgroup key={group} label={group}>
              {optionsOf(group)}
            </optgroup>
          ),
      )}
    </select>
  );
}

interface CheckProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => unknown;
}

export function Check({ label, checked, onChange }: CheckProps): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" checked={checked} onChange={(it) => onChange(it.target.checked)} />
      {label}
    </label>
  );
}

/** Fields side by side. */
export function Pair({ children }: { children: ReactNode }): ReactNode {
  return <div className="scenario-pair">{children}</div>;
}
