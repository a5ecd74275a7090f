import { type ReactNode, useEffect, useState } from "react";
import { call, messageOf } from "../api";
import { Empty } from "../ui/controls";
import { useFolder } from "./folder";
import type { ViewProps } from "./tabs";

/** A page or picture of the project's, in a frame that has no token and no network. */
export default function ReportView({ tab: { path } }: ViewProps): ReactNode {
  const stamp = useFolder(({ entries }) => entries.find((it) => it.path === path)?.stamp);
  const [page, setPage] = useState<{ text?: string; stamp?: string; problem?: string }>({});
  useEffect(() => {
    call<{ text: string }>("files", "read", { path }).then(
      ({ text }) => setPage({ text, stamp }),
      (error) => setPage({ problem: messageOf(error) }),
    );
  }, [path, stamp]);
  if (page.problem) return <Empty title="Cannot show this report">{page.problem}</Empty>;
  if (page.text === undefined) return null;
  return (
    <iframe
      key={page.stamp}
      className="report"
      title={path}
      src="/frame.html"
      sandbox="allow-scripts"
      onLoad={({ currentTarget: frame }) => {
        // Writing the page loads the frame a second time.
        if (!frame.dataset.isFilled) frame.contentWindow?.postMessage(page.text, "*");
        frame.dataset.isFilled = "yes";
      }}
    />
  );
}
