/** What the file defines. */

import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Button } from "../../ui/controls";
import { showMenuBelow } from "../../ui/menu";
import { iconNameOf, iconOf } from "../canvas/icons";
import { useEditor } from "../editing/editor";
import { definitionMenu, showPartMenu } from "../editing/menus";
import { itemOf, type Model, type Part } from "../model/model";
import { builtinOf, captionOf } from "../model/wording";

export function Definitions({ model, view }: { model: Model; view: Part }): ReactNode {
  const editor = useEditor();
  const current = useRef<HTMLButtonElement>(null);
  const versionsOf = (item: Part): Part[] =>
    (item.head.kind === "behavior" && model.behaviors.get(item.head.name)) || [item];
  const items = model.root.children.filter((it) => versionsOf(it)[0] === it);
  const behaviors = items.filter((it) => it.head.kind === "behavior");
  const faulty = new Set(
    model.problems.flatMap((it) => (it.part && it.severity === "error" ? itemOf(it.part) : [])),
  );
  useEffect(() => void current.current?.scrollIntoView({ block: "nearest" }), [view.id]);

  return (
    <section className="bh-definitions" aria-label="In this file">
      <header>
        <h2>In this file</h2>
        <Button
          icon={Plus}
          look="quiet"
          onClick={(event) => showMenuBelow(event.currentTarget, definitionMenu(editor))}
        >
          Add
        </Button>
      </header>
      <div>
        {[...behaviors, ...items.filter((it) => it.head.kind !== "behavior")].map((item) => {
          const [Icon, versions] = [iconOf(iconNameOf(item.head, "root")), versionsOf(item)];
          const isCurrent = versions.includes(itemOf(view));
          const { title } = captionOf(model, item);
          const open = (): void => {
            editor.goBackTo(1);
            editor.turnTo(item);
          };
          return (
            <button
              key={item.id}
              ref={isCurrent ? current : undefined}
              type="button"
              className={`bh-entry ${item.head.kind === "behavior" ? "tone-call" : "tone-flow"}`}
              aria-label={title}
              aria-current={isCurrent}
              aria-invalid={versions.some((it) => faulty.has(it)) || undefined}
              title={builtinOf(item.head)?.label}
              onClick={open}
              onContextMenu={(event) => {
                open();
                showPartMenu(editor, event);
              }}
            >
              <Icon aria-hidden />
              <span>{title}</span>
              {item === behaviors[0] && (
                <small title="An entity runs the first behavior of its file">runs first</small>
              )}
              {item !== behaviors[0] && versions.length > 1 && (
                <small title={`${versions.length} versions`}>×{versions.length}</small>
              )}
            </button>
          );
        })}
      </div>
    </section>
  );
}
