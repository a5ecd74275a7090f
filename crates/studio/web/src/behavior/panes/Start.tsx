/** What an empty file offers, and the question for the name of something new. */

import { type ReactNode, useState } from "react";
import { Button, Empty, Field } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { showMenuBelow } from "../../ui/menu";
import { iconOf } from "../canvas/icons";
import { addDefinition } from "../editing/commands";
import { type Question, useEditor } from "../editing/editor";
import { definitionMenu } from "../editing/menus";
import { DEFINITIONS } from "../model/language/definitions";
import { asName, spaced } from "../model/wording";

export function Start(): ReactNode {
  const editor = useEditor();
  return (
    <Empty title="How do you want to describe this behavior?">
      You can mix these later: any of them can use the others.
      <div className="bh-start">
        {["tree", "network", "mission"].map((keyword) => {
          const [Icon, kind] = [iconOf(keyword), DEFINITIONS[keyword]];
          return (
            <button
              key={keyword}
              type="button"
              aria-label={kind?.label}
              onClick={() => addDefinition(editor, keyword)}
            >
              <Icon aria-hidden />
              <b>{kind?.label}</b>
              {kind?.doc}
            </button>
          );
        })}
      </div>
      <Button
        look="quiet"
        onClick={(event) => showMenuBelow(event.currentTarget, definitionMenu(editor))}
      >
        A task, a gauge or something else…
      </Button>
    </Empty>
  );
}

export function NameDialog({ question }: { question: Question }): ReactNode {
  const editor = useEditor();
  const [name, setName] = useState(spaced(question.name));
  function close(): void {
    editor.set({ question: undefined });
    // The page takes no focus until the dialog is gone.
    requestAnimationFrame(
      () => document.activeElement === document.body && editor.focus("diagram"),
    );
  }
  return (
    <Dialog
      title={question.title}
      action="Add"
      onSubmit={() => question.submit(question.isText ? name.trim() : asName(name))}
      onClose={close}
    >
      <Field label="Name" hint={question.hint}>
        <input
          required
          value={name}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
    </Dialog>
  );
}
