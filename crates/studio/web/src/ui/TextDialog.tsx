import { type ReactNode, useState } from "react";
import { Field } from "./controls";
import { Dialog } from "./Dialog";

interface Props {
  title: string;
  action: string;
  label: string;
  hint: string;
  /** What the field starts with, selected so that typing replaces it. */
  suggestion?: string;
  /** Given the text without spaces around it. */
  onSubmit: (text: string) => unknown;
  onClose: () => void;
  children?: ReactNode;
}

/** A dialog that asks for one line of text. */
export function TextDialog(props: Props): ReactNode {
  const { label, hint, suggestion = "", onSubmit, children, ...dialog } = props;
  const [text, setText] = useState(suggestion);
  return (
    <Dialog {...dialog} onSubmit={() => onSubmit(text.trim())}>
      <Field label={label} hint={hint}>
        <input
          required
          pattern=".*\S.*"
          spellCheck={false}
          value={text}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      {children}
    </Dialog>
  );
}
