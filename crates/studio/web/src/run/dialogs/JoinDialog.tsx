/** Nothing is contacted until the user has seen the address here, and pressed Join. */

import { type ChangeEvent, type ReactNode, useEffect, useState } from "react";
import { unsavedTexts } from "../../shell/documents";
import { notifyError } from "../../shell/notices";
import { Field } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import type { DialogProps } from "./Dialogs";

interface Place {
  protocol: "dis" | "hlaPublish" | "hlaControl";
  address: string;
  listen: string;
  isBroadcast: boolean;
  federation: string;
  load: string;
}

export function JoinDialog({ run: { connection, frame }, onClose }: DialogProps): ReactNode {
  const [place, setPlace] = useState<Place>();
  useEffect(() => {
    connection.send<Place>("addresses").then(setPlace, notifyError);
  }, [connection]);
  if (!place) return null;

  const bound = (key: Exclude<keyof Place, "isBroadcast">) => ({
    value: place[key],
    onChange: (event: ChangeEvent<{ value: string }>): void =>
      setPlace({ ...place, [key]: event.target.value }),
  });
  const isDis = place.protocol === "dis";
  const request = { ...place, listen: isDis ? place.listen : "", seed: frame.standing.seed };
  return (
    <Dialog
      title="Join an exercise"
      action="Join"
      onSubmit={() => connection.send("join", { ...request, unsaved: unsavedTexts() })}
      onClose={onClose}
    >
      <Field
        label="How"
        hint="The scenario starts again, in step with the other simulators. Its origin must say where on earth they meet."
      >
        <select {...bound("protocol")}>
          <option value="dis">DIS, with this scenario's entities</option>
          <option value="hlaPublish">HLA, with this scenario's entities</option>
          <option value="hlaControl">HLA, in charge of another simulator's entities</option>
        </select>
      </Field>
      {isDis ? (
        <>
          <div className="run-pairs">
            <Field label="Send to">
              <input placeholder="127.0.0.1:3000" {...bound("address")} />
            </Field>
            <Field label="Listen at (optional)">
              <input {...bound("listen")} />
            </Field>
          </div>
          <label className="row">
            <input
              type="checkbox"
              checked={place.isBroadcast}
              onChange={() => setPlace({ ...place, isBroadcast: !place.isBroadcast })}
            />
            The address is that of a whole subnet
          </label>
        </>
      ) : (
        <div className="run-pairs">
          <Field label="Address of the RTI">
            <input required placeholder="127.0.0.1:15164" {...bound("address")} />
          </Field>
          <Field label="Federation">
            <input placeholder="Drillmaster" {...bound("federation")} />
          </Field>
        </div>
      )}
      {place.protocol === "hlaControl" && (
        <Field label="Scenario for the simulator to load (optional)">
          <input {...bound("load")} />
        </Field>
      )}
    </Dialog>
  );
}
