import { heightAt, reliefBounds, roundBelow } from "./geometry";
import type { Point, Relief } from "./types";

const LOW = [232, 235, 220] as const;
const HIGH = [219, 196, 152] as const;
export const GROUND_COLOR = `rgb(${LOW.join(" ")})`;
/** Pixels along the longer side of the picture. */
const PIXELS = 512;
const MOST_CONTOURS = 14;

export interface Shading {
  /** Covers the relief's bounds. */
  image: HTMLCanvasElement;
  /** In meters east and north. */
  contours: Path2D;
  /** Meters of height between two contours. */
  interval: number;
}

let latest: { key: string; shading: Shading } | undefined;

export function shadingOf(relief: Relief): Shading {
  if (latest?.key !== relief.key) {
    const lowest = relief.heights.reduce((a, b) => Math.min(a, b));
    const rise = Math.max(relief.heights.reduce((a, b) => Math.max(a, b)) - lowest, 1);
    const interval = roundBelow((rise * 2.5) / MOST_CONTOURS);
    const image = hillshade(relief, lowest, rise);
    latest = {
      key: relief.key,
      shading: { image, contours: contours(relief, interval), interval },
    };
  }
  return latest.shading;
}

/** Tinted by height and lit from the northwest. */
function hillshade(relief: Relief, lowest: number, rise: number): HTMLCanvasElement {
  const { low, high } = reliefBounds(relief);
  const span = Math.max(high[0] - low[0], high[1] - low[1]);
  const step = span / PIXELS;
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil((high[0] - low[0]) / step);
  canvas.height = Math.ceil((high[1] - low[1]) / step);
  const picture = new ImageData(canvas.width, canvas.height);
  // Gentle ground is exaggerated, or it would not show.
  const contrast = Math.min(Math.max(span / rise / 25, 0.5), 2) / (2 * relief.spacing);
  const reach = relief.spacing / Math.SQRT2;
  for (let index = 0; index < canvas.width * canvas.height; index++) {
    const x = low[0] + ((index % canvas.width) + 0.5) * step;
    const y = high[1] - (Math.floor(index / canvas.width) + 0.5) * step;
    const share = (heightAt(relief, x, y) - lowest) / rise;
    const slope = heightAt(relief, x + reach, y - reach) - heightAt(relief, x - reach, y + reach);
    const light = 1 + Math.min(Math.max(slope * contrast * 0.7, -0.3), 0.1);
    for (const channel of [0, 1, 2] as const) {
      const tint = LOW[channel] + (HIGH[channel] - LOW[channel]) * share;
      picture.data[index * 4 + channel] = tint * light;
    }
    picture.data[index * 4 + 3] = 255;
  }
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
  return canvas;
}

const CELL: Point[] = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** By marching squares. */
function contours(relief: Relief, interval: number): Path2D {
  const { southwest, spacing, columns, rows, heights } = relief;
  const path = new Path2D();
  for (let row = 0; row < rows - 1; row++) {
    for (let column = 0; column < columns - 1; column++) {
      const corners = CELL.map(([x, y]) => heights[(row + y) * columns + column + x] ?? 0);
      const first = Math.floor(Math.min(...corners) / interval) + 1;
      for (let level = first * interval; level <= Math.max(...corners); level += interval) {
        let crossings = 0;
        CELL.forEach(([x, y], side) => {
          const [from = 0, to = 0] = [corners[side], corners[(side + 1) % 4]];
          if (from < level === to < level) return;
          const [nextX, nextY] = CELL[(side + 1) % 4] ?? [x, y];
          const share = (level - from) / (to - from);
          path[crossings++ % 2 === 0 ? "moveTo" : "lineTo"](
            southwest[0] + (column + x + (nextX - x) * share) * spacing,
            southwest[1] + (row + y + (nextY - y) * share) * spacing,
          );
        });
      }
    }
  }
  return path;
}
