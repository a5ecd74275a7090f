/** The way to the view, its versions, and the switches for problems and text. */

import { ChevronRight, CircleCheck, Code, GitBranchPlus } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Button } from "../../ui/controls";
import { showMenuBelow } from "../../ui/menu";
import { resolve, useEditor, useEditorState } from "../editing/editor";
import { versionMenu } from "../editing/menus";
import { Select } from "../forms/inputs";
import type { Model, Part } from "../model/model";
import { captionOf, sayVersion } from "../model/wording";
import { PROBLEM_ICONS, summaryOf } from "./Problems";

export type Drawer = "text" | "problems";

interface Props {
  model: Model;
  view: Part | undefined;
  open: Drawer[];
  onToggle: (drawer: Drawer) => void;
  extra?: ReactNode;
}

export function Toolbar({ model, view, open, onToggle, extra }: Props): ReactNode {
  const editor = useEditor();
  const trail = useEditorState((it) => it.trail);
  const way = [
    ...trail.slice(0, -1).flatMap((stop) => resolve(model, stop) ?? []),
    ...(view ? [view] : []),
  ];
  const versions =
    view?.head.kind === "behavior" ? (model.behaviors.get(view.head.name) ?? []) : [];
  const worst = (["error", "warning", "placeholder"] as const).find((it) =>
    model.problems.some(({ severity }) => severity === it),
  );
  const nameOf = ({ head }: Part): string =>
    (head.kind === "behavior" && sayVersion(head.version)) || "anyone else";
  return (
    <div className="toolbar">
      <nav className="bh-trail" aria-label="Way here">
        {way.map((part, index) => (
          <Fragment key={index}>
            {index > 0 && <ChevronRight aria-hidden />}
            <button
              type="button"
              disabled={index === way.length - 1}
              onClick={() => editor.goBackTo(index + 1)}
            >
              {captionOf(model, part).title}
            </button>
          </Fragment>
        ))}
      </nav>
      {view && versions.length > 1 && (
        <Select
          label="Version"
          value={view.id}
          options={versions.map((it) => [it.id, `for ${nameOf(it)}`])}
          onChange={(id) => editor.turnTo(model.parts.get(id) ?? view)}
        />
      )}
      {view && versions.length > 0 && (
        <Button
          icon={GitBranchPlus}
          look="quiet"
          disabled={model.isBroken}
          title="A version of this behavior for one kind of entity"
          onClick={(event) => showMenuBelow(event.currentTarget, versionMenu(editor, model, view))}
        >
          New version
        </Button>
      )}
      <span className="spacer" />
      {extra}
      {worst && (view || model.isBroken) ? (
        <Button
          icon={PROBLEM_ICONS[worst]}
          look="quiet"
          className={`bh-${worst}`}
          pressed={open.includes("problems")}
          onClick={() => onToggle("problems")}
        >
          {summaryOf(model)}
        </Button>
      ) : (
        view && (
          <span className="row bh-sound">
            <CircleCheck aria-hidden />
            {summaryOf(model)}
          </span>
        )
      )}
      <Button
        icon={Code}
        look="quiet"
        pressed={open.includes("text")}
        disabled={model.isBroken}
        onClick={() => onToggle("text")}
      >
        Text
      </Button>
    </div>
  );
}
