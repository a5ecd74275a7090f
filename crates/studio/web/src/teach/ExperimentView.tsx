import { Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { save, useDocument } from "../shell/documents";
import { notifyError } from "../shell/notices";
import TextView from "../shell/TextView";
import { openTab, type ViewProps } from "../shell/tabs";
import { Button } from "../ui/controls";

/** An experiment's file, which has every setting of learning. */
export default function ExperimentView(props: ViewProps): ReactNode {
  const { path } = props.tab;
  const isDirty = useDocument(path)?.isDirty;
  const out = path.replace(/\.toml$/i, "");
  async function show(): Promise<void> {
    if (isDirty) await save(path);
    openTab({ kind: "learning", path: out });
  }
  return (
    <div className="view">
      <div className="toolbar">
        <span className="hint">
          An experiment says what to learn, and from what. Its results go to {out}.
        </span>
        <span className="spacer" />
        <Button icon={Sparkles} look="primary" onClick={() => show().catch(notifyError)}>
          Go to its learning
        </Button>
      </div>
      <TextView {...props} />
    </div>
  );
}
