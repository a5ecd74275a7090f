import type { ReactNode } from "react";

/** Meters east and north. */
export type Point = [number, number];

/** What stays put during a run. Rust's `studio::scene` makes it. */
export interface Scene {
  relief: Relief | null;
  features: Feature[];
  routes: Route[];
  areas: Area[];
  sides: Side[];
  types: EntityType[];
}

export const emptyScene: Scene = {
  relief: null,
  features: [],
  routes: [],
  areas: [],
  sides: [],
  types: [],
};

/** Heights on a square grid. Beyond it the ground keeps the height of its edge. */
export interface Relief {
  /** Equal for equal ground. */
  key: string;
  southwest: Point;
  spacing: number;
  columns: number;
  rows: number;
  /** Row by row from the south. */
  heights: number[];
}

export type FeatureKind =
  "building" | "wall" | "cover" | "slow" | "impassable" | "bridge" | "minefield";

export interface Feature {
  kind: FeatureKind;
  name: string;
  /** Meters above the ground; 0 for what lies flat. */
  height: number;
  /** A polygon has an outline and then its holes; a line has one path. */
  isPolygon: boolean;
  paths: Point[][];
}

export interface Route {
  name: string;
  points: Point[];
  isLoop: boolean;
}

/** A circle, unless it has corners. */
export interface Area {
  name: string;
  center: Point;
  radius: number;
  corners: Point[];
}

export type Affiliation = "friend" | "hostile" | "neutral" | "unknown";

export interface Side {
  name: string;
  affiliation: Affiliation;
}

export type Build = "person" | "soldier" | "vehicle" | "tank" | "object";

export interface EntityType {
  name: string;
  build: Build;
  /** A MIL-STD-2525 function code, if the type states a whole one. */
  symbol: string | null;
  sightRange: number;
  fieldOfView: number;
  hasStances: boolean;
  isArmed: boolean;
}

export type Stance = "standing" | "kneeling" | "prone";

/** An entity to draw. Angles are degrees clockwise from north. */
export interface Figure {
  name: string;
  x: number;
  y: number;
  heading?: number | null;
  /** Where its eyes and weapon point, if not ahead. */
  aim?: number | null;
  side?: string | null;
  type?: string | null;
  stance?: Stance | null;
  /** From 0 to 1, which is destroyed. */
  damage?: number | null;
  /** The unit that it leads, which then labels it. */
  leads?: string | null;
  /** Drawn faintly, as a recorded entity is beside a simulated one. */
  isGhost?: boolean;
}

/** Where the figure of this name has been. */
export interface Trail {
  name: string;
  points: Point[];
}

/** A round on its way or, with a radius, a burst at `to`. */
export interface Shot {
  from?: Point;
  to: Point;
  radius?: number;
}

/** What the selected figure perceives. Its type gives the range and the field of view. */
export interface Sight {
  /** Where it takes others to be. */
  contacts: { name: string; x: number; y: number; inSight: boolean }[];
}

export interface MapPointer {
  /** A `click` follows an `up` that was not dragged. */
  kind: "down" | "move" | "up" | "click" | "double" | "context" | "leave";
  point: Point;
  /** The name of the figure under the pointer. */
  figure: string | null;
  metersPerPixel: number;
  shiftKey: boolean;
  clientX: number;
  clientY: number;
}

/** What `MapView` and `View3d` both take. Each fills its parent, which needs a height. */
export interface ViewProps {
  scene: Scene;
  figures: readonly Figure[];
  trails?: readonly Trail[];
  shots?: readonly Shot[];
  /** Shows the selected figure's field of view and contacts. */
  sight?: Sight | null;
  /** The name of a figure, or of several. */
  selected?: string | readonly string[] | null;
  /** Keeps the figure of this name in view. */
  follow?: string | null;
  onSelect?: (name: string | null) => void;
  /** True claims the event: a `down` then does not move the view, and a `click` does not select. */
  onPointer?: (pointer: MapPointer) => unknown;
  /** Laid over the view. */
  children?: ReactNode;
}
