import type { ReactNode } from "react";
import { TextEditor } from "../ui/TextEditor";
import { useDocument } from "./documents";
import type { ViewProps } from "./tabs";

/** Any text file that has no view of its own. */
export default function TextView({ tab }: ViewProps): ReactNode {
  const file = useDocument(tab.path);
  if (!file) return null;
  return (
    <TextEditor label="Text" text={file.text} onChange={(text) => file.edit(text, "typing")} />
  );
}
