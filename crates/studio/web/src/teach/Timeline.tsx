/** A recording's time: scrub along the top, drag out a stretch below, and pull the ends to trim. */

import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Marks, Stretch } from "./marks";
import type { Playback } from "./playback";
import { clock, type Span, speeds, type Track } from "./tracks";

export interface Moment {
  time: number;
  entity: string;
  name: string;
}

interface Props {
  playback: Playback;
  /** Whose speed is drawn. */
  track?: Track;
  events: Moment[];
  marks: Marks;
  onChange: (change: Partial<Marks>) => void;
  selected?: number;
  onSelect: (stretch: number) => void;
}

const SPEED_POINTS = 400;
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400];

export function Timeline({
  playback,
  track,
  events,
  marks,
  onChange,
  selected,
  onSelect,
}: Props): ReactNode {
  const [start, end] = playback.span;
  const length = end - start || 1;
  const box = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState<Span>();
  const { from = start, to = end, stretches } = marks;
  const share = (time: number): string => `${(100 * (time - start)) / length}%`;
  const between = (a: number, b: number) => ({
    left: share(Math.min(a, b)),
    width: share(start + Math.abs(b - a)),
  });
  const within = (time: number): number =>
    Math.min(end, Math.max(start, Math.round(time * 10) / 10));

  /** Follows the pointer until it lets go. */
  function drag(
    event: PointerEvent<HTMLElement>,
    move: (at: number, first: number) => void,
    drop?: typeof move,
  ): void {
    const area = box.current?.getBoundingClientRect();
    if (!area || event.button !== 0) return;
    event.stopPropagation();
    const timeAt = ({ clientX }: { clientX: number }): number =>
      within(start + (length * (clientX - area.left)) / area.width);
    const [element, first] = [event.currentTarget, timeAt(event)];
    element.setPointerCapture(event.pointerId);
    element.onpointermove = (moved) => move(timeAt(moved), first);
    element.onlostpointercapture = (last) => {
      [element.onpointermove, element.onlostpointercapture] = [null, null];
      drop?.(timeAt(last), first);
    };
    move(first, first);
  }

  function addStretch(a: number, b: number): void {
    setDrawn(undefined);
    if (Math.abs(a - b) < length / 200) {
      playback.seek(a);
      return;
    }
    const stretch: Stretch = { from: Math.min(a, b), to: Math.max(a, b), label: "" };
    onChange({ stretches: [...stretches, stretch] });
    onSelect(stretches.length);
  }

  const slider = (
    label: string,
    value: number,
    set: (time: number) => void,
    className: string,
  ): ReactNode => (
    <div
      role="slider"
      tabIndex={0}
      className={className}
      style={{ left: share(value) }}
      title={label}
      aria-label={label}
      aria-valuemin={start}
      aria-valuemax={end}
      aria-valuenow={value}
      onPointerDown={(event) => drag(event, set)}
      onKeyDown={({ key }: KeyboardEvent) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (step) set(within(value + step * Math.max(0.1, length / 200)));
      }}
    />
  );

  const curve = useMemo(() => {
    const values = track ? speeds(track, [start, end], SPEED_POINTS) : [];
    const top = Math.max(0.1, ...values);
    return {
      top,
      points: values.map((it, index) => `${index + 0.5},${1 - (0.72 * it) / top}`).join(" "),
    };
  }, [track, start, end]);
  const moments = useMemo(
    () =>
      events.map(({ time, entity, name }, index) => (
        <i
          key={index}
          style={{ left: `${(100 * (time - start)) / length}%` }}
          title={`${entity}: ${name}`}
        />
      )),
    [events, start, length],
  );
  const tickStep = TICK_STEPS.find((it) => length / it <= 10) ?? length / 5;
  const ticks = Array.from(
    { length: Math.ceil((0.96 * length) / tickStep) },
    (_, index) => index * tickStep,
  );

  return (
    <div ref={box} className="timeline-of-recording">
      <div className="ruler" onPointerDown={(event) => drag(event, playback.seek)}>
        {ticks.map((it) => (
          <span key={it} style={{ left: share(start + it) }}>
            {clock(it)}
          </span>
        ))}
        {moments}
      </div>
      <section
        className="lane"
        aria-label="Timeline"
        onPointerDown={(event) => drag(event, (a, b) => setDrawn([a, b]), addStretch)}
      >
        <svg viewBox={`0 0 ${SPEED_POINTS} 1`} preserveAspectRatio="none" aria-hidden="true">
          <polygon points={`0,1 ${curve.points} ${SPEED_POINTS},1`} />
        </svg>
        {track && (
          <span className="caption">
            Speed of {track.name}, up to {curve.top.toFixed(1)} m/s
          </span>
        )}
        {stretches.map((it, index) => (
          <button
            key={index}
            type="button"
            className={it.leave_out ? "stretch left-out" : "stretch"}
            style={between(it.from, it.to)}
            title={it.label}
            aria-pressed={index === selected}
            onPointerDown={(event) => event.stopPropagation()}
            onClick={() => onSelect(index)}
          >
            {it.label || (it.leave_out ? "left out" : "no label")}
          </button>
        ))}
        {drawn && <div className="stretch" style={between(...drawn)} />}
        <div className="trimmed" style={between(start, from)} />
        <div className="trimmed" style={between(to, end)} />
        {slider(
          "Trim the start",
          from,
          (at) => at < to && onChange({ from: at > start ? at : undefined }),
          "handle",
        )}
        {slider(
          "Trim the end",
          to,
          (at) => at > from && onChange({ to: at < end ? at : undefined }),
          "handle",
        )}
      </section>
      {slider("Time", playback.time, playback.seek, "needle")}
    </div>
  );
}
