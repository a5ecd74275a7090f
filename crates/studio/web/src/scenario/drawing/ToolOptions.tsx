/** The choices and the instruction of the tool in hand, laid over the map. */

import type { ReactNode } from "react";
import { sideNames } from "../forms/EntityForm";
import { Select } from "../forms/inputs";
import { type Form, labelOf } from "../model";
import { FEATURES } from "../things";
import { useEditor } from "../useScenario";
import { formsOf, type Tool } from "./tools";

const SIZES = [1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 16, 20, 30];
const INSTRUCTIONS: Record<Form, string> = {
  circle: "Drag from its middle to its edge.",
  rectangle: "Drag from corner to corner.",
  polygon: "Click each corner, and double-click the last.",
  line: "Click each point, and double-click the last.",
};

export function ToolOptions({
  tool,
  onTool,
}: {
  tool: Tool;
  onTool: (tool: Tool) => void;
}): ReactNode {
  const editor = useEditor();
  const forms = formsOf(tool.kind);
  const types = editor.scene.types.filter((it) => tool.kind === "entity" || it.build !== "object");
  return (
    <fieldset className="scenario-tool-options row" aria-label="Tool options">
      <b>{FEATURES.get(tool.kind)?.label ?? labelOf(tool.kind)}</b>
      {forms.length === 0 && (
        <>
          <Select
            label="Side"
            value={tool.side}
            options={sideNames(editor)}
            blank="No side"
            onChange={(side) => onTool({ ...tool, side })}
          />
          <Select
            label="Type"
            value={tool.type}
            options={types.map((it) => it.name)}
            onChange={(type) => onTool({ ...tool, type })}
          />
        </>
      )}
      {tool.kind === "unit" && (
        <Select
          label="Members"
          value={String(tool.size)}
          options={SIZES.map((size) => ({ value: String(size), label: `${size} strong` }))}
          onChange={(size) => onTool({ ...tool, size: Number(size) })}
        />
      )}
      {forms.length > 1 && (
        <Select
          label="Shape"
          value={tool.form}
          options={forms}
          onChange={(form) => onTool({ ...tool, form: form as Form })}
        />
      )}
      <span className="hint">
        {forms.length === 0 ? "Click the map. Hold Shift for several." : INSTRUCTIONS[tool.form]}
      </span>
    </fieldset>
  );
}
