/** Curves whose points can be dragged, or moved with the arrow keys. */

import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import { measureOf, type Scope } from "../model/scope";
import {
  dragged,
  extentOf,
  handlesOf,
  isHeight,
  lineOf,
  type Point,
  rounded,
  roundStep,
  type Shape,
} from "../model/shapes";
import type { Argument } from "../model/types";

export interface Curve {
  label: string;
  /** Of its shape. */
  name: string;
  /** The numbers of its shape, as written. */
  list: Argument[];
  isFaint?: boolean;
  onChange: (list: Argument[]) => void;
  onTouch?: () => void;
}

interface Props {
  scope: Scope;
  curves: Curve[];
  width: number;
  height: number;
  isLabeled?: boolean;
}

const COLORS = ["#2563c9", "#c8550d", "#1c7c4a", "#7a45bd", "#b0306b", "#0d7680"];
const EDGE = { left: 28, right: 14, top: 20, bottom: 22 };

/** Whether all of a shape's numbers are written out, so that it can be drawn. */
export const canPlot = (list: Argument[]): boolean =>
  list.length > 1 && list.every((it) => it.value.kind === "number");

export function CurvePlot({ scope, curves, width, height, isLabeled }: Props): ReactNode {
  const picture = useRef<SVGSVGElement>(null);
  const [held, setHeld] = useState<{ curve: number; shape: Shape }>();
  const first = curves[0]?.list[0]?.value;
  const unit = first?.kind === "number" ? first.unit : "";
  /** From the unit of a written number to that of the plot. */
  const factorOf = ({ name, list }: Curve, index: number): number => {
    const value = list[index]?.value;
    const own = measureOf(scope, value?.kind === "number" ? value.unit : "").factor;
    return isHeight(name, index) ? own : own / measureOf(scope, unit).factor;
  };
  const written = curves.map(
    (curve): Shape => ({
      name: curve.name,
      numbers: curve.list.map(({ value }, index) =>
        rounded((value.kind === "number" ? value.value : 0) * factorOf(curve, index)),
      ),
    }),
  );

  // The axes follow what is written, and so hold still during a drag.
  const places = written.flatMap(extentOf);
  const heights = written.flatMap((it) => handlesOf(it).map(([, y]) => y));
  const [least, most] = [Math.min(...places), Math.max(...places)];
  const room = (most - least || 1) * 0.25;
  const low = least >= 0 && least < 4 * room ? 0 : least - room;
  const [high, bottom, top] = [most + room, Math.min(0, ...heights), Math.max(1, ...heights)];
  const [step, rise] = [roundStep((high - low) / 150), roundStep((top - bottom) / 20)];
  const across = (x: number): number =>
    EDGE.left + ((x - low) / (high - low)) * (width - EDGE.left - EDGE.right);
  const up = (y: number): number =>
    height - EDGE.bottom - ((y - bottom) / (top - bottom)) * (height - EDGE.top - EDGE.bottom);
  const tick = roundStep(((high - low) * 56) / width);
  const ticks = Array.from({ length: 30 }, (_, index) =>
    rounded((Math.ceil(low / tick) + index) * tick),
  ).filter((x) => x <= high);

  function pointOf(event: PointerEvent): Point {
    const inside = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      picture.current?.getScreenCTM()?.inverse(),
    );
    const x = low + ((inside.x - across(low)) / (across(high) - across(low))) * (high - low);
    const y = bottom + ((inside.y - up(bottom)) / (up(top) - up(bottom))) * (top - bottom);
    return [
      Math.round(Math.min(Math.max(x, low), high) / step) * step,
      Math.round(Math.min(Math.max(y, bottom), top) / rise) * rise,
    ];
  }

  function commit(index: number, { numbers }: Shape): void {
    const curve = curves[index];
    if (!curve || numbers.every((it, at) => it === written[index]?.numbers[at])) return;
    const changed = ({ value, ...rest }: Argument, at: number): Argument =>
      value.kind === "number" && numbers[at] !== written[index]?.numbers[at]
        ? { ...rest, value: { ...value, value: rounded((numbers[at] ?? 0) / factorOf(curve, at)) } }
        : { ...rest, value };
    curve.onChange(curve.list.map(changed));
  }

  function onKeyDown(
    event: KeyboardEvent,
    index: number,
    shape: Shape,
    handle: number,
    [x, y]: Point,
  ): void {
    const to = {
      ArrowLeft: [x - step, y],
      ArrowRight: [x + step, y],
      ArrowUp: [x, Math.min(top, y + rise)],
      ArrowDown: [x, Math.max(bottom, y - rise)],
    }[event.key];
    if (!to) return;
    event.preventDefault();
    commit(index, dragged(shape, handle, to as Point, step));
  }

  return (
    <svg ref={picture} className="bh-plot" viewBox={`0 0 ${width} ${height}`}>
      <title>Drag a point to change its curve</title>
      {ticks.map((x) => (
        <g key={x}>
          <line x1={across(x)} x2={across(x)} y1={up(top)} y2={up(bottom)} />
          <text x={across(x)} y={height - 6} textAnchor="middle">
            {x}
          </text>
        </g>
      ))}
      {[bottom, (bottom + top) / 2, top].map((y) => (
        <g key={y}>
          <line x1={across(low)} x2={across(high)} y1={up(y)} y2={up(y)} />
          <text x={EDGE.left - 7} y={up(y) + 3} textAnchor="end">
            {rounded(y)}
          </text>
        </g>
      ))}
      <text x={width - 3} y={11} textAnchor="end">
        {unit}
      </text>
      {[...curves.entries()]
        .sort(([, a], [, b]) => Number(!a.isFaint) - Number(!b.isFaint))
        .map(([index, curve]) => {
          const shape = (held?.curve === index ? held.shape : written[index]) ?? {
            name: "",
            numbers: [],
          };
          const line = lineOf(shape, low, high).map(
            ([x, y]): Point => [Math.min(Math.max(x, low), high), y],
          );
          const path = line.map(([x, y]) => `${across(x)},${up(y)}`).join(" ");
          const peaks = line
            .filter(([, y]) => y >= Math.max(...line.map((it) => it[1])) - 0.02)
            .map(([x]) => x);
          return (
            <g
              key={curve.label}
              className={curve.isFaint ? "curve faint" : "curve"}
              color={COLORS[index % COLORS.length]}
            >
              <polygon
                points={`${across(low)},${up(bottom)} ${path} ${across(high)},${up(bottom)}`}
              />
              <polyline points={path} />
              {isLabeled && (
                <text
                  className="name"
                  x={across((Math.min(...peaks) + Math.max(...peaks)) / 2)}
                  y={up(top) - 8}
                  textAnchor="middle"
                >
                  {curve.label}
                </text>
              )}
              {handlesOf(shape).map(([x, y], handle) => (
                <circle
                  key={handle}
                  role="slider"
                  tabIndex={0}
                  aria-label={`Point ${handle + 1} of ${curve.label}`}
                  aria-valuenow={x}
                  aria-valuetext={`${x} ${unit}, height ${y.toFixed(2)}`}
                  cx={across(x)}
                  cy={up(y)}
                  r={5.5}
                  onPointerDown={(event) => {
                    event.currentTarget.setPointerCapture(event.pointerId);
                    setHeld({ curve: index, shape });
                  }}
                  onPointerMove={(event) =>
                    held &&
                    setHeld({ curve: index, shape: dragged(shape, handle, pointOf(event), step) })
                  }
                  onPointerUp={() => {
                    commit(index, shape);
                    curve.onTouch?.();
                  }}
                  onLostPointerCapture={() => setHeld(undefined)}
                  onKeyDown={(event) => onKeyDown(event, index, shape, handle, [x, y])}
                />
              ))}
            </g>
          );
        })}
      {held && (
        <text className="reading" x={EDGE.left} y={11}>
          {held.shape.numbers.join(", ")}
        </text>
      )}
    </svg>
  );
}
