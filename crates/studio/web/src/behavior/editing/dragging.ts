/** One way of dragging for the catalog, the parts of a diagram, and new transitions. */

import type { PointerEvent as PressEvent } from "react";
import type { Model, Part } from "../model/model";
import { type Drop, dropOf, type Load } from "./drops";
import type { Editor } from "./editor";

const LEAST_PIXELS = 5;

/** The part that an element of a diagram stands for. */
export function partOf(model: Model | undefined, target: EventTarget | null): Part | undefined {
  const id =
    target instanceof Element
      ? target.closest<HTMLElement>("[data-part]")?.dataset.part
      : undefined;
  return id === undefined ? undefined : model?.parts.get(id.split(":")[0] ?? id);
}

export function startDrag(
  editor: Editor,
  press: PressEvent,
  load: Load,
  label: string,
  onDrop?: () => void,
): void {
  if (press.button !== 0) return;
  const { clientX: startX, clientY: startY } = press;
  const model = editor.state.model;
  const listening = new AbortController();
  const ghost = document.createElement("div");
  ghost.className = "from" in load ? `bh-wire ${load.end}` : "bh-ghost";
  ghost.textContent = "from" in load ? "" : label;

  function dropAt({ clientX, clientY }: PointerEvent): Drop | undefined {
    const element = document.elementFromPoint(clientX, clientY);
    const { situation } = editor;
    // The load of a drag that has outlived its model may be another part by now.
    const isStale = !("offer" in load) && situation?.model.parts !== model?.parts;
    if (!situation || isStale || !element?.closest("[role=tree]")) return undefined;
    const box = element.closest("[data-part]")?.getBoundingClientRect();
    const height = box ? (clientY - box.top) / box.height : 0;
    try {
      return dropOf(situation, load, { part: partOf(situation.model, element), height });
    } catch {
      // An offer that cannot be made yet has no place. A click on it says why.
      return undefined;
    }
  }

  function onMove(event: PointerEvent): void {
    const [across, down] = [event.clientX - startX, event.clientY - startY];
    const length = Math.hypot(across, down);
    if (!ghost.isConnected && length < LEAST_PIXELS) return;
    if (!ghost.isConnected) document.body.append(ghost);
    const drop = dropAt(event);
    ghost.classList.toggle("refused", !drop);
    ghost.style.transform =
      "from" in load
        ? `translate(${startX}px, ${startY}px) rotate(${Math.atan2(down, across)}rad)`
        : `translate(${event.clientX + 12}px, ${event.clientY + 8}px)`;
    if ("from" in load) ghost.style.width = `${length}px`;
    const shown = editor.state.drop;
    if (shown?.id !== drop?.id || shown?.where !== drop?.where)
      editor.set({ drop: drop && { id: drop.id, where: drop.where } });
  }

  function end(event?: PointerEvent): void {
    listening.abort();
    if (!ghost.isConnected) return;
    ghost.remove();
    editor.set({ drop: undefined });
    const drop = event && dropAt(event);
    if (!drop) return;
    editor.run(() => drop.edit);
    onDrop?.();
    editor.focus("diagram");
  }

  const options = { signal: listening.signal, capture: true };
  addEventListener("pointermove", onMove, options);
  addEventListener("pointerup", end, options);
  addEventListener("pointercancel", () => end(), options);
  addEventListener("keydown", (event) => event.key === "Escape" && end(), options);
}
