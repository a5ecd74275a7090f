import { type ReactNode, useState } from "react";
import { Field } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import type { Reading } from "./marks";

interface Props {
  reading: Reading;
  onChange: (reading: Reading) => void;
  onClose: () => void;
}

const COLUMNS = {
  time: "Time",
  entity: "Entity",
  x: "East",
  y: "North",
  lat: "Latitude",
  lon: "Longitude",
};
const UNITS = { time: "Unit of time", position: "Unit of position" };
const CHOICES = [
  ["delimiter", "Between cells", ["comma", "semicolon", "tab", "space"]],
  ["decimal", "Decimal mark", ["point", "comma"]],
  ["date_order", "Order in dates", ["dmy", "mdy"]],
  ["repeated", "Of repeated rows, keep the", ["first", "last"]],
] as const;

/** Settles what a table leaves open. */
export function ReadingForm({ reading, onChange, onClose }: Props): ReactNode {
  const [draft, setDraft] = useState(reading);
  const set = (part: Reading): void => setDraft({ ...draft, ...part });
  const entries = (
    table: "columns" | "units",
    labels: Record<string, string>,
    ending: string,
  ): ReactNode =>
    Object.entries(labels).map(([key, label]) => (
      <Field key={key} label={label + ending}>
        <input
          value={draft[table]?.[key] ?? ""}
          onChange={({ target }) =>
            set({ [table]: { ...draft[table], [key]: target.value || undefined } })
          }
        />
      </Field>
    ));
  return (
    <Dialog
      title="How to read this table"
      action="Read it"
      width={600}
      onSubmit={() => onChange(draft)}
      onClose={onClose}
    >
      <p className="hint">What you leave empty is worked out from the file.</p>
      <div className="teach-grid">
        {entries("columns", COLUMNS, " column")}
        {entries("units", UNITS, "")}
        <Field label="Frames per second">
          <input
            type="number"
            step="any"
            min={0}
            value={draft.frame_rate ?? ""}
            onChange={({ target }) => set({ frame_rate: +target.value || undefined })}
          />
        </Field>
        {CHOICES.map(([key, label, options]) => (
          <Field key={key} label={label}>
            <select
              value={draft[key] ?? ""}
              onChange={({ target }) => set({ [key]: target.value || undefined })}
            >
              <option value="" />
              {options.map((it) => (
                <option key={it}>{it}</option>
              ))}
            </select>
          </Field>
        ))}
        <Field label="Column names, if it has none">
          <input
            placeholder="time,entity,x,y"
            value={draft.header?.join(",") ?? ""}
            onChange={({ target }) =>
              set({ header: target.value ? target.value.split(",") : undefined })
            }
          />
        </Field>
      </div>
    </Dialog>
  );
}
