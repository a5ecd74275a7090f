/** What can be added to the view: by dragging, by a click, or by searching and Enter. */

import { ChevronDown, ChevronRight } from "lucide-react";
import { Fragment, type KeyboardEvent, memo, type ReactNode, useMemo, useState } from "react";
import { iconOf } from "../canvas/icons";
import { add } from "../editing/commands";
import { startDrag } from "../editing/dragging";
import { useEditor } from "../editing/editor";
import { type Offer, offersFor } from "../editing/offers";
import { search } from "../forms/Picker";
import type { Model, Part } from "../model/model";
import { Coded } from "./Problems";

export const Catalog = memo(({ model, view }: { model: Model; view: Part }): ReactNode => {
  const editor = useEditor();
  const offers = useMemo(() => offersFor(model, view), [model, view]);
  const [query, setQuery] = useState("");
  const [at, setAt] = useState(0);
  const [toggled, setToggled] = useState<string[]>([]);
  const [hovered, setHovered] = useState<Offer>();
  const found = search(offers, query);
  const isOpen = (group: string): boolean =>
    (group === offers[0]?.group) !== toggled.includes(group);
  const explained = hovered && found.includes(hovered) ? hovered : query ? found[at] : undefined;

  function take(offer: Offer | undefined): void {
    if (offer) add(editor, offer);
    setQuery("");
    editor.focus("diagram");
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setAt(Math.max(0, Math.min(found.length - 1, at + step)));
    else if (event.key === "Enter" && query) take(found[at]);
    else if (event.key === "Escape") take(undefined);
    else return;
    event.preventDefault();
  }

  if (!offers.length) return null;
  return (
    <section className="bh-catalog" aria-label="Catalog">
      <input
        type="search"
        aria-label="Search the catalog"
        placeholder="Search the catalog"
        value={query}
        onFocus={(event) => event.target.select()}
        onChange={(event) => {
          setQuery(event.target.value);
          setAt(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div onPointerLeave={() => setHovered(undefined)}>
        {found.map((offer, index) => {
          const { group, label, tone, icon } = offer;
          const [Icon, Chevron] = [iconOf(icon), isOpen(group) ? ChevronDown : ChevronRight];
          return (
            <Fragment key={`${group} ${label}`}>
              {!query && group !== found[index - 1]?.group && (
                <button
                  type="button"
                  className="bh-entry group"
                  aria-expanded={isOpen(group)}
                  onClick={() =>
                    setToggled(
                      toggled.includes(group)
                        ? toggled.filter((it) => it !== group)
                        : [...toggled, group],
                    )
                  }
                >
                  <Chevron aria-hidden />
                  <span>{group}</span>
                </button>
              )}
              {(query || isOpen(group)) && (
                <button
                  type="button"
                  className={`bh-entry offer tone-${tone}`}
                  aria-current={!!query && index === at}
                  onPointerEnter={() => setHovered(offer)}
                  onFocus={() => setHovered(offer)}
                  onPointerDown={(event) =>
                    startDrag(editor, event, { offer }, label, () => setQuery(""))
                  }
                  onClick={() => take(offer)}
                >
                  <Icon aria-hidden />
                  <span>{label}</span>
                </button>
              )}
            </Fragment>
          );
        })}
        {!found.length && <p className="hint">Nothing has that name.</p>}
      </div>
      <p className="hint explanation">
        <Coded
          text={
            explained?.doc ||
            "Drag an entry into the diagram, or click it to add it at the selection."
          }
        />
      </p>
    </section>
  );
});
