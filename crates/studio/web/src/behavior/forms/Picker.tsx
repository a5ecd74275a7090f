/** A button that opens a list to search, in which each entry says what it means. */

import { ChevronDown, SquareFunction } from "lucide-react";
import {
  Fragment,
  type KeyboardEvent,
  type ReactNode,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { createPortal } from "react-dom";

export interface Pick {
  group: string;
  label: string;
  doc?: string;
  run: () => void;
}

interface Props {
  label: string;
  /** Without it, the button is only an icon. */
  shown?: string;
  isBlank?: boolean;
  picks: () => Pick[];
}

/** Those that match, the best first: by whole name, by its start, within it, and by meaning. */
export function search<T extends { label: string; doc?: string }>(
  entries: T[],
  typed: string,
): T[] {
  const query = typed.trim().toLowerCase().replaceAll("_", " ");
  if (!query) return entries;
  const rankOf = ({ label, doc = "" }: T): number => {
    const name = label.toLowerCase();
    return [
      name === query,
      name.startsWith(query),
      name.includes(query),
      doc.toLowerCase().includes(query),
    ].indexOf(true);
  };
  return entries.filter((it) => rankOf(it) >= 0).sort((a, b) => rankOf(a) - rankOf(b));
}

export function Picker({ label, shown, isBlank, picks }: Props): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState<Pick[]>();
  function close(pick?: Pick): void {
    setOpen(undefined);
    button.current?.focus();
    pick?.run();
  }
  return (
    <>
      <button
        ref={button}
        type="button"
        className={["bh-picker", shown === undefined && "icon-only", isBlank && "blank"]
          .filter(Boolean)
          .join(" ")}
        aria-label={shown === undefined ? `Use something else for ${label}` : `${label}: ${shown}`}
        aria-haspopup="listbox"
        aria-expanded={!!open}
        title={shown ?? "Use a measurement, a variable or a calculation"}
        onMouseDown={(event) => open && event.preventDefault()}
        onClick={() => (open ? close() : setOpen(picks()))}
      >
        {shown !== undefined && <span>{shown}</span>}
        {shown === undefined ? <SquareFunction aria-hidden /> : <ChevronDown aria-hidden />}
      </button>
      {open &&
        button.current &&
        createPortal(
          <List
            anchor={button.current}
            picks={open}
            onClose={close}
            onLeave={() => setOpen(undefined)}
          />,
          document.body,
        )}
    </>
  );
}

interface ListProps {
  anchor: HTMLElement;
  picks: Pick[];
  onClose: (pick?: Pick) => void;
  onLeave: () => void;
}

function List({ anchor, picks, onClose, onLeave }: ListProps): ReactNode {
  const [box, input, id] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null), useId()];
  const [query, setQuery] = useState("");
  const [at, setAt] = useState(0);
  const found = search(picks, query);

  useLayoutEffect(() => {
    const [element, { right, bottom }] = [box.current, anchor.getBoundingClientRect()];
    if (!element) return;
    element.style.left = `${Math.max(4, right - element.offsetWidth)}px`;
    element.style.top = `${Math.max(4, Math.min(bottom + 2, innerHeight - element.offsetHeight - 6))}px`;
    input.current?.focus();
  }, [anchor, box, input]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && !["Enter", "Escape", "Tab"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!step) {
      onClose(event.key === "Enter" ? found[at] : undefined);
      return;
    }
    const next = Math.max(0, Math.min(found.length - 1, at + step));
    setAt(next);
    document.getElementById(`${id}${next}`)?.scrollIntoView({ block: "nearest" });
  }

  return (
    <div ref={box} className="bh-list">
      <input
        ref={input}
        role="combobox"
        aria-label="Search"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={`${id}${at}`}
        placeholder="Search"
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setAt(0);
        }}
        onKeyDown={onKeyDown}
        onBlur={onLeave}
      />
      <div id={id} role="listbox" tabIndex={-1} onMouseDown={(event) => event.preventDefault()}>
        {found.map((pick, index) => (
          <Fragment key={`${pick.group} ${pick.label}`}>
            {!query && pick.group !== found[index - 1]?.group && <h3>{pick.group}</h3>}
            <button
              type="button"
              role="option"
              tabIndex={-1}
              id={`${id}${index}`}
              aria-label={pick.label}
              aria-selected={index === at}
              onClick={() => onClose(pick)}
            >
              <b>{pick.label}</b>
              {pick.doc && <span>{pick.doc.replaceAll("`", "")}</span>}
            </button>
          </Fragment>
        ))}
        {!found.length && <p className="hint">Nothing that fits here has that name.</p>}
      </div>
    </div>
  );
}
