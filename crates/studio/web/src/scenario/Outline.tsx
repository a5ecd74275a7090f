/** A list of all that the scenario has. */

import {
  CircleAlert,
  CircleDashed,
  Flag,
  FlagTriangleRight,
  type LucideIcon,
  Mountain,
  Network,
  Plus,
  Route,
  Settings,
  Square,
  User,
  Users,
  Zap,
} from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { lookOf, sideColors } from "../map/symbols";
import { notifyError } from "../shell/notices";
import { Button } from "../ui/controls";
import { showMenuBelow } from "../ui/menu";
import { append, set } from "./edits";
import { addStandardBehaviors, STANDARD_BEHAVIORS } from "./files";
import { isSame, keysAt, listAt, type Path, type Table, tablesAt } from "./model";
import { FEATURES, freeName, isFaulty, nameOf } from "./things";
import { type Editor, useEditor } from "./useScenario";

interface Row {
  thing: Path;
  icon: LucideIcon;
  depth?: number;
  color?: string;
  note?: string;
}

/** Sides, their units, and their entities. */
function forces({ data, scene, units, entities }: Editor): Row[] {
  const listings = tablesAt(data, ["entity"]);
  const listed = new Set(listings.map((it) => it.name));
  const described = new Map(entities.map((it) => [it.listing, it]));
  const members = [
    ...listings.map((it, index) => ({
      thing: ["entity", index],
      note: it.count === undefined ? undefined : `× ${it.count}`,
      entity: described.get(String(it.name)),
    })),
    ...entities
      .filter((it) => !listed.has(it.listing))
      .map((entity) => ({ thing: ["forces", entity.name], note: undefined, entity })),
  ];
  function under(side: string | null, unit: string | null, depth: number): Row[] {
    const color = sideColors[lookOf(scene, { side }).affiliation];
    const own = members.filter(
      ({ entity }) => (entity?.unit ?? null) === unit && (unit || (entity?.side ?? null) === side),
    );
    const parts = units.filter((it) => it.superior === unit && (unit || it.side === side));
    return [
      ...own.map(({ thing, note }) => ({ thing, note, icon: User, depth, color })),
      ...parts.flatMap((it) => [
        { thing: ["unit", it.name], icon: Users, depth, color },
        ...under(it.side, it.name, depth + 1),
      ]),
    ];
  }
  const unread = keysAt(data, ["unit"]).filter((name) => !units.some((it) => it.name === name));
  return [
    ...scene.sides.flatMap(({ name, affiliation }) => [
      { thing: ["side", name], icon: Flag, color: sideColors[affiliation] },
      ...under(name, null, 1),
    ]),
    ...under(null, null, 0),
    ...unread.map((name) => ({ thing: ["unit", name], icon: Users })),
  ];
}

function rowsAt(data: Table, path: Path, icon: LucideIcon): Row[] {
  const steps = [...keysAt(data, path), ...listAt(data, path).keys()];
  return steps.map((step) => ({ thing: [...path, step], icon }));
}

export function Outline(): ReactNode {
  const editor = useEditor();
  const { data, selection, change, select, isReadable } = editor;
  const list = useRef<HTMLElement>(null);
  useEffect(() => {
    if (selection.length === 0) return;
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [selection]);

  async function addNamed(section: string, table: Table): Promise<void> {
    const path = [section, freeName(section, keysAt(data, [section]))];
    if (await change([set(path, table)])) select(path);
  }
  async function addGroupBehavior(): Promise<void> {
    const behavior = editor.behaviors[0]?.name ?? STANDARD_BEHAVIORS;
    if (behavior === STANDARD_BEHAVIORS) await addStandardBehaviors(editor.file);
    const index = listAt(data, ["assign"]).length;
    if (await change([append(["assign"], { marking: "*", behavior })])) select(["assign", index]);
  }
  const additions = [
    { label: "Side", icon: Flag, run: () => addNamed("side", {}) },
    { label: "Empty unit", icon: Users, run: () => addNamed("unit", {}) },
    { label: "Group behavior", icon: Network, run: () => addGroupBehavior().catch(notifyError) },
    { label: "Event", icon: Zap, run: () => addNamed("event", { at: "1 min" }) },
  ];

  const sections: Record<string, Row[]> = {
    Forces: forces(editor),
    "Group behaviors": rowsAt(data, ["assign"], Network),
    "Routes and areas": [
      ...rowsAt(data, ["route"], Route),
      ...rowsAt(data, ["area"], CircleDashed),
    ],
    "On the ground": [...FEATURES.keys()].flatMap((kind) =>
      rowsAt(data, ["terrain", kind], kind === "hill" ? Mountain : Square),
    ),
    Events: rowsAt(data, ["event"], Zap),
  };
  const general: Row[] = [
    { thing: [], icon: Settings },
    { thing: ["terrain"], icon: Mountain },
    { thing: ["end"], icon: FlagTriangleRight },
  ];
  const button = ({ thing, icon: Icon, depth = 0, color, note }: Row): ReactNode => (
    <button
      key={JSON.stringify(thing)}
      type="button"
      aria-current={isSame(thing, selection)}
      style={{ paddingLeft: 10 + depth * 11 }}
      onClick={() => select(thing)}
    >
      <Icon aria-hidden color={color} />
      <span>{nameOf(data, thing)}</span>
      {note && <small>{note}</small>}
      {isFaulty(editor, thing) && editor.data.duration !== undefined && (
        <CircleAlert className="is-faulty" aria-label="has an error" />
      )}
    </button>
  );
  return (
    <nav ref={list} className="sidebar scenario-outline" aria-label="Contents" inert={!isReadable}>
      <h2>
        Scenario
        <Button
          icon={Plus}
          look="quiet"
          label="Add a side, group behavior or event"
          onClick={(event) => showMenuBelow(event.currentTarget, additions)}
        />
      </h2>
      {general.map(button)}
      {Object.entries(sections).map(
        ([title, rows]) =>
          rows.length > 0 && (
            <details key={title} open>
              <summary>{title}</summary>
              {rows.map(button)}
            </details>
          ),
      )}
    </nav>
  );
}
