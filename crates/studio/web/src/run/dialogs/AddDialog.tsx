import { type ReactNode, useState } from "react";
import type { Point } from "../../map/types";
import { Field } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import type { DialogProps } from "./Dialogs";
import { type Order, OrderFields } from "./OrdersDialog";

export function AddDialog({
  run,
  position,
  onClose,
}: DialogProps & { position: Point }): ReactNode {
  const { scene, frame, connection } = run;
  const [entity, setEntity] = useState(() => {
    let number = 1;
    while (frame.figures.some((it) => it.name === `New${number}`)) number++;
    return `New${number}`;
  });
  const [kind, setKind] = useState("soldier");
  const [side, setSide] = useState(scene.sides[0]?.name ?? "");
  const [order, setOrder] = useState<Order | null>(null);
  const isObject = scene.types.find((it) => it.name === kind)?.build === "object";

  async function add(): Promise<void> {
    const belonging = isObject ? {} : { side: side || null, order };
    await connection.send("act", { act: "add", entity, kind, position, ...belonging });
    run.select(entity);
  }

  return (
    <Dialog title="Add an entity" action="Add" onSubmit={add} onClose={onClose}>
      <Field label="Name">
        <input required value={entity} onChange={(event) => setEntity(event.target.value)} />
      </Field>
      <div className="run-pairs">
        <Field label="Type">
          <select value={kind} onChange={(event) => setKind(event.target.value)}>
            {scene.types.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </Field>
        {!isObject && (
          <Field label="Side">
            <select value={side} onChange={(event) => setSide(event.target.value)}>
              <option value="">None</option>
              {scene.sides.map(({ name }) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          </Field>
        )}
      </div>
      {!isObject && <OrderFields run={run} none="None: it stands still" onChange={setOrder} />}
    </Dialog>
  );
}
