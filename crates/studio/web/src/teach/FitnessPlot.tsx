/** One objective over the generations. Drag to zoom in, double-click to zoom out, click to pick. */

import { type ReactNode, useEffect, useRef } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { type Epoch, figure, HOPELESS } from "./progress";

interface Props {
  name: string;
  objective: number;
  points: (Epoch | null)[];
  isLogarithmic: boolean;
  onPick: (generation: number) => void;
}

export const LINES = { best: "#2563c9", mean: "#c98a1b", worst: "#a5aebb" };
/** An exact match has no logarithm. */
const FLOOR = 1e-4;

export function FitnessPlot({ name, objective, points, isLogarithmic, onPick }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const pick = useRef(onPick);
  pick.current = onPick;

  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const axis = {
      stroke: "#566273",
      font: "11px system-ui",
      grid: { stroke: "#e8ecf1", width: 1 },
      ticks: { show: false },
    };
    const made = new uPlot(
      {
        width: 300,
        height: 120,
        legend: { show: false },
        cursor: { y: false, drag: { dist: 4 } },
        scales: { x: { time: false }, y: { distr: isLogarithmic ? 3 : 1 } },
        axes: [
          { ...axis, size: 24, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000] },
          {
            ...axis,
            size: 52,
            grid: {
              ...axis.grid,
              filter: (_, ticks) =>
                ticks.map((it) => (isLogarithmic && Math.log10(it) % 1 !== 0 ? null : it)),
            },
            space: 20,
            values: (_, ticks) => ticks.map((it) => (it === null ? "" : figure(it))),
          },
        ],
        series: [
          {},
          ...Object.entries(LINES).map(([label, stroke]) => ({ label, stroke, width: 1.6 })),
        ],
        hooks: {
          setScale: [({ scales }) => element.setAttribute("data-from", String(scales.x?.min))],
        },
      },
      [[], [], [], []],
      element,
    );
    made.over.addEventListener(
      "click",
      () => made.cursor.idx != null && pick.current(made.cursor.idx),
    );
    const sizes = new ResizeObserver(() => {
      if (element.clientWidth)
        made.setSize({ width: element.clientWidth, height: element.clientHeight });
    });
    sizes.observe(element);
    plot.current = made;
    return () => {
      sizes.disconnect();
      made.destroy();
    };
  }, [isLogarithmic]);

  useEffect(() => {
    const chart = plot.current;
    if (!chart) return;
    const line = (key: keyof typeof LINES): (number | null)[] =>
      points.map((it) => {
        const value = it?.[key][objective] ?? HOPELESS;
        return value >= HOPELESS ? null : isLogarithmic ? Math.max(FLOOR, value) : value;
      });
    const { min = null, max = null } = chart.scales.x ?? {};
    const last = chart.data[0].length - 1;
    const isZoomed = min !== null && max !== null && last > 1 && (min > 0 || max < last);
    chart.setData(
      [points.map((_, index) => index), line("best"), line("mean"), line("worst")],
      !isZoomed,
    );
    if (isZoomed) chart.setScale("x", { min, max });
  }, [points, objective, isLogarithmic]);

  return (
    <figure className="teach-plot" aria-label={`Plot of ${name}`}>
      <figcaption title={name}>{name === "nodes" ? "Size in nodes" : `Error: ${name}`}</figcaption>
      <div ref={host} />
    </figure>
  );
}
