/** The errors, warnings and blanks of a file, each of which leads to its place. */

import { CircleAlert, CircleDashed, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useEditor } from "../editing/editor";
import { itemOf, type Model } from "../model/model";
import type { Problem } from "../model/types";
import { capitalized, captionOf } from "../model/wording";

export const PROBLEM_ICONS = {
  error: CircleAlert,
  warning: TriangleAlert,
  placeholder: CircleDashed,
};

/** Text in which names stand between backticks. */
export function Coded({ text }: { text: string }): ReactNode {
  return text
    .split("`")
    .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}

export function sayProblem({ message, help }: Problem): string {
  const sentence = (words: string): string => capitalized(words) + (/[.?]$/.test(words) ? "" : ".");
  return [message, help].flatMap((it) => (it ? sentence(it) : [])).join(" ");
}

export function ProblemText({ problem }: { problem: Problem }): ReactNode {
  return <Coded text={sayProblem(problem)} />;
}

export function summaryOf({ problems }: Model): string {
  const count = (severity: Problem["severity"], one: string, many: string): string[] => {
    const { length } = problems.filter((it) => it.severity === severity);
    return length ? [`${length} ${length === 1 ? one : many}`] : [];
  };
  const all = [
    count("error", "error", "errors"),
    count("warning", "warning", "warnings"),
    count("placeholder", "to fill in", "to fill in"),
  ];
  return all.flat().join(", ") || "No problems";
}

export function Problems({
  model,
  onText,
}: {
  model: Model;
  onText: (problem: Problem) => void;
}): ReactNode {
  const editor = useEditor();
  return (
    <ul className="bh-problems" aria-label="Problems">
      {model.problems.map((problem) => {
        const { severity, part, line, byte, message } = problem;
        const Icon = PROBLEM_ICONS[severity];
        return (
          <li key={byte + message}>
            <button
              type="button"
              className={severity}
              onClick={() => (part ? editor.show(part) : onText(problem))}
            >
              <Icon aria-hidden />
              <span>
                <ProblemText problem={problem} />
              </span>
              <small>{part ? captionOf(model, itemOf(part)).title : line && `line ${line}`}</small>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
