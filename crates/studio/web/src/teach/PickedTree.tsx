/** One tree: its diagram, its score, and how it moves beside the recording. */

import { Pencil } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { call } from "../api";
import { BehaviorGraph } from "../behavior/BehaviorGraph";
import { MapView } from "../map/MapView";
import { emptyScene, type Scene } from "../map/types";
import { createFile, freePath } from "../shell/folder";
import { notifyError } from "../shell/notices";
import { openTab } from "../shell/tabs";
import { Button } from "../ui/controls";
import { useAnswer } from "../ui/useAnswer";
import { PlayButtons, usePlayback } from "./playback";
import type { Score } from "./ScoreBadge";
import { figureAt, rowAt, type Span, spanOf, type Track } from "./tracks";

interface Replay {
  parts: string[];
  recorded: Track[];
  simulated: Track[];
  others: Track[];
  span: [number | null, number | null];
  scene: Scene | null;
}

interface Props {
  /** The result folder. */
  path: string;
  text: string;
  /** The user's own file, if the text is that. */
  file?: string;
  isShown: boolean;
}

export function PickedTree({ path, text, file, isShown }: Props): ReactNode {
  const [index, setIndex] = useState(0);
  const score = useAnswer<Score>("learning", "score", isShown ? { path, text } : undefined);
  const replay = useAnswer<Replay>(
    "learning",
    "replay",
    isShown ? { path, text, index } : undefined,
  );

  /** A copy, so that learning again never replaces an edit. */
  async function edit(): Promise<void> {
    const copy = file ?? freePath(`${path}/edited`, ".drill");
    if (!file) await createFile(copy, await call<string>("learning", "tidy", { text }));
    openTab({ kind: "behavior", path: copy });
  }

  return (
    <section className="teach-picked" aria-label="Picked tree">
      <div className="toolbar" aria-busy={score.isPending}>
        {score.value?.figures.slice(0, 2).map(([name, amount]) => (
          <span key={name} className="teach-figure" title={score.value?.verdict ?? undefined}>
            <small>{name}</small> {amount}
          </span>
        ))}
        <span className="spacer" />
        <Button icon={Pencil} look="primary" onClick={() => edit().catch(notifyError)}>
          Open in the editor
        </Button>
      </div>
      <div className="view">
        <BehaviorGraph text={text} />
      </div>
      {replay.problem && <p className="hint teach-absent">{replay.problem}</p>}
      {replay.value && (
        <Beside replay={replay.value}>
          {replay.value.parts.length > 1 && (
            <select
              aria-label="Part of the recordings"
              value={index}
              onChange={({ target }) => setIndex(+target.value)}
            >
              {[...replay.value.parts.entries()].map(([place, name]) => (
                <option key={place} value={place}>
                  {place + 1}. {name}
                </option>
              ))}
            </select>
          )}
        </Beside>
      )}
    </section>
  );
}

function Beside({ replay, children }: { replay: Replay; children: ReactNode }): ReactNode {
  const { span, tracks, trails } = useMemo(() => {
    const ghosts = replay.recorded.map((it) => ({
      ...it,
      name: `${it.name} as recorded`,
      isGhost: true,
    }));
    const tracks: (Track & { isGhost?: boolean })[] = [
      ...ghosts,
      ...replay.others,
      ...replay.simulated,
    ];
    const [first, last] = spanOf(replay.simulated);
    const span: Span = [
      Math.max(first, replay.span[0] ?? first),
      Math.min(last, replay.span[1] ?? last),
    ];
    const trails = tracks.map((it) => ({
      name: it.name,
      points: it.points.slice(rowAt(it, span[0]), rowAt(it, span[1]) + 1),
    }));
    return { span, tracks, trails };
  }, [replay]);
  const playback = usePlayback(span, true);
  const figures = tracks.map((it) => ({ ...figureAt(it, playback.time), isGhost: it.isGhost }));
  return (
    <>
      <div className="teach-map">
        <MapView
          key={String(trails[0]?.points[0])}
          scene={replay.scene ?? emptyScene}
          figures={figures}
          trails={trails}
          selected={replay.simulated.map((it) => it.name)}
        />
      </div>
      <div className="toolbar teach-transport">
        <PlayButtons playback={playback} />
        <input
          type="range"
          aria-label="Time"
          min={span[0]}
          max={span[1]}
          step="any"
          value={playback.time}
          onChange={({ target }) => playback.seek(+target.value)}
        />
        {children}
      </div>
    </>
  );
}
