import { type ReactNode, useEffect, useState } from "react";
import { Empty } from "../ui/controls";
import { MenuHost } from "../ui/menu";
import { startDocuments } from "./documents";
import { FileDialogs } from "./FileDialogs";
import { addAndOpen, FileList } from "./FileList";
import { baseName, refreshFolder, useFolder } from "./folder";
import { Notices } from "./notices";
import "./shell.css";
import { TabPage } from "./TabPage";
import { TopBar } from "./TopBar";
import { idOf, startTabs, useTabs } from "./tabs";

const POLL_MS = 1500;

async function followFolder(): Promise<never> {
  for (;;) {
    if (!document.hidden) await refreshFolder();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

function takeDroppedFiles(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop") void addAndOpen(event.dataTransfer.files);
}

export function App(): ReactNode {
  const root = useFolder((folder) => folder.root);
  const problem = useFolder((folder) => folder.problem);
  const { tabs, active } = useTabs();
  const [showsFiles, setShowsFiles] = useState(true);

  useEffect(() => {
    void followFolder();
    addEventListener("dragover", takeDroppedFiles);
    addEventListener("drop", takeDroppedFiles);
  }, []);

  useEffect(() => {
    if (!root) return;
    document.title = `${baseName(root)} · Drillmaster Studio`;
    startDocuments();
    startTabs();
  }, [root]);

  if (!root) return problem && <Empty title="Cannot open the studio">{problem}</Empty>;
  return (
    <div className="app">
      <TopBar onToggleFiles={() => setShowsFiles(!showsFiles)} />
      {problem && (
        <div className="banner" role="alert">
          {problem} Unsaved work is kept in this browser.
        </div>
      )}
      <div className="view-body">
        {showsFiles && <FileList />}
        <main>
          {tabs.map((tab) => (
            <TabPage key={idOf(tab)} tab={tab} active={idOf(tab) === active} />
          ))}
        </main>
      </div>
      <FileDialogs />
      <MenuHost />
      <Notices />
    </div>
  );
}
