/** The tabs, and saving and undoing for the file in front. */

import { PanelLeft, Redo2, Save, Undo2, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button } from "../ui/controls";
import { isDirty, save, unsavedTexts, useDocument, useDocuments } from "./documents";
import { askToClose } from "./FileDialogs";
import { baseName } from "./folder";
import { notifyError } from "./notices";
import { editsFile, idOf, openTab, openWelcome, type Tab, useTabs } from "./tabs";
import { VIEWS } from "./views";

export function TopBar({ onToggleFiles }: { onToggleFiles: () => void }): ReactNode {
  const { tabs, active } = useTabs();
  const front = tabs.find((tab) => idOf(tab) === active);
  const file = useDocument(front && editsFile(front) ? front.path : undefined);
  const hasUnsaved = useDocuments(({ open }) => [...open.values()].some(isDirty));

  /** A view without a file of its own, such as a run, may have edited any. */
  const saveFront = (): unknown =>
    file ? file.save() : Promise.all(Object.keys(unsavedTexts()).map(save)).catch(notifyError);

  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (!(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
      const key = event.key.toLowerCase();
      const inField = event.target instanceof Element && event.target.matches("input, textarea");
      if (key === "s") saveFront();
      else if (!file || inField) return;
      else if (key === "y" || (key === "z" && event.shiftKey)) file.redo();
      else if (key === "z") file.undo();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return (
    <header className="top-bar">
      <button type="button" className="brand" title="The first screen" onClick={openWelcome}>
        <img src="/icon.svg" alt="" />
        Drillmaster
      </button>
      <Button icon={PanelLeft} label="Show or hide files" look="quiet" onClick={onToggleFiles} />
      <div className="tabs" role="tablist">
        {tabs.map((tab) => (
          <TabButton key={idOf(tab)} tab={tab} isActive={tab === front} />
        ))}
      </div>
      <Button
        icon={Undo2}
        label="Undo"
        look="quiet"
        disabled={!file?.past.length}
        onClick={file?.undo}
      />
      <Button
        icon={Redo2}
        label="Redo"
        look="quiet"
        disabled={!file?.future.length}
        onClick={file?.redo}
      />
      <Button
        icon={Save}
        look="primary"
        disabled={!(file?.isDirty ?? hasUnsaved)}
        onClick={saveFront}
      >
        Save
      </Button>
    </header>
  );
}

function TabButton({ tab, isActive }: { tab: Tab; isActive: boolean }): ReactNode {
  const isUnsaved = useDocuments(({ open }) => {
    const state = editsFile(tab) && open.get(tab.path);
    return state ? isDirty(state) : false;
  });
  const Icon = VIEWS[tab.kind].icon;
  const title = tab.title ?? (tab.kind === "run" ? "Run: " : "") + baseName(tab.path);
  return (
    <div className={isActive ? "tab active" : "tab"}>
      <button
        type="button"
        role="tab"
        aria-selected={isActive}
        title={tab.path}
        onClick={() => openTab(tab)}
      >
        <Icon aria-hidden />
        <span>{title}</span>
        {isUnsaved && <i className="unsaved" title="Not saved" />}
      </button>
      <Button icon={X} label={`Close ${title}`} look="quiet" onClick={() => askToClose(tab)} />
    </div>
  );
}
