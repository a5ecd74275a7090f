import type { Node, NodeProps } from "@xyflow/react";
import { ChevronRight, MoveRight, StickyNote, Zap } from "lucide-react";
import { createContext, memo, type ReactNode, useContext } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import { type Card, type Row, SIZES } from "./cards";
import "./cards.css";
import { iconOf } from "./icons";

export type CardNode = Node<{ card: Card; signature: string }, "card">;

export interface Dress {
  /** Makes the ids of elements differ from those of other diagrams in the page. */
  prefix: string;
  classes: ReadonlyMap<string, string>;
  /** What is wrong with a part. */
  remarks?: ReadonlyMap<string, string>;
}

/** A store, so that a change of selection renders only the cards that it concerns. */
export const DressContext = createContext<StoreApi<Dress>>(
  createStore<Dress>(() => ({ prefix: "", classes: new Map() })),
);

function useDress(id: string, base: string, label: string, hint?: string): Record<string, unknown> {
  const store = useContext(DressContext);
  const classes = useStore(store, (it) => it.classes.get(id) ?? "");
  const remark = useStore(store, (it) => it.remarks?.get(id));
  return {
    id: store.getState().prefix + id,
    className: `${base}${classes}`,
    role: "treeitem",
    title: remark ?? hint,
    "aria-label": label,
    "aria-selected": classes.includes("selected"),
    "aria-current": /active|stopped/.test(classes) || undefined,
    "aria-invalid": classes.includes("error") || undefined,
    "data-part": id,
  };
}

function Opener({ id, label }: { id: string | undefined; label: string }): ReactNode {
  if (id === undefined) return null;
  return (
    <button
      type="button"
      className="opener"
      tabIndex={-1}
      data-opens={id}
      title={`Go into ${label}`}
    >
      <ChevronRight aria-hidden />
    </button>
  );
}

function RowView({ row }: { row: Row }): ReactNode {
  const Icon = iconOf(row.icon);
  const label = [row.title, row.detail].filter(Boolean).join(": ");
  const dress = useDress(row.id, `bh-row tone-${row.tone}`, label, label);
  return (
    <div {...dress} style={{ marginLeft: 4 + row.depth * SIZES.step }}>
      <Icon aria-hidden />
      <span>
        <b>{row.title}</b> {row.detail}
      </span>
      <Opener id={row.opens} label={row.title} />
    </div>
  );
}

export const CardView = memo(({ data: { card } }: NodeProps<CardNode>): ReactNode => {
  const Icon = iconOf(card.icon);
  const dress = useDress(card.id, `bh-card nopan tone-${card.tone}`, card.label, card.note);
  return (
    <div {...dress}>
      <header>
        {card.number ? <i className="number">{card.number}</i> : <Icon aria-hidden />}
        <div className="words">
          <b>{card.title.join("\n")}</b>
          {card.detail.length > 0 && <span>{card.detail.join("\n")}</span>}
        </div>
        {card.hasPorts && (
          <div className="ports">
            <i data-port="goto" title="Drag to a state for a transition">
              <MoveRight aria-hidden />
            </i>
            <i data-port="interrupt" title="Drag to a state for an interrupt">
              <Zap aria-hidden />
            </i>
          </div>
        )}
        <Opener id={card.opens} label={card.title.join(" ")} />
      </header>
      {card.rows && (
        <div className="rows">
          {card.rows.map((row) => (
            <RowView key={row.id} row={row} />
          ))}
          {!card.rows.length && <p>{card.hasPorts ? "Drop actions here" : "Does nothing"}</p>}
        </div>
      )}
      {card.badge && <i className="badge">{card.badge}</i>}
      {card.note && <StickyNote className="has-note" aria-hidden />}
      {!!card.hidden && <i className="hidden-count">+{card.hidden}</i>}
    </div>
  );
});
