/** The one context menu of the page. */

import type { LucideIcon } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from "react";
import { create } from "zustand";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  keys?: string;
  disabled?: boolean;
  /** Whether a line comes before it. */
  separated?: boolean;
  run: () => unknown;
}

interface Menu {
  x: number;
  y: number;
  items: MenuItem[];
}

const useMenu = create<{ menu?: Menu }>(() => ({}));
const close = (): void => useMenu.setState({ menu: undefined });

export function showMenu(
  at: { clientX: number; clientY: number; preventDefault?: () => void },
  items: MenuItem[],
): void {
  at.preventDefault?.();
  useMenu.setState({ menu: { x: at.clientX, y: at.clientY, items } });
}

export function showMenuBelow(element: Element, items: MenuItem[]): void {
  const { left, bottom } = element.getBoundingClientRect();
  showMenu({ clientX: left, clientY: bottom + 4 }, items);
}

export function MenuHost(): ReactNode {
  const { menu } = useMenu();
  const box = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const element = box.current;
    if (!menu || !element) return;
    const before = document.activeElement;
    element.style.left = `${Math.min(menu.x, innerWidth - element.offsetWidth - 4)}px`;
    element.style.top = `${Math.min(menu.y, innerHeight - element.offsetHeight - 4)}px`;
    element.querySelector<HTMLElement>("button:enabled")?.focus();
    const closeOutside = (event: Event): void => {
      if (!element.contains(event.target as Node)) close();
    };
    addEventListener("pointerdown", closeOutside, true);
    return () => {
      removeEventListener("pointerdown", closeOutside, true);
      if (before instanceof HTMLElement && document.activeElement === document.body) before.focus();
    };
  }, [menu]);

  if (!menu) return null;
  return (
    <div ref={box} className="menu" role="menu" onKeyDown={moveFocus}>
      {menu.items.flatMap(({ label, icon: Icon, keys, disabled, separated, run }) => [
        separated && <hr key={`before ${label}`} />,
        <button
          key={label}
          type="button"
          role="menuitem"
          disabled={disabled}
          onClick={() => {
            close();
            run();
          }}
        >
          {Icon && <Icon aria-hidden />}
          {label}
          {keys && <kbd aria-hidden>{keys}</kbd>}
        </button>,
      ])}
    </div>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  event.stopPropagation();
  if (event.key === "Escape" || event.key === "Tab") close();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")];
  items.at((items.indexOf(event.target as HTMLElement) + step) % items.length)?.focus();
}
