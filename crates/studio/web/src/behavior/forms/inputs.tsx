/** Inputs that report a value once it is complete: on Enter, or when the user leaves them. */

import { X } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from "react";
import { Button } from "../../ui/controls";
import { asName, spaced } from "../model/wording";

interface TextProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  label: string;
  value: string;
  onChange: (value: string) => void;
  isValid?: (typed: string) => boolean;
}

export function TextInput({
  label,
  value,
  onChange,
  isValid,
  onKeyDown,
  ...rest
}: TextProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const isInvalid = typed !== undefined && isValid?.(typed) === false;
  function commit(): void {
    if (typed !== undefined && typed !== value && !isInvalid) onChange(typed);
    setTyped(undefined);
  }
  function onKey(event: KeyboardEvent<HTMLInputElement>): void {
    const isCommand = (event.ctrlKey || event.metaKey) && event.key === "s";
    if ((event.key === "Enter" && !isInvalid) || isCommand) commit();
    if (event.key === "Escape" || event.key.match(/^Arrow(Up|Down)$/)) setTyped(undefined);
    onKeyDown?.(event);
  }
  return (
    <input
      aria-label={label}
      aria-invalid={isInvalid || undefined}
      data-is-typing={typed !== undefined || undefined}
      value={typed ?? value}
      spellCheck={false}
      onChange={(event) => setTyped(event.target.value)}
      onFocus={(event) => event.target.select()}
      onBlur={commit}
      onKeyDown={onKey}
      {...rest}
    />
  );
}

export function NameInput({
  label = "Name",
  value,
  onChange,
}: {
  label?: string;
  value: string;
  onChange: (name: string) => void;
}): ReactNode {
  return (
    <TextInput
      label={label}
      value={spaced(value)}
      isValid={(typed) => typed.trim() !== ""}
      onChange={(typed) => onChange(asName(typed))}
    />
  );
}

/** A decimal comma is taken as a point, unless it may mark thousands. */
function parse(typed: string): number {
  const plain = typed
    .trim()
    .replace("−", "-")
    .replace(/^(-?0),|,(?!\d{3}$)/, "$1.");
  return plain === "" ? Number.NaN : Number(plain);
}

export function NumberInput({
  label,
  value,
  onChange,
}: {
  label: string;
  value: number;
  onChange: (value: number) => void;
}): ReactNode {
  function step(event: KeyboardEvent): void {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!sign) return;
    event.preventDefault();
    onChange(Number((value + sign * (Number.isInteger(value) ? 1 : 0.1)).toPrecision(12)));
  }
  return (
    <TextInput
      label={label}
      className="bh-number"
      inputMode="decimal"
      value={String(value)}
      isValid={(typed) => Number.isFinite(parse(typed))}
      onChange={(typed) => onChange(parse(typed))}
      onKeyDown={step}
    />
  );
}

interface SelectProps<T extends string> {
  label: string;
  value: T;
  options: readonly (readonly [value: T, label: string])[];
  onChange: (value: T) => void;
  className?: string;
}

export function Select<T extends string>({
  label,
  value,
  options,
  onChange,
  className,
}: SelectProps<T>): ReactNode {
  const all = options.some(([it]) => it === value) ? options : [[value, spaced(value)], ...options];
  return (
    <select
      aria-label={label}
      className={className}
      value={value}
      onChange={(event) => onChange(event.target.value as T)}
    >
      {all.map(([it, words]) => (
        <option key={it} value={it}>
          {words}
        </option>
      ))}
    </select>
  );
}

export const named = (names: string[]): [string, string][] => names.map((it) => [it, spaced(it)]);

export function Remove({ what, onClick }: { what: string; onClick: () => void }): ReactNode {
  return (
    <Button icon={X} label={`Remove ${what}`} look="quiet" className="bh-small" onClick={onClick} />
  );
}

/** Adds something that is optional. */
export function Chip({ children, onClick }: { children: string; onClick: () => void }): ReactNode {
  return (
    <button type="button" className="bh-chip" aria-label={`Add ${children}`} onClick={onClick}>
      + {children}
    </button>
  );
}

/** Controls under a caption. */
export function Labeled({
  label,
  onRemove,
  children,
}: {
  label: string;
  onRemove?: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <fieldset className="bh-labeled" aria-label={label}>
      <div className="caption">
        <span>{label}</span>
        {onRemove && <Remove what={label} onClick={onRemove} />}
      </div>
      {children}
    </fieldset>
  );
}
