import { type ReactNode, useEffect, useRef, useState } from "react";
import { messageOf } from "../api";
import { Button, Problem } from "./controls";

interface Props {
  title: string;
  /** The text of the main button. */
  action: string;
  /** The dialog closes when this is done, and shows what it throws. */
  onSubmit: () => unknown;
  onClose: () => void;
  width?: number;
  children?: ReactNode;
}

export function Dialog({ title, action, onSubmit, onClose, width, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [problem, setProblem] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  useEffect(() => dialog.current?.showModal(), []);

  async function submit(): Promise<void> {
    setBusy(true);
    try {
      await onSubmit();
      onClose();
    } catch (error) {
      setProblem(messageOf(error));
      setBusy(false);
    }
  }

  return (
    <dialog ref={dialog} className="dialog" style={{ width }} aria-label={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <h2>{title}</h2>
        {children}
        {problem && <Problem>{problem}</Problem>}
        <footer>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={isBusy}>
            {action}
          </Button>
        </footer>
      </form>
    </dialog>
  );
}
