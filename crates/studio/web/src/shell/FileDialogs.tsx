/** The questions that come with creating, renaming, closing and discarding a file. */

import type { ReactNode } from "react";
import { create } from "zustand";
import { call } from "../api";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { TextDialog } from "../ui/TextDialog";
import { companionsOf } from "./companions";
import { forget, save, unsavedTexts, useDocuments } from "./documents";
import { baseName, createFile, freeStem, refreshFolder, useFolder } from "./folder";
import { closeTab, editsFile, openTab, type Tab, useTabs } from "./tabs";

const NEW = {
  behavior: { ending: ".drill", text: "drill 1\n" },
  scenario: { ending: ".toml", text: "scenario = 1\n" },
};

type Question =
  | { about: "new"; kind: keyof typeof NEW }
  | { about: "rename" | "discard"; path: string }
  | { about: "close" | "abandon"; tab: Tab };

const useQuestion = create<{ question?: Question }>(() => ({}));
const ask = (question?: Question): void => useQuestion.setState({ question });
const onClose = (): void => ask(undefined);

export const askForNew = (kind: keyof typeof NEW): void => ask({ about: "new", kind });
export const askToRename = (path: string): void => ask({ about: "rename", path });
export const askToDiscard = (path: string): void => ask({ about: "discard", path });

export function askToClose(tab: Tab): void {
  if (editsFile(tab) && Object.hasOwn(unsavedTexts(), tab.path)) ask({ about: "close", tab });
  else if (tab.atStake) ask({ about: "abandon", tab });
  else closeTab(tab);
}

export function FileDialogs(): ReactNode {
  const { question } = useQuestion();
  switch (question?.about) {
    case "new":
      return <NewFile kind={question.kind} />;
    case "rename":
      return <Rename path={question.path} />;
    case "discard":
      return (
        <Dialog
          title={`Delete ${baseName(question.path)}?`}
          action="Delete"
          onSubmit={() => move("discard", question.path)}
          onClose={onClose}
        >
          It goes to the hidden folder .trash, from where you can fetch it back.
        </Dialog>
      );
    case "close":
      return <Close tab={question.tab} />;
    case "abandon":
      return (
        <Dialog
          title="Close this tab?"
          action="Close"
          onSubmit={() => closeTab(question.tab)}
          onClose={onClose}
        >
          {question.tab.atStake}
        </Dialog>
      );
    default:
      return null;
  }
}

const NAME = { label: "Name", hint: "A name such as patrol/lead puts it in a folder.", onClose };

function NewFile({ kind }: { kind: keyof typeof NEW }): ReactNode {
  const { ending, text } = NEW[kind];
  async function submit(name: string): Promise<void> {
    const path = name.endsWith(ending) ? name : name + ending;
    await createFile(path, text);
    openTab({ kind, path });
  }
  return (
    <TextDialog
      {...NAME}
      title={`New ${kind}`}
      action="Create"
      suggestion={freeStem(kind, [ending])}
      onSubmit={submit}
    />
  );
}

function Rename({ path }: { path: string }): ReactNode {
  return (
    <TextDialog
      {...NAME}
      title={`Rename ${baseName(path)}`}
      action="Rename"
      suggestion={path}
      onSubmit={(name) => move("rename", path, name)}
    >
      <p className="hint">Scenarios and experiments that name it are not changed.</p>
    </TextDialog>
  );
}

function Close({ tab }: { tab: Tab }): ReactNode {
  const submit = (): Promise<void> => save(tab.path).then(() => closeTab(tab));
  function discard(): void {
    closeTab(tab);
    forget(tab.path);
    onClose();
  }
  return (
    <Dialog title={`Save ${baseName(tab.path)}?`} action="Save" onSubmit={submit} onClose={onClose}>
      It has changes that are not saved.
      <div className="row">
        <Button look="danger" onClick={discard}>
          Close without saving
        </Button>
      </div>
    </Dialog>
  );
}

async function move(method: "rename" | "discard", path: string, to?: string): Promise<void> {
  await refreshFolder();
  const companions = companionsOf(path, to);
  const taken = useFolder
    .getState()
    .entries.find((it) => companions.some(({ to }) => to === it.path));
  if (taken) throw new Error(`There already is a file ${taken.path}; choose another name.`);
  for (const it of [{ path, to }, ...companions]) await moveOne(method, it.path, it.to);
}

/** Unsaved edits are saved first, so that they go where the file goes. */
async function moveOne(method: "rename" | "discard", path: string, to?: string): Promise<void> {
  const isInside = (it: string): boolean => it === path || it.startsWith(`${path}/`);
  await Promise.all(Object.keys(unsavedTexts()).filter(isInside).map(save));
  await call("files", method, { path, to });
  for (const tab of useTabs.getState().tabs.filter((it) => isInside(it.path))) {
    closeTab(tab);
    if (to) openTab({ kind: tab.kind, path: to + tab.path.slice(path.length) });
  }
  [...useDocuments.getState().open.keys()].filter(isInside).forEach(forget);
  await refreshFolder();
}
