/** The diagram of the view, and what the pointer and the clipboard do in it. */

import { type MouseEvent, type PointerEvent, type ReactNode, useEffect, useMemo } from "react";
import { Canvas } from "../canvas/Canvas";
import { diagramOf, Looks } from "../canvas/diagram";
import { paste, remove } from "../editing/commands";
import { partOf, startDrag } from "../editing/dragging";
import { useEditor, useEditorState } from "../editing/editor";
import { onDiagramKey } from "../editing/keys";
import { copy, showPartMenu } from "../editing/menus";
import { type Curve, CurvePlot, canPlot } from "../forms/CurvePlot";
import { isNetwork, itemOf, lineage, type Model, type Part } from "../model/model";
import { scopeOf } from "../model/scope";
import { captionOf, spaced } from "../model/wording";
import { sayProblem } from "./Problems";

export function Workspace({ model, view }: { model: Model; view: Part }): ReactNode {
  const editor = useEditor();
  const selection = useEditorState((it) => it.selection);
  const folded = useEditorState((it) => it.folded);
  const drop = useEditorState((it) => it.drop);
  const diagram = useMemo(() => diagramOf(model, view, folded), [model, view, folded]);

  const { classes, remarks } = useMemo(() => {
    const [looks, remarks] = [new Looks(diagram), new Map<string, string>()];
    for (const problem of model.problems.filter((it) => lineage(it.part).includes(view))) {
      looks.add(problem.part, problem.severity);
      remarks.set(problem.part?.id ?? "", sayProblem(problem).replaceAll("`", ""));
    }
    for (const id of selection) looks.addTo(id, "selected");
    if (drop) looks.addTo(drop.id, `drop-${drop.where}`);
    return { classes: looks.classes, remarks };
  }, [diagram, model, view, selection, drop]);

  useEffect(() => {
    function onClipboard(event: ClipboardEvent): void {
      const focused = document.activeElement;
      if (!focused?.closest("[role=tree]") || !editor.element?.contains(focused)) return;
      event.preventDefault();
      if (event.type === "paste") paste(editor, event.clipboardData?.getData("text/plain") ?? "");
      else if (editor.state.selection.length)
        event.clipboardData?.setData("text/plain", copy(editor));
      if (event.type === "cut") remove(editor);
    }
    const listening = new AbortController();
    for (const type of ["copy", "cut", "paste"] as const)
      document.addEventListener(type, onClipboard, listening);
    return () => listening.abort();
  }, [editor]);

  function onPointerDown(event: PointerEvent): void {
    // First, so that a form hands in what was typed before it turns to another part.
    editor.focus("diagram");
    const target = event.target as HTMLElement;
    const part = partOf(model, target);
    if (!part) return;
    const end = target.closest<HTMLElement>("[data-port]")?.dataset.port;
    if (end) {
      startDrag(editor, event, { from: part, end }, "");
      return;
    }
    const others = selection.filter((id) => id !== part.id);
    const isChosen = others.length < selection.length;
    if (event.shiftKey || event.ctrlKey || event.metaKey)
      editor.set({ selection: isChosen ? others : [...others, part.id] });
    else if (event.button === 0 || !isChosen) editor.set({ selection: [part.id] });
    if (part !== view) startDrag(editor, event, { part }, captionOf(model, part).title);
  }

  function onClick(event: MouseEvent): void {
    const target = event.target as HTMLElement;
    const opener =
      event.detail === 2
        ? target
            .closest("[data-part]")
            ?.querySelector<HTMLElement>(":scope > [data-opens], :scope > header > [data-opens]")
        : target.closest<HTMLElement>("[data-opens]");
    const opens = opener?.dataset.opens;
    const part = partOf(model, target);
    if (opens) editor.goInto(model.parts.get(opens));
    else if (!part && target.matches(".react-flow__pane")) editor.set({ selection: [] });
    if (part) editor.focus("diagram");
  }

  function onContextMenu(event: MouseEvent): void {
    event.preventDefault();
    // The menu key sends this to the diagram as a whole.
    const chosen =
      event.target === event.currentTarget &&
      event.currentTarget.querySelector("[aria-selected=true]");
    if (!chosen && !partOf(model, event.target)) editor.set({ selection: [] });
    const box = chosen ? chosen.getBoundingClientRect() : undefined;
    showPartMenu(editor, box ? { clientX: box.left + 20, clientY: box.bottom } : event);
  }

  const isBare = !view.children.length && !["feature", "model"].includes(view.head.kind);
  return (
    <div className="bh-workspace" inert={model.isBroken}>
      {view.head.kind === "fuzzy" && <Terms model={model} variable={view} />}
      <Canvas
        aria-label="Diagram"
        aria-multiselectable
        {...{ diagram, classes, remarks, onPointerDown, onClick, onContextMenu }}
        subject={`${view.path.slice(1)} ${captionOf(model, itemOf(view)).title} ${itemOf(view).head.kind}`}
        focus={selection.at(-1)}
        staysFramed={isNetwork(view.head) || diagram.cards.length < 40}
        onKeyDown={(event) => onDiagramKey(editor, event)}
      >
        {isBare && (
          <p className="bh-invitation">Drag something here from the catalog on the left.</p>
        )}
      </Canvas>
    </div>
  );
}

/** How well each term of a fuzzy variable fits each value. */
function Terms({ model, variable }: { model: Model; variable: Part }): ReactNode {
  const editor = useEditor();
  const chosen = useEditorState((it) => it.selection.at(-1));
  const pending = useEditorState((it) => it.pending);
  const curves = variable.children.flatMap((part): Curve[] => {
    const head = pending?.id === part.id ? pending.head : part.head;
    if (head.kind !== "term" || head.value.kind !== "call" || !canPlot(head.value.arguments))
      return [];
    const { value } = head;
    return [
      {
        label: spaced(head.name),
        name: value.name,
        list: value.arguments,
        isFaint: chosen !== undefined && chosen !== variable.id && chosen !== part.id,
        onChange: (list) => editor.update(part, { ...head, value: { ...value, arguments: list } }),
        onTouch: () => editor.show(part),
      },
    ];
  });
  if (!curves.length) return null;
  return (
    <div className="bh-terms">
      <CurvePlot
        scope={scopeOf(model, variable)}
        curves={curves}
        width={600}
        height={230}
        isLabeled
      />
    </div>
  );
}
