/** The small controls that every view uses. Their look is in theme.css. */

import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  look?: "primary" | "quiet" | "danger";
  pressed?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { icon: Icon, label, look, pressed, children, className, ...rest } = props;
  const classes = ["button", look, children === undefined && "icon-only", className];
  return (
    <button
      type="button"
      className={classes.filter(Boolean).join(" ")}
      aria-label={label}
      aria-pressed={pressed}
      title={label}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  error?: string;
  /** One input, which the label names. */
  children: ReactNode;
}

export function Field({ label, hint, error, children }: FieldProps): ReactNode {
  return (
    <div className="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child. */}
      <label>
        <span>{label}</span>
        {children}
      </label>
      {error ? <Problem>{error}</Problem> : hint && <p className="hint">{hint}</p>}
    </div>
  );
}

interface PanelProps {
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A titled section of a sidebar. */
export function Panel({ title, actions, children }: PanelProps): ReactNode {
  return (
    <section className="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function Problem({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="problem" role="alert">
      {children}
    </p>
  );
}

/** What a view shows while it has nothing: what to do next. */
export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
