/** A scenario as a map, forms and a phase table, with its text in step. */

import { type ReactNode, useMemo, useState } from "react";
import { type Document, useDocument } from "../shell/documents";
import type { ViewProps } from "../shell/tabs";
import { Problem } from "../ui/controls";
import { indexOfByte, type Range, TextEditor, type TextProblem } from "../ui/TextEditor";
import { MapPane } from "./drawing/MapPane";
import { FIRST_TOOL, withKind } from "./drawing/tools";
import { Inspector } from "./Inspector";
import { type Description, isSame, type Path, startsWith, valueAt } from "./model";
import { Outline } from "./Outline";
import { ProblemBar } from "./ProblemBar";
import { PhaseTable } from "./phases/PhaseTable";
import "./scenario.css";
import { type Panes, Toolbar } from "./Toolbar";
import { entitiesOf } from "./things";
import { type Editor, EditorContext, useScenario } from "./useScenario";

const SETTINGS: Path = [];

/** An undo, or an edit of the text, may have taken the selected thing away. */
function exists(description: Description, thing: Path): boolean {
  const [section, name] = thing;
  if (thing.length < 2) return true;
  if (section === "forces") return entitiesOf(description, thing).length > 0;
  const named =
    section === "unit" ? description.units : section === "side" ? description.scene.sides : [];
  return named.some((it) => it.name === name) || valueAt(description.data, thing) !== undefined;
}

export default function ScenarioEditor({ tab, active }: ViewProps): ReactNode {
  const file = useDocument(tab.path);
  const { description, failure, change } = useScenario(tab.path, active);
  const [selected, setSelected] = useState(SETTINGS);
  const [tool, setTool] = useState(FIRST_TOOL);
  const [chosenPanes, setPanes] = useState<Panes>();
  const editor = useMemo(
    (): Editor | undefined =>
      description && {
        ...description,
        file: tab.path,
        change,
        selection: exists(description, selected) ? selected : SETTINGS,
        select: (thing, instead) =>
          setSelected((old) => (instead && !isSame(old, instead) ? old : thing)),
      },
    [description, tab.path, change, selected],
  );

  if (!file) return null;
  if (!editor) {
    return (
      failure && (
        <div className="view">
          <Problem>{failure}</Problem>
          <TextEditor label="Text" text={file.text} onChange={(it) => file.edit(it, "typing")} />
        </div>
      )
    );
  }
  const panes = chosenPanes ?? {
    phases: editor.data.phase !== undefined,
    text: !editor.isReadable,
    is3d: false,
  };
  if (!chosenPanes) setPanes(panes);
  function takeTool(kind: string): void {
    setTool(withKind(tool, kind));
    if (kind !== "select") setPanes({ ...panes, is3d: false });
  }
  return (
    <EditorContext value={editor}>
      <div className="view scenario">
        <Toolbar tool={tool.kind} onTool={takeTool} panes={panes} onPanes={setPanes} />
        <div className="view-body">
          <div className="view">
            <div className="view-body">
              {panes.text ? <TextPane file={file} editor={editor} /> : <Outline />}
              <MapPane tool={tool} onTool={setTool} is3d={panes.is3d} active={active} />
            </div>
            {panes.phases && <PhaseTable />}
          </div>
          <Inspector />
        </div>
        {failure && <Problem>{failure}</Problem>}
        <ProblemBar
          onShowText={() => {
            setSelected(SETTINGS);
            setPanes({ ...panes, text: true });
          }}
        />
      </div>
    </EditorContext>
  );
}

/** It shows the selected thing, or else the problem. */
function TextPane({ file, editor }: { file: Document; editor: Editor }): ReactNode {
  const { problem, text, places, selection } = editor;
  const isCurrent = text === file.text;
  const problems = useMemo((): TextProblem[] => {
    if (!isCurrent || problem?.start === undefined || problem.end === undefined) return [];
    const message = [problem.message, problem.help].filter(Boolean).join("\n");
    const [from, to] = [indexOfByte(text, problem.start), indexOfByte(text, problem.end)];
    return [{ from, to, severity: "error", message }];
  }, [problem, text, isCurrent]);
  const place = selection.length > 0 && places.find((it) => startsWith(it.path, selection));
  const start = place && isCurrent ? indexOfByte(text, place.start) : undefined;
  const reveal: Range | undefined = start === undefined ? problems[0] : { from: start, to: start };
  return (
    <TextEditor
      label="Text"
      text={file.text}
      onChange={(typed) => file.edit(typed, "typing")}
      problems={problems}
      reveal={reveal}
    />
  );
}
