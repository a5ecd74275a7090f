/** A response curve, and the numbers of any shape. */

import type { ReactNode } from "react";
import { isSame, number } from "../model/formulas";
import { sortOf } from "../model/scope";
import { rounded, shapeParameters } from "../model/shapes";
import { curveOver } from "../model/starts";
import type { Argument, Formula, FormulaOf, Sort } from "../model/types";
import { CurvePlot, canPlot } from "./CurvePlot";
import { useScope } from "./context";
import { Chip, Labeled, Remove } from "./inputs";
import { ValueField } from "./ValueField";

export function CurveField({
  value,
  onChange,
}: {
  value: FormulaOf<"call">;
  onChange: (value: Formula) => void;
}): ReactNode {
  const scope = useScope();
  const [x, ...list] = value.arguments;
  if (!x) return null;
  const axis = sortOf(scope, x.value);
  const changeShape = (numbers: Argument[]): void =>
    onChange({ ...value, arguments: [x, ...numbers] });
  function changeQuantity(quantity: Formula): void {
    const sort = sortOf(scope, quantity);
    const isAlike = !sort || !axis || isSame(sort, axis);
    onChange(
      isAlike
        ? { ...value, arguments: [{ value: quantity }, ...list] }
        : curveOver(scope, value.name, quantity),
    );
  }
  return (
    <>
      <Labeled label="of">
        <ValueField label="Quantity of the curve" value={x.value} onChange={changeQuantity} />
      </Labeled>
      {canPlot(list) && (
        <CurvePlot
          scope={scope}
          width={256}
          height={140}
          curves={[{ label: "the curve", name: value.name, list, onChange: changeShape }]}
        />
      )}
      <ShapeNumbers name={value.name} list={list} axis={axis} onChange={changeShape} />
    </>
  );
}

interface Props {
  name: string;
  list: Argument[];
  axis: Sort | undefined;
  isConstant?: boolean;
  onChange: (list: Argument[]) => void;
}

export function ShapeNumbers({ name, list, axis, isConstant, onChange }: Props): ReactNode {
  const isFree = name === "curve";
  function addPoint(): void {
    const [before, , last, height] = list.slice(-4).map((it) => it.value);
    if (before?.kind !== "number" || last?.kind !== "number") return;
    const gap = before.unit === last.unit ? last.value - before.value : Math.abs(last.value) || 1;
    onChange([
      ...list,
      { value: number(rounded(last.value + gap), last.unit) },
      { value: height ?? number(1) },
    ]);
  }
  return (
    <>
      {shapeParameters(name, list.length, axis).map(({ name: label, sort }, index) => {
        const value = list[index]?.value;
        const removable = isFree && index % 2 === 0 && list.length > 4;
        return (
          value && (
            <ValueField
              key={label}
              {...{ label, value, sort }}
              isConstant={isConstant || isFree}
              before={<span className="bh-caption">{label}</span>}
              after={
                isFree &&
                (removable ? (
                  <Remove what={label} onClick={() => onChange(list.toSpliced(index, 2))} />
                ) : (
                  <span className="bh-small" />
                ))
              }
              onChange={(it) => onChange(list.with(index, { value: it }))}
            />
          )
        );
      })}
      {isFree && canPlot(list) && (
        <div className="bh-chips">
          <Chip onClick={addPoint}>point</Chip>
        </div>
      )}
    </>
  );
}
