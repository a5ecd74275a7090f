import ms from "milsymbol";
import type { Affiliation, Build, EntityType, Figure, Scene } from "./types";

/** How a figure is drawn. */
export interface Look {
  affiliation: Affiliation;
  build: Build;
  /** Its MIL-STD-2525 symbol. */
  code: string;
  type: EntityType | undefined;
}

export const sideColors: Record<Affiliation, string> = {
  friend: "#1668b8",
  hostile: "#c62f2f",
  neutral: "#23803c",
  unknown: "#96790a",
};

const AFFILIATION_CODES = { friend: "F", hostile: "H", neutral: "N", unknown: "U" };
const FUNCTION_CODES: Record<Build, string> = {
  person: "U",
  soldier: "UCI",
  vehicle: "EVU",
  tank: "EVAT",
  object: "E",
};
/** For recordings, which come without a scenario's sides and types. */
const USUAL_SIDES = new Map<string, Affiliation>([
  ["blue", "friend"],
  ["friendly", "friend"],
  ["red", "hostile"],
  ["opposing", "hostile"],
  ["neutral", "neutral"],
]);
const USUAL_BUILDS = new Map<string, Build>([
  ["soldier", "soldier"],
  ["vehicle", "vehicle"],
  ["tank", "tank"],
  ["ball", "object"],
]);

const looks = new WeakMap<Scene, Map<string, Look>>();

export function lookOf(scene: Scene, figure: Pick<Figure, "side" | "type">): Look {
  const known = looks.get(scene) ?? new Map<string, Look>();
  looks.set(scene, known);
  const key = `${figure.side ?? ""}\n${figure.type ?? ""}`;
  let look = known.get(key);
  if (!look) {
    const affiliation =
      scene.sides.find((side) => side.name === figure.side)?.affiliation ??
      USUAL_SIDES.get(figure.side?.toLowerCase() || "neutral") ??
      "unknown";
    const type = scene.types.find((it) => it.name === figure.type);
    const build = type?.build ?? USUAL_BUILDS.get(figure.type ?? "") ?? "person";
    const code = `S${AFFILIATION_CODES[affiliation]}GP${type?.symbol ?? FUNCTION_CODES[build]}`;
    look = { affiliation, build, type, code: code.padEnd(15, "-") };
    known.set(key, look);
  }
  return look;
}

/** In CSS pixels; `x` and `y` are where the entity is. */
export interface Bitmap {
  image: HTMLCanvasElement;
  x: number;
  y: number;
  width: number;
  height: number;
}

const bitmaps = new Map<string, Bitmap>();

/** `size` is the height of a friendly frame, in whole pixels so that few bitmaps are made. */
export function symbolBitmap(code: string, size: number, isDestroyed = false): Bitmap {
  const ratio = window.devicePixelRatio;
  const key = `${code} ${size} ${isDestroyed} ${ratio}`;
  let bitmap = bitmaps.get(key);
  if (!bitmap) {
    const symbol = new ms.Symbol(isDestroyed ? `${code.slice(0, 3)}X${code.slice(4)}` : code, {
      size,
      strokeWidth: Math.max(4, 95 / size),
      simpleStatusModifier: true,
      ...(isDestroyed ? { fillColor: "#c4c4c0" } : {}),
    });
    const image = symbol.asCanvas(ratio) as HTMLCanvasElement;
    bitmap = {
      image,
      ...symbol.getAnchor(),
      width: image.width / ratio,
      height: image.height / ratio,
    };
    bitmaps.set(key, bitmap);
  }
  return bitmap;
}
