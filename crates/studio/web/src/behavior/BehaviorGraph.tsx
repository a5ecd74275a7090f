/** A behavior to look at, with marks on its nodes. */

import { ArrowLeft } from "lucide-react";
import { type MouseEvent, type ReactNode, useEffect, useMemo, useState } from "react";
import { messageOf } from "../api";
import { Button, Empty } from "../ui/controls";
import { Canvas } from "./canvas/Canvas";
import { diagramOf, Looks } from "./canvas/diagram";
import {
  below,
  calleeOf,
  itemOf,
  lineage,
  type Model,
  type Part,
  partAt,
  readModel,
  viewFor,
} from "./model/model";
import { sayVersion, spaced } from "./model/wording";

export type Mark = "active" | "breakpoint" | "stopped";

export interface BehaviorGraphProps {
  text: string;
  /** Of the file, to name the diagram. */
  path?: string;
  /** The behavior to show until the user picks another: its name, or an offset in it. */
  definition?: string | number;
  /** By the offset, in UTF-8 bytes, at which a node, state, transition or clause starts. */
  marks?: Iterable<readonly [offset: number, mark: Mark]>;
  /** Gets the offsets, in UTF-8 bytes, of what was clicked. */
  onNodeClick?: (start: number, end: number) => void;
}

type Marked = [Part, Mark][];

export function BehaviorGraph(props: BehaviorGraphProps): ReactNode {
  const { text, path, definition, marks, onNodeClick } = props;
  const [read, setRead] = useState<{ model?: Model; problem?: string }>({});
  const [picked, setPicked] = useState<{ under: typeof definition; trail: string[] }>();
  useEffect(() => {
    let isWanted = true;
    readModel(text, []).then(
      ({ model }) => isWanted && setRead({ model }),
      (error) => isWanted && setRead({ problem: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [text]);

  const { model, problem } = read;
  const marked = model?.text === text ? markedParts(model, marks) : [];
  const trail = picked && picked.under === definition ? picked.trail : [];
  const view =
    model && (model.parts.get(trail.at(-1) ?? "none") ?? firstView(model, definition, marked));
  const diagram = useMemo(() => model && view && diagramOf(model, view), [model, view]);
  if (!model || !view || !diagram) {
    const reason =
      problem ?? (model && (model.problems[0]?.message ?? "The file has no behavior."));
    return reason ? <Empty title="Nothing to draw">{reason}</Empty> : null;
  }

  const looks = new Looks(diagram);
  for (const [part, mark] of marked) {
    looks.add(part, mark);
    if (mark !== "breakpoint")
      for (const holder of lineage(part.parent)) looks.add(holder, "active");
  }
  for (const part of callsUnderWay(model, view, marked))
    for (const it of lineage(part)) looks.add(it, "active");
  const stop = marked.find(([part, mark]) => mark === "stopped" && lineage(part).includes(view));
  const busy = marked.findLast(([part, mark]) => mark === "active" && lineage(part).includes(view));
  const go = (next: string[]): void => setPicked({ under: definition, trail: next });

  function onClick(event: MouseEvent): void {
    const target = event.target as HTMLElement;
    const opened = model?.parts.get(
      target.closest<HTMLElement>("[data-opens]")?.dataset.opens ?? "none",
    );
    const part = model?.parts.get(
      target.closest<HTMLElement>("[data-part]")?.dataset.part ?? "none",
    );
    if (model && opened) go([...trail, versionInUse(model, opened, marked).id]);
    else if (part?.parent?.parent) onNodeClick?.(...part.bytes);
  }

  return (
    <div className="view bh-graph">
      <div className="toolbar">
        <Button
          icon={ArrowLeft}
          label="Back"
          look="quiet"
          disabled={!trail.length}
          onClick={() => go(trail.slice(0, -1))}
        />
        <select
          aria-label="Behavior shown"
          value={itemOf(view).id}
          onChange={(event) => go([...trail, event.target.value])}
        >
          {model.root.children.map(({ id, head }) =>
            head.kind === "behavior" || id === itemOf(view).id ? (
              <option key={id} value={id}>
                {"name" in head && spaced(head.name)}
                {head.kind === "behavior" &&
                  head.version.length > 0 &&
                  ` for ${sayVersion(head.version)}`}
              </option>
            ) : null,
          )}
        </select>
      </div>
      <Canvas
        aria-label={`Diagram of ${path ?? "the behavior"}`}
        diagram={diagram}
        subject={`${path} ${view.id}`}
        classes={looks.classes}
        focus={stop?.[0].id}
        interest={busy?.[0].id}
        staysFramed
        onClick={onClick}
      />
    </div>
  );
}

export default BehaviorGraph;

function markedParts(model: Model, marks: BehaviorGraphProps["marks"]): Marked {
  return [...(marks ?? [])].flatMap(([offset, mark]): Marked => {
    const part = partAt(model.root, offset);
    return part ? [[part, mark]] : [];
  });
}

const isBusy = (item: Part, marked: Marked): boolean =>
  marked.some(([part, mark]) => mark !== "breakpoint" && itemOf(part) === item);

function versionInUse(model: Model, part: Part, marked: Marked): Part {
  const versions = part.head.kind === "behavior" ? model.behaviors.get(part.head.name) : [];
  return versions?.find((it) => isBusy(it, marked)) ?? part;
}

/** Without a definition, it shows where the run has stopped, and else the first behavior. */
function firstView(
  model: Model,
  definition: string | number | undefined,
  marked: Marked,
): Part | undefined {
  const stop = definition === undefined ? marked.find(([, mark]) => mark === "stopped") : undefined;
  const inside = typeof definition === "number" ? partAt(model.root, definition) : stop?.[0];
  if (inside) return viewFor(inside);
  const [first] = model.behaviors.get(String(definition)) ?? [...model.behaviors.values()][0] ?? [];
  return first && versionInUse(model, first, marked);
}

/** The calls in a view that lead to what is active, where no other call there could. */
function callsUnderWay(model: Model, view: Part, marked: Marked): Part[] {
  const callee = (part: Part): Part | undefined =>
    part.head.kind === "leaf" ? calleeOf(model, part, part.head.value) : undefined;
  const known = new Map<Part, boolean>();
  function leadsOn(part: Part): boolean {
    const first = callee(part);
    if (first?.head.kind !== "behavior") return false;
    if (!known.has(first)) {
      known.set(first, false);
      const versions = model.behaviors.get(first.head.name) ?? [];
      known.set(
        first,
        versions.some((it) => isBusy(it, marked) || below(it).some(leadsOn)),
      );
    }
    return known.get(first) ?? false;
  }
  if (!marked.length) return [];
  const state = marked.findLast(
    ([it, mark]) => mark !== "breakpoint" && it.head.kind === "state" && it.parent === view,
  );
  const calls = below(state?.[0] ?? view).filter(leadsOn);
  return calls.length === 1 ? calls : [];
}
