/** What the project's folder holds, kept in step with the disk. */

import { create } from "zustand";
import { call, messageOf } from "../api";

export type FileKind = "behavior" | "scenario" | "experiment" | "recording" | "report" | "text";
export type FolderKind = "folder" | "run" | "learning";

export interface Entry {
  /** From the project's folder, with `/`. */
  path: string;
  kind: FileKind | FolderKind;
  stamp: string;
}

interface Listing {
  root: string;
  entries: Entry[];
  truncated: boolean;
}

const UPLOAD_PIECE = 6 << 20;

export const useFolder = create<Listing & { problem?: string }>(() => ({
  root: "",
  entries: [],
  truncated: false,
}));

let seen = "";
/** Listings are numbered, so that a late one never replaces a newer one. */
let [lastAsked, lastAnswered] = [0, 0];

export async function refreshFolder(): Promise<void> {
  const number = ++lastAsked;
  const news = await call<Listing>("files", "list").then(
    (listing) => ({ ...listing, problem: undefined }),
    (error) => ({ problem: messageOf(error) }),
  );
  if (number < lastAnswered) return;
  lastAnswered = number;
  if (JSON.stringify(news) === seen) return;
  seen = JSON.stringify(news);
  useFolder.setState(news);
}

export const isFolder = ({ kind }: Entry): boolean => ["folder", "run", "learning"].includes(kind);
export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** `stem`, with a number if need be, so that it is not taken with any of the endings. */
export function freeStem(stem: string, endings: string[]): string {
  const taken = new Set(useFolder.getState().entries.map((entry) => entry.path));
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${stem}-${number}` : stem;
    if (endings.every((ending) => !taken.has(name + ending))) return name;
  }
}

export const freePath = (stem: string, ending = ""): string => freeStem(stem, [ending]) + ending;

/** Writes a new file, and never replaces one. */
export async function createFile(path: string, text: string): Promise<void> {
  await call("files", "write", { path, text });
  await refreshFolder();
}

/** Copies a file of the user's into the folder, and gives its path there. */
export async function addFile(file: File): Promise<string> {
  const [, stem = "file", ending] = /^\.*([^.]+)(.*)$/.exec(file.name) ?? [];
  const path = freePath(stem, ending);
  for (let offset = 0, last = false; !last; offset += UPLOAD_PIECE) {
    last = offset + UPLOAD_PIECE >= file.size;
    const base64 = await toBase64(file.slice(offset, offset + UPLOAD_PIECE));
    await call("files", "upload", { path, offset, base64, last });
  }
  await refreshFolder();
  return path;
}

function toBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
