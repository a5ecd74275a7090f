/** A clock that plays through a span, and its buttons. */

import { Pause, Play } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "../ui/controls";
import { clock, type Span } from "./tracks";

export interface Playback {
  span: Span;
  time: number;
  /** Recorded seconds in a real one. */
  speed: number;
  isPlaying: boolean;
  seek: (time: number) => void;
  setSpeed: (speed: number) => void;
  toggle: () => void;
}

const SPEEDS = [1, 2, 5, 10, 30, 100];

export function usePlayback(span: Span, isShown: boolean): Playback {
  const [from, to] = span;
  const [wanted, seek] = useState(-Infinity);
  const [chosenSpeed, setSpeed] = useState<number>();
  const [isOn, setOn] = useState(false);
  const time = Math.min(to, Math.max(from, wanted));
  const speed = chosenSpeed ?? SPEEDS.find((it) => (to - from) / it <= 60) ?? 100;
  const isPlaying = isOn && time < to;
  useEffect(() => {
    if (!isPlaying || !isShown) return;
    let last = performance.now();
    let frame = requestAnimationFrame(function advance(): void {
      const step = ((performance.now() - last) / 1000) * speed;
      last = performance.now();
      seek((time) => Math.max(from, time) + step);
      frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [isPlaying, isShown, speed, from]);
  function toggle(): void {
    if (time >= to) seek(from);
    setOn(!isPlaying);
  }
  return { span, time, speed, isPlaying, seek, setSpeed, toggle };
}

export function PlayButtons({ playback }: { playback: Playback }): ReactNode {
  const { span, time, speed, isPlaying, toggle, setSpeed } = playback;
  return (
    <>
      <Button
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? "Pause" : "Play"}
        onClick={toggle}
      />
      <select aria-label="Speed" value={speed} onChange={(event) => setSpeed(+event.target.value)}>
        {SPEEDS.map((it) => (
          <option key={it} value={it}>
            {it}×
          </option>
        ))}
      </select>
      <span className="teach-clock">
        {clock(time - span[0])} / {clock(span[1] - span[0])}
      </span>
    </>
  );
}
