/** A recording: watch it, trim and label it, say whose behavior to learn, and start. */

import { Settings2, Sparkles, Trash2 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { MapView } from "../map/MapView";
import { emptyScene, type Scene } from "../map/types";
import { useFolder } from "../shell/folder";
import { notifyError } from "../shell/notices";
import { updateTab, type ViewProps } from "../shell/tabs";
import { Button, Empty, Field, Panel, Problem } from "../ui/controls";
import { useAnswer } from "../ui/useAnswer";
import { type Choices, learnFrom } from "./lesson";
import { type Marks, type Stretch, useMarks } from "./marks";
import { PlayButtons, usePlayback } from "./playback";
import { ReadingForm } from "./ReadingForm";
import {
  Checklist,
  likelySubjects,
  membersOf,
  SubjectChoice,
  type Suggestion,
} from "./SubjectChoice";
import { type Moment, Timeline } from "./Timeline";
import "./teach.css";
import { figureAt, rowAt, spanOf, type Track } from "./tracks";

interface Recording {
  tracks: Track[];
  events: Moment[];
  scene: Scene | null;
  warnings: string[];
}

/** Of more entities than this, only the subjects' ways are drawn. */
const MOST_TRAILS = 40;

export default function RecordingView({ tab, active }: ViewProps): ReactNode {
  const { path } = tab;
  // A recording that was just driven comes with its scenario, and those who were driven.
  const choices = (tab.choices ?? {}) as Choices;
  const [marks, changeMarks] = useMarks(path);
  const [asksHowToRead, setAsksHowToRead] = useState(false);
  const stamp = useFolder(({ entries }) => entries.find((it) => it.path === path)?.stamp);
  const request = marks && { path, read: marks.read, scenario: choices.scenario };
  const { value: recording, problem } = useAnswer<Recording>("recordings", "open", request, stamp);
  const choose = (change: Choices): void =>
    updateTab({ ...tab, choices: { ...choices, ...change } });
  const reading = (
    <Button icon={Settings2} onClick={() => setAsksHowToRead(true)}>
      How to read it…
    </Button>
  );
  return (
    <>
      {problem && (
        <Empty title="Cannot read this recording">
          <Problem>{problem}</Problem>
          <div className="row">
            {reading}
            {choices.scenario && (
              <Button onClick={() => choose({ scenario: undefined })}>Use open ground</Button>
            )}
          </div>
        </Empty>
      )}
      {!problem && !recording && <Empty title="Reading…" />}
      {recording && marks && (
        <Workbench {...{ path, active, recording, marks, changeMarks, choices, choose, reading }} />
      )}
      {asksHowToRead && marks && (
        <ReadingForm
          reading={marks.read}
          onChange={(read) => changeMarks({ read })}
          onClose={() => setAsksHowToRead(false)}
        />
      )}
    </>
  );
}

interface Props {
  path: string;
  active: boolean;
  recording: Recording;
  marks: Marks;
  changeMarks: (change: Partial<Marks>) => void;
  choices: Choices;
  choose: (change: Choices) => void;
  reading: ReactNode;
}

function Workbench(props: Props): ReactNode {
  const { path, active, recording, marks, changeMarks, choices, choose } = props;
  const { tracks } = recording;
  const playback = usePlayback(
    useMemo(() => spanOf(tracks), [tracks]),
    active,
  );
  const [stretch, setStretch] = useState<number>();
  const [picked, setPicked] = useState<string | null>(null);
  const [isStarting, setStarting] = useState(false);
  const { from, to, read } = marks;
  const suggestions = useAnswer<Suggestion[]>("recordings", "suggest", { path, read, from, to });
  const names = tracks.map((it) => it.name);

  const [likely, isSuggested] = likelySubjects(names, suggestions.value ?? [], choices.driven);
  const subjects = choices.subjects ?? likely;
  const isKnown = !suggestions.isPending || suggestions.value !== undefined;
  const isByHand = choices.isByHand ?? (isKnown && !isSuggested);
  const members = membersOf(subjects);
  const trailed = JSON.stringify(tracks.length > MOST_TRAILS ? members : names);
  const trails = useMemo(() => {
    const shown = new Set<string>(JSON.parse(trailed));
    return tracks
      .filter((it) => shown.has(it.name))
      .map((it) => ({
        name: it.name,
        points: it.points.slice(rowAt(it, from ?? -Infinity), rowAt(it, to ?? Infinity) + 1),
      }));
  }, [tracks, trailed, from, to]);
  const labels = [
    ...new Set(marks.stretches.filter((it) => it.label && !it.leave_out).map((it) => it.label)),
  ];
  const label = labels.find((it) => it === choices.label);

  function learn(): void {
    setStarting(true);
    learnFrom(path, marks, subjects, { ...choices, label })
      .catch(notifyError)
      .finally(() => setStarting(false));
  }

  return (
    <div className="view-body">
      <div className="view">
        <div className="teach-map">
          <MapView
            scene={recording.scene ?? emptyScene}
            figures={tracks.map((it) => figureAt(it, playback.time))}
            trails={trails}
            selected={picked ?? members}
            onSelect={setPicked}
          />
        </div>
        <div className="toolbar teach-transport">
          <PlayButtons playback={playback} />
          <span className="spacer" />
          <StretchForm marks={marks} index={stretch} onChange={changeMarks} />
        </div>
        <Timeline
          playback={playback}
          track={tracks.find((it) => it.name === (picked ?? members[0]))}
          events={recording.events}
          marks={marks}
          onChange={changeMarks}
          selected={stretch}
          onSelect={setStretch}
        />
      </div>
      <aside className="sidebar teach-side">
        <div>
          <Panel title="Whose behavior">
            <SubjectChoice
              {...{ names, suggestions, subjects, isByHand }}
              onChange={(subjects, isByHand) => choose({ subjects, isByHand })}
            />
          </Panel>
          <Settings {...props} labels={labels} label={label} isOfPairs={Boolean(subjects.pairs)} />
        </div>
        <footer>
          <Button icon={Sparkles} look="primary" disabled={isStarting || !isKnown} onClick={learn}>
            Learn
          </Button>
        </footer>
      </aside>
    </div>
  );
}

function StretchForm(props: {
  marks: Marks;
  index?: number;
  onChange: Props["changeMarks"];
}): ReactNode {
  const { marks, index = Infinity, onChange } = props;
  const stretch = marks.stretches[index];
  if (!stretch)
    return (
      <span className="hint">
        Pull the ends to trim. Drag along the timeline to label a stretch.
      </span>
    );
  const set = (change: Partial<Stretch>): void =>
    onChange({ stretches: marks.stretches.with(index, { ...stretch, ...change }) });
  return (
    <>
      <input
        aria-label="Label"
        placeholder="Label, such as marching"
        value={stretch.label}
        onChange={({ target }) => set({ label: target.value })}
      />
      <label className="teach-option">
        <input
          type="checkbox"
          checked={stretch.leave_out ?? false}
          onChange={({ target }) => set({ leave_out: target.checked || undefined })}
        />
        Leave out
      </label>
      <Button
        icon={Trash2}
        label="Remove the stretch"
        look="quiet"
        onClick={() => onChange({ stretches: marks.stretches.toSpliced(index, 1) })}
      />
    </>
  );
}

function Settings(
  props: Props & { labels: string[]; label?: string; isOfPairs: boolean },
): ReactNode {
  const { path, recording, choices, choose, labels, label, isOfPairs, reading } = props;
  const entries = useFolder((folder) => folder.entries);
  const ofKind = (kind: string): string[] =>
    entries.filter((it) => it.kind === kind && it.path !== path).map((it) => it.path);
  const results = ofKind("learning");
  const others = ofKind("recording").filter(
    (it) => !results.some((folder) => it.startsWith(`${folder}/`)),
  );
  const select = (
    key: "label" | "scenario",
    value: string | undefined,
    none: string,
    all: string[],
  ): ReactNode => (
    <select
      value={value ?? ""}
      onChange={({ target }) => choose({ [key]: target.value || undefined })}
    >
      <option value="">{none}</option>
      {all.map((it) => (
        <option key={it} value={it}>
          {it}
        </option>
      ))}
    </select>
  );
  return (
    <>
      <Panel title="From what">
        {labels.length > 0 && (
          <Field label="Stretches">{select("label", label, "All that are kept", labels)}</Field>
        )}
        <Field label="Terrain">
          {select("scenario", choices.scenario, "Open ground", ofKind("scenario"))}
        </Field>
        {others.length > 0 && (
          <Checklist
            legend="Also these recordings"
            all={others}
            chosen={choices.others ?? []}
            onChange={(others) => choose({ others })}
          />
        )}
        {recording.warnings.map((it) => (
          <p key={it} className="teach-warning">
            {it}
          </p>
        ))}
        {reading}
      </Panel>
      <Panel title="How">
        {isOfPairs && (
          <Field label="Method">
            <select
              value={choices.method ?? "induce"}
              onChange={({ target }) => choose({ method: target.value as Choices["method"] })}
            >
              <option value="induce">Work out rules, then refine</option>
              <option value="thesis">Evolve from random trees</option>
            </select>
          </Field>
        )}
        <Field label="Seed" hint="The same seed gives the same tree.">
          <input
            type="number"
            min={0}
            value={choices.seed ?? 1}
            onChange={({ target }) => choose({ seed: Math.abs(Math.round(+target.value)) })}
          />
        </Field>
      </Panel>
    </>
  );
}
