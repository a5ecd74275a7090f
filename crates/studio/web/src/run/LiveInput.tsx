import { type ReactNode, useId, useState } from "react";
import { messageOf } from "../api";
import { Problem } from "../ui/controls";

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  /** What it throws is shown, and the typed text stays. */
  onCommit: (text: string) => Promise<unknown>;
}

/** A field whose value may change by itself, except while someone types in it. */
export function LiveInput({ label, value, placeholder, onCommit }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const id = useId();

  function settle(cause?: unknown): void {
    setProblem(cause === undefined ? undefined : messageOf(cause));
    if (cause === undefined) setTyped(undefined);
  }

  function commit(): void {
    if (typed === undefined || typed === value) settle();
    else onCommit(typed).then(() => settle(), settle);
  }

  return (
    <div className="field">
      <input
        aria-label={label}
        aria-invalid={problem !== undefined}
        aria-describedby={id}
        placeholder={placeholder}
        spellCheck={false}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={commit}
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Enter") currentTarget.blur();
          if (key === "Escape") settle();
        }}
      />
      {problem && (
        <div id={id}>
          <Problem>{problem}</Problem>
        </div>
      )}
    </div>
  );
}
