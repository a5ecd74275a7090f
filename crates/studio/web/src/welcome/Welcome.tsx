/** The first screen: the way to a learned tree, the two editors, and the examples. */

import { Gamepad2, Map as MapIcon, Network, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { askForNew } from "../shell/FileDialogs";
import { chooseFiles } from "../shell/FileList";
import { createFile, freePath } from "../shell/folder";
import { notifyError } from "../shell/notices";
import { openTab, type ViewProps } from "../shell/tabs";
import { Button } from "../ui/controls";
import { Examples } from "./Examples";
import followMe from "./follow-me.toml?raw";
import "./welcome.css";

async function driveFollower(): Promise<void> {
  const path = freePath("follow-me", ".toml");
  await createFile(path, followMe);
  openTab({ kind: "run", path, drive: "Follower" });
}

export default function Welcome({ active }: ViewProps): ReactNode {
  return (
    <div className="welcome">
      <h1>Show it, or draw it</h1>
      <div className="ways">
        <section aria-label="Show it">
          <h2>Show a behavior, and get a tree</h2>
          <ol>
            <li>
              <b>Record</b>
              Drive an entity yourself, or bring tracks from a simulator or a GPS.
            </li>
            <li>
              <b>Learn</b>
              Trim the recording, say whose behavior it is, and watch the search.
            </li>
            <li>
              <b>Correct</b>
              Read the tree and edit it. Each edit is scored against the recording.
            </li>
          </ol>
          <div className="row">
            <Button
              icon={Gamepad2}
              look="primary"
              onClick={() => driveFollower().catch(notifyError)}
            >
              Drive a follower
            </Button>
            <Button icon={Upload} onClick={chooseFiles}>
              Add a recording…
            </Button>
            <span className="hint">CSV, GPX or a DIS capture</span>
          </div>
        </section>
        <section aria-label="Draw it">
          <h2>Draw one yourself</h2>
          <p>
            Build trees, networks and missions from a catalog. Put them on a map, run them, and see
            why each entity does what it does.
          </p>
          <div className="row">
            <Button icon={Network} onClick={() => askForNew("behavior")}>
              New behavior
            </Button>
            <Button icon={MapIcon} onClick={() => askForNew("scenario")}>
              New scenario
            </Button>
          </div>
        </section>
      </div>
      <h2>Examples</h2>
      <Examples isShown={active} />
    </div>
  );
}
