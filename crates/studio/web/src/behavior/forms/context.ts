import { createContext, useContext } from "react";
import type { Part } from "../model/model";
import type { Scope } from "../model/scope";
import type { Head, HeadOf } from "../model/types";

/** The names that the part in the form can use. */
export const ScopeContext = createContext<Scope | undefined>(undefined);

export function useScope(): Scope {
  const scope = useContext(ScopeContext);
  if (!scope) throw new Error("this belongs inside a part's form");
  return scope;
}

export type FormProps<Kind extends Head["kind"]> = PropsFor<HeadOf<Kind>>;

interface PropsFor<Edited> {
  part: Part;
  head: Edited;
  onChange: (head: Head) => void;
}
