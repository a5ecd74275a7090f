/** Trees as small pictures, to pick from. */

import { type ReactNode, useEffect, useState } from "react";
import { call } from "../api";
import { figure, type Member } from "./progress";

interface Props {
  members: Member[];
  picked?: string;
  onPick: (member: Member) => void;
}

const MOST_PICTURES = 2000;
/** By the text of a behavior: an address that an `img` can show, in which no script runs. */
const pictures = new Map<string, string | undefined>();

export function Gallery({ members, picked, onPick }: Props): ReactNode {
  const [, redraw] = useState({});
  useEffect(() => {
    if (pictures.size > MOST_PICTURES) pictures.clear();
    const missing = members.map((it) => it.text).filter((it) => !pictures.has(it));
    if (missing.length === 0) return;
    call<(string | null)[]>("learning", "pictures", missing).then(
      (drawn) => {
        for (const [index, text] of missing.entries())
          pictures.set(
            text,
            drawn[index] ? `data:image/svg+xml,${encodeURIComponent(drawn[index])}` : undefined,
          );
        redraw({});
      },
      // The captions stand without their pictures, and the shell tells of a lost server.
      () => {},
    );
  }, [members]);

  return (
    <ul className="teach-gallery" aria-label="Trees">
      {members.map((member, index) => {
        const { text, nodes, error, file } = member;
        const count = nodes ?? Number(/nodes-(\d+)\.drill$/.exec(file ?? "")?.[1]);
        const size = count ? `${count} ${count === 1 ? "node" : "nodes"}` : file;
        return (
          <li key={index}>
            <button type="button" aria-pressed={text === picked} onClick={() => onPick(member)}>
              <span className="picture">
                {pictures.get(text) && <img src={pictures.get(text)} alt="" />}
              </span>
              <span className="caption">
                {file === "best.drill" && <b>Chosen</b>}
                {size}
                {error !== null && <span className="hint">error {figure(error)}</span>}
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
