/** Short messages in the corner of the page. */

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { messageOf } from "../api";
import { Button } from "../ui/controls";

type Tone = "info" | "error";

const useNotices = create<{ notices: { text: string; tone: Tone }[] }>(() => ({ notices: [] }));

function dismiss(text: string): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((it) => it.text !== text) }));
}

export function notify(text: string, tone: Tone = "info"): void {
  dismiss(text);
  useNotices.setState(({ notices }) => ({ notices: [...notices.slice(-2), { text, tone }] }));
  setTimeout(() => dismiss(text), tone === "info" ? 4000 : 15000);
}

/** For `.catch(notifyError)`. */
export function notifyError(error: unknown): void {
  notify(messageOf(error), "error");
}

export function Notices(): ReactNode {
  return (
    <div className="notices" role="status">
      {useNotices().notices.map(({ text, tone }) => (
        <div key={text} className={`notice ${tone}`}>
          <span>{text}</span>
          <Button icon={X} label="Dismiss" look="quiet" onClick={() => dismiss(text)} />
        </div>
      ))}
    </div>
  );
}
