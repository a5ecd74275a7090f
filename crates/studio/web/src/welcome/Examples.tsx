/** The built-in examples, to copy into the folder and to run whole. */

import { type ReactNode, useEffect, useState } from "react";
import { call } from "../api";
import { freePath, refreshFolder, useFolder } from "../shell/folder";
import { notifyError } from "../shell/notices";
import { openTab } from "../shell/tabs";
import { Button } from "../ui/controls";
import { useAnswer } from "../ui/useAnswer";

interface DemoRun {
  name: string;
  doing: string;
  succeeded: boolean | null;
}

const POLL_MS = 700;

async function showFirst(out: string, kinds: string[]): Promise<void> {
  await refreshFolder();
  const depth = (path: string): number => path.split("/").length;
  const inside = useFolder
    .getState()
    .entries.filter(({ path }) => `${path}/`.startsWith(`${out}/`));
  const ofKind = (kind: string) =>
    inside.filter((it) => it.kind === kind).sort((a, b) => depth(a.path) - depth(b.path));
  const [first] = kinds.flatMap(ofKind);
  if (first && first.kind !== "folder") openTab({ kind: first.kind, path: first.path });
}

export function Examples({ isShown }: { isShown: boolean }): ReactNode {
  const examples = useAnswer<{ name: string; description: string }[]>("examples", "list", {}).value;
  const [asked, ask] = useState(0);
  const runs = Object.entries(
    useAnswer<Record<string, DemoRun>>("examples", "runs", {}, asked).value ?? {},
  );
  const isBusy = runs.some(([, run]) => run.succeeded === null);
  useEffect(() => {
    if (!isBusy || !isShown) return;
    const timer = setInterval(() => ask(Date.now()), POLL_MS);
    return () => clearInterval(timer);
  }, [isBusy, isShown]);

  async function start(method: "copy" | "run", name: string): Promise<void> {
    const out = freePath(name);
    await call("examples", method, { name, out });
    if (method === "copy") await showFirst(out, ["scenario", "behavior"]);
    else ask(Date.now());
  }

  return (
    <ul className="examples">
      {examples?.map(({ name, description }) => {
        const [out, run] = runs.findLast(([, it]) => it.name === name) ?? [];
        return (
          <li key={name} aria-label={name}>
            <h3>{name}</h3>
            <p>{run?.succeeded === false ? `It failed: ${run.doing}` : description}</p>
            <div className="row">
              <Button
                title="Copy its files here, and open its scenario"
                onClick={() => start("copy", name).catch(notifyError)}
              >
                Open
              </Button>
              {run?.succeeded === null && <progress title={run.doing} />}
              {out && run?.succeeded && (
                <Button look="primary" onClick={() => showFirst(out, ["learning", "run"])}>
                  See the result
                </Button>
              )}
              {(!run || run.succeeded === false) && (
                <Button
                  look="quiet"
                  title="Do all of its steps, which can take minutes"
                  onClick={() => start("run", name).catch(notifyError)}
                >
                  Run the demo
                </Button>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
