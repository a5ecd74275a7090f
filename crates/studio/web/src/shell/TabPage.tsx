/** One tab's page: its view, once its file is open, and whatever goes wrong with either. */

import { Component, type ReactNode, Suspense, useState } from "react";
import { messageOf } from "../api";
import { ScoreBadge } from "../teach/ScoreBadge";
import { Button, Empty } from "../ui/controls";
import { settle, useDocument, useDocuments } from "./documents";
import { notifyError } from "./notices";
import { editsFile, type ViewProps } from "./tabs";
import { VIEWS } from "./views";

export function TabPage({ tab, active }: ViewProps): ReactNode {
  const [wasShown, setShown] = useState(false);
  if (active && !wasShown) setShown(true);
  const file = useDocument(wasShown && editsFile(tab) ? tab.path : undefined);
  const problem = useDocuments(({ problems }) => problems.get(tab.path));
  const { View } = VIEWS[tab.kind];
  if (!wasShown) return null;
  return (
    <div className={active ? "page" : "page behind"} role="tabpanel" inert={!active}>
      {file?.conflict && (
        <div className="banner" role="alert">
          <span>{tab.path} was changed on disk while you were editing it.</span>
          <Button onClick={() => settle(tab.path, "disk")}>Load the disk's version</Button>
          <Button onClick={() => settle(tab.path, "mine").catch(notifyError)}>
            Overwrite it with mine
          </Button>
        </div>
      )}
      {editsFile(tab) && !file ? (
        problem && <Empty title="Cannot open this file">{problem}</Empty>
      ) : (
        <Fence>
          <Suspense>
            <View
              tab={tab}
              active={active}
              extra={tab.kind === "behavior" && <ScoreBadge tab={tab} />}
            />
          </Suspense>
        </Fence>
      )}
    </div>
  );
}

/** Keeps a fault in one view from taking the other tabs with it. */
class Fence extends Component<{ children: ReactNode }, { fault?: string }> {
  state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: messageOf(error) };
  }

  render(): ReactNode {
    if (this.state.fault === undefined) return this.props.children;
    return (
      <Empty title="This view failed. Your edits are kept.">
        {this.state.fault}
        <Button onClick={() => this.setState({ fault: undefined })}>Try again</Button>
      </Empty>
    );
  }
}
