import { type ReactNode, useState } from "react";
import { messageOf } from "../api";
import { unsavedTexts } from "../shell/documents";
import { Button, Empty, Field } from "../ui/controls";
import type { Connection } from "./connection";

/** Asks where a host's own simulator listens for a debugger. The address is not remembered. */
export function AttachForm({ connection }: { connection: Connection }): ReactNode {
  const [address, setAddress] = useState("");
  const [problem, setProblem] = useState<string>();
  return (
    <Empty title="Debug behaviors in your own simulator">
      A program that runs Drillmaster's behaviors can open a debugger, and then shows an address.
      <form
        className="run-attach"
        onSubmit={(event) => {
          event.preventDefault();
          connection
            .send("attach", { address, unsaved: unsavedTexts() })
            .catch((error) => setProblem(messageOf(error)));
        }}
      >
        <Field label="Address" error={problem}>
          <input
            required
            placeholder="drill://127.0.0.1:PORT/TOKEN"
            spellCheck={false}
            value={address}
            onChange={(event) => setAddress(event.target.value)}
          />
        </Field>
        <Button type="submit" look="primary">
          Attach
        </Button>
      </form>
    </Empty>
  );
}
