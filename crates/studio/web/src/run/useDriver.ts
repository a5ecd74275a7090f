/** Turns keys and the pointer into steering for the selected entity, while it is under control. */

import { useLayoutEffect, useRef, useState } from "react";
import type { MapPointer, Point, Stance } from "../map/types";
import { notifyError } from "../shell/notices";
import { type Course, canAct, isBehind, type Steering } from "./model";
import { command, isTyped, type Run } from "./useRun";

export type Tool = "move" | "aim" | "fire";
export const STANCES: Stance[] = ["standing", "kneeling", "prone"];

/** By the keys' places, so that they lie the same on any keyboard. */
const DIRECTIONS: Record<string, Point> = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};
const HELD = new Set([...Object.keys(DIRECTIONS), "ShiftLeft", "ShiftRight", "Space", "KeyF"]);
/** Meters ahead at which one fires who has not pointed anywhere. */
const AHEAD = 50;

export interface Settings {
  /** What a press on the map does. */
  tool: Tool;
  /** A multiple of the usual speed. */
  pace: number;
  stance: Stance | null;
}

export interface Driver extends Settings {
  entity: string;
  change: (settings: Partial<Settings>) => void;
  /** Whether it claims the event. */
  onPointer: (pointer: MapPointer) => boolean;
}

interface Hands {
  keys: Set<string>;
  pointer?: Point;
  isPressed: boolean;
  /** Where a press has sent the entity, and where one has made it aim. */
  goal?: Point;
  mark?: Point;
}

const atRest = (): Hands => ({ keys: new Set(), isPressed: false });

export function useDriver(run: Run, active: boolean): Driver | undefined {
  const { frame, selected, connection } = run;
  const { standing } = frame;
  // What was driven earlier is only watched.
  const isNow =
    canAct(standing) && !standing.isReview && (!isBehind(standing) || standing.takes.length > 0);
  const entity =
    isNow && selected !== null && standing.driven.includes(selected) ? selected : undefined;
  const [settings, setSettings] = useState<Settings>({ tool: "move", pace: 1, stance: null });
  const hands = useRef(atRest());
  const outbox = useRef<{ last: string; waiting?: Steering[] }>({ last: "" });

  /** Steering that piles up is skipped, except where the trigger changes. */
  async function steer(now = settings): Promise<void> {
    const figure = frame.figures.find((it) => it.name === entity);
    if (!figure) return;
    const angle = ((figure.heading ?? 0) * Math.PI) / 180;
    const ahead: Point = [figure.x + AHEAD * Math.sin(angle), figure.y + AHEAD * Math.cos(angle)];
    const [steering, box] = [steeringOf(hands.current, now, ahead), outbox.current];
    if (JSON.stringify(steering) === box.last) return;
    box.last = JSON.stringify(steering);
    const isBusy = box.waiting !== undefined;
    box.waiting = [...(box.waiting ?? []).filter((it) => it.fires && !steering.fires), steering];
    if (isBusy) return;
    for (let next = box.waiting.shift(); next; next = box.waiting.shift())
      await connection.send("act", { act: "steer", entity, steering: next }).catch(notifyError);
    box.waiting = undefined;
  }

  /** A recording begins with the first move. */
  function begin(): void {
    const { takes, reached } = frame.standing;
    if (takes.length && !frame.isPlaying && reached === 0)
      command(run, "control", { playing: true });
  }

  function change(news: Partial<Settings>): void {
    if (news.tool === "move") hands.current.mark = undefined;
    setSettings({ ...settings, ...news });
    void steer({ ...settings, ...news });
  }

  // Before the page paints, so that no key is lost once it shows the controls.
  useLayoutEffect(() => {
    if (entity === undefined) return;
    function onKey(event: KeyboardEvent): void {
      const { keys } = hands.current;
      const isDown = event.type === "keydown";
      if (isDown ? !active || isTyped(event) : !keys.has(event.code)) return;
      const stance = STANCES[Number(event.code.replace("Digit", "")) - 1];
      if (!HELD.has(event.code) && !stance && event.code !== "Escape") return;
      event.preventDefault();
      event.stopPropagation();
      if (stance) change({ stance });
      else if (event.code === "Escape") hands.current = atRest();
      else if (isDown) keys.add(event.code);
      else keys.delete(event.code);
      if (event.code in DIRECTIONS) hands.current.goal = undefined;
      if (!stance) void steer();
      if (isDown && event.code in DIRECTIONS) begin();
    }
    function letGo(): void {
      hands.current.keys.clear();
      hands.current.isPressed = false;
      void steer();
    }
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", onKey, { signal, capture: true });
    addEventListener("keyup", onKey, { signal, capture: true });
    addEventListener("blur", letGo, { signal });
    return () => listening.abort();
  });

  // Another entity or take starts at rest.
  useLayoutEffect(() => {
    hands.current = atRest();
    outbox.current = { last: "" };
    setSettings((it) => ({ ...it, stance: null }));
  }, [entity, frame.generation]);

  function onPointer({ kind, point }: MapPointer): boolean {
    const now = hands.current;
    if (kind === "leave" || kind === "context" || kind === "double") return false;
    now.pointer = point;
    if (kind === "down" || kind === "up") now.isPressed = kind === "down";
    if (now.isPressed && settings.tool === "move") now.goal = point;
    else if (now.isPressed) now.mark = point;
    void steer();
    if (kind === "down") begin();
    return true;
  }

  return entity === undefined ? undefined : { ...settings, entity, change, onPointer };
}

function steeringOf(hands: Hands, { tool, pace, stance }: Settings, ahead: Point): Steering {
  const { keys, goal, mark, pointer, isPressed } = hands;
  const speed = keys.has("ShiftLeft") || keys.has("ShiftRight") ? 2 * pace : pace;
  const along = (axis: 0 | 1): number =>
    [...keys].reduce((sum, key) => sum + (DIRECTIONS[key]?.[axis] ?? 0), 0);
  const direction: Point = [along(0), along(1)];
  let course: Course = goal ? { GoTo: { point: goal, speed } } : "Stop";
  if (direction.some(Boolean)) course = { Go: { direction, speed } };
  const aim = keys.has("Space") || keys.has("KeyF") ? (pointer ?? ahead) : (mark ?? null);
  return { course, stance, aim, fires: keys.has("Space") || (isPressed && tool === "fire") };
}
