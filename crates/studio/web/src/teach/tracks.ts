/** Recorded tracks, and where their entities are at a moment. */

import type { Figure, Point, Stance } from "../map/types";

/** The columns after `points` are empty if the recording lacks them. */
export interface Track {
  name: string;
  side: string | null;
  type: string | null;
  times: number[];
  points: Point[];
  headings: (number | null)[];
  damages: (number | null)[];
  stances: (Stance | null)[];
}

/** From and to, in seconds on the recording's clock. */
export type Span = [number, number];

export function spanOf(tracks: readonly Track[]): Span {
  let [from, to] = [Infinity, -Infinity];
  for (const { times } of tracks)
    [from, to] = [Math.min(from, times[0] ?? from), Math.max(to, times.at(-1) ?? to)];
  return from <= to ? [from, to] : [0, 0];
}

/** The last row at or before a time, or else the first. */
export function rowAt({ times }: Track, time: number): number {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((times[middle] ?? 0) <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Before and after its track, an entity stands at its ends. */
export function figureAt(track: Track, time: number): Figure {
  const row = rowAt(track, time);
  const [x, y] = track.points[row] ?? [0, 0];
  const [nextX, nextY] = track.points[row + 1] ?? [x, y];
  const [start = time, end = Infinity] = [track.times[row], track.times[row + 1]];
  const share = Math.max(0, (time - start) / (end - start));
  const course =
    nextX === x && nextY === y ? null : (Math.atan2(nextX - x, nextY - y) * 180) / Math.PI;
  return {
    name: track.name,
    side: track.side,
    type: track.type,
    x: x + share * (nextX - x),
    y: y + share * (nextY - y),
    heading: track.headings[row] ?? course,
    stance: track.stances[row],
    damage: track.damages[row],
  };
}

/** The mean speed in each of `count` equal parts of a span. */
export function speeds(track: Track, [from, to]: Span, count: number): number[] {
  const step = (to - from) / count;
  return Array.from({ length: count }, (_, index) => {
    const [a, b] = [
      figureAt(track, from + index * step),
      figureAt(track, from + (index + 1) * step),
    ];
    return step > 0 ? Math.hypot(b.x - a.x, b.y - a.y) / step : 0;
  });
}

export function clock(seconds: number): string {
  const whole = Math.floor(Math.max(0, seconds));
  const two = (part: number): string => String(Math.floor(part % 60)).padStart(2, "0");
  const minutes =
    whole < 3600 ? Math.floor(whole / 60) : `${Math.floor(whole / 3600)}:${two(whole / 60)}`;
  return `${minutes}:${two(whole)}`;
}
