/** The open tabs, which survive a reload. */

import type { ReactNode } from "react";
import { create } from "zustand";
import type { Entry } from "./folder";
import { recall, remember } from "./storage";

export type TabKind = Exclude<Entry["kind"], "folder"> | "welcome";

/** One of each kind and path is open at most. Its further fields are the view's own, as JSON. */
export interface Tab {
  kind: TabKind;
  path: string;
  title?: string;
  /** What closing it would lose, other than edits of its file. The user is asked first. */
  atStake?: string;
  [detail: string]: unknown;
}

export interface ViewProps {
  tab: Tab;
  /** A tab behind another stays mounted, and should then neither draw nor take keys. */
  active: boolean;
  /** For the toolbar. */
  extra?: ReactNode;
}

const WELCOME: Tab = { kind: "welcome", path: "", title: "Start" };

export const useTabs = create<{ tabs: Tab[]; active: string }>(() => ({ tabs: [], active: "" }));

export const idOf = ({ kind, path }: Tab): string => `${kind} ${path}`;

/** Whether the tab edits the file at its path, which is then open before its view is shown. */
export const editsFile = ({ kind }: Tab): boolean =>
  ["behavior", "scenario", "experiment", "text"].includes(kind);

/** Shows a tab. One that is open takes on the details given. */
export function openTab(tab: Tab): void {
  if (!useTabs.getState().tabs.some((it) => idOf(it) === idOf(tab)))
    useTabs.setState(({ tabs }) => ({ tabs: [...tabs, tab] }));
  updateTab(tab);
  useTabs.setState({ active: idOf(tab) });
}

/** Changes the details of an open tab, and leaves it where it is. */
export function updateTab(tab: Tab): void {
  const merged = (it: Tab): Tab => (idOf(it) === idOf(tab) ? { ...it, ...tab } : it);
  useTabs.setState(({ tabs }) => ({ tabs: tabs.map(merged) }));
}

export const openWelcome = (): void => openTab(WELCOME);

export function closeTab(tab: Tab): void {
  const { tabs, active } = useTabs.getState();
  const index = tabs.findIndex((it) => idOf(it) === idOf(tab));
  const rest = tabs.filter((_, place) => place !== index);
  const neighbor = rest[Math.max(0, index - 1)];
  useTabs.setState({
    tabs: rest,
    active: active === idOf(tab) && neighbor ? idOf(neighbor) : active,
  });
  if (!neighbor) openWelcome();
}

export function startTabs(): void {
  useTabs.setState(recall("tabs") ?? { tabs: [WELCOME], active: idOf(WELCOME) });
  useTabs.subscribe((state) => remember("tabs", state));
}
