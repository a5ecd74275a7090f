import { ChevronDown, ChevronRight, Folder, Network, Plug, Plus, Upload } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Button } from "../ui/controls";
import { type MenuItem, showMenu, showMenuBelow } from "../ui/menu";
import { askForNew, askToDiscard, askToRename } from "./FileDialogs";
import { addFile, baseName, type Entry, isFolder, parentOf, useFolder } from "./folder";
import { notifyError } from "./notices";
import { openTab, useTabs } from "./tabs";
import { VIEWS } from "./views";

function open({ kind, path }: Entry): void {
  if (kind !== "folder") openTab({ kind, path });
}

/** Copies files into the folder, and opens them. */
export async function addAndOpen(files: Iterable<File>): Promise<void> {
  for (const file of [...files]) {
    const path = await addFile(file).catch(notifyError);
    const entry = useFolder.getState().entries.find((it) => it.path === path);
    if (entry) open(entry);
  }
}

const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
picker.onchange = () => {
  void addAndOpen(picker.files ?? []);
  picker.value = "";
};

/** Asks for files of the user's, and adds them. */
export const chooseFiles = (): void => picker.click();

function menuOf(entry: Entry): MenuItem[] {
  const { path } = entry;
  const run = (): void => openTab({ kind: "run", path });
  return [
    ...(entry.kind === "scenario" ? [{ label: "Run", run }] : []),
    ...(entry.kind === "run"
      ? [{ label: "Learn from it", run: () => openTab({ kind: "recording", path }) }]
      : []),
    ...(entry.kind === "learning" ? [{ label: "Play its tracks", run }] : []),
    ...(isFolder(entry)
      ? []
      : [{ label: "Open as text", run: () => openTab({ kind: "text", path }) }]),
    { label: "Rename", run: () => askToRename(path) },
    { label: "Delete", run: () => askToDiscard(path) },
  ];
}

export function FileList(): ReactNode {
  const { entries, truncated } = useFolder();
  const children = useMemo(() => {
    const byParent = new Map<string, Entry[]>();
    for (const entry of entries.toSorted((a, b) => Number(isFolder(a)) - Number(isFolder(b)))) {
      const siblings = byParent.get(parentOf(entry.path)) ?? [];
      siblings.push(entry);
      byParent.set(parentOf(entry.path), siblings);
    }
    return byParent;
  }, [entries]);
  const additions: MenuItem[] = [
    { label: "New behavior", icon: Network, run: () => askForNew("behavior") },
    { label: "New scenario", icon: VIEWS.scenario.icon, run: () => askForNew("scenario") },
    { label: "Add a file…", icon: Upload, run: chooseFiles, separated: true },
    {
      label: "Attach to a simulator…",
      icon: Plug,
      run: () => openTab({ kind: "run", path: "", title: "Your simulator" }),
    },
  ];
  return (
    <nav className="files" aria-label="Files">
      <header>
        <h2>Files</h2>
        <Button icon={Plus} onClick={(event) => showMenuBelow(event.currentTarget, additions)}>
          New
        </Button>
      </header>
      <div className="file-rows">
        {children.get("")?.map((entry) => (
          <Row key={entry.path} entry={entry} contents={children} depth={0} />
        ))}
        {entries.length === 0 && <p className="hint">Empty. Press New, or drop a file here.</p>}
        {truncated && <p className="hint">Only the first {entries.length} files are listed.</p>}
      </div>
    </nav>
  );
}

interface RowProps {
  entry: Entry;
  contents: Map<string, Entry[]>;
  depth: number;
}

function Row({ entry, contents, depth }: RowProps): ReactNode {
  const { kind, path } = entry;
  const shown = useTabs(({ active }) => active.slice(active.indexOf(" ") + 1));
  const [choice, setChoice] = useState<boolean>();
  const isExpanded = choice ?? shown.startsWith(`${path}/`);
  const Icon = kind === "folder" ? Folder : VIEWS[kind].icon;
  const Chevron = isExpanded ? ChevronDown : ChevronRight;
  return (
    <>
      <button
        type="button"
        className={`file ${kind}`}
        style={{ paddingLeft: 10 + 14 * depth }}
        title={path}
        aria-current={shown === path}
        aria-expanded={isFolder(entry) ? isExpanded : undefined}
        onClick={() => {
          setChoice(!isExpanded);
          open(entry);
        }}
        onContextMenu={(event) => showMenu(event, menuOf(entry))}
      >
        <Icon aria-hidden />
        <span>{baseName(path)}</span>
        {isFolder(entry) && <Chevron aria-hidden className="chevron" />}
      </button>
      {isExpanded &&
        contents
          .get(path)
          ?.map((it) => <Row key={it.path} entry={it} contents={contents} depth={depth + 1} />)}
    </>
  );
}
