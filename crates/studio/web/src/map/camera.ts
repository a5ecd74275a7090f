import { type Bounds, middleOf } from "./geometry";
import type { Point } from "./types";

/** Pixels per meter. */
const LEAST_SCALE = 0.001;
const MOST_SCALE = 80;
/** Meters that a fitted view shows at least, and around nothing. */
const LEAST_SPAN = 60;
const EMPTY_SPAN = 300;
const MARGIN = 44;

/** Which part of the ground a canvas shows, in CSS pixels. */
export class Camera {
  constructor(
    readonly center: Point,
    /** Pixels per meter. */
    readonly scale: number,
    readonly width: number,
    readonly height: number,
  ) {}

  toScreen([x, y]: Point): Point {
    return [
      this.width / 2 + (x - this.center[0]) * this.scale,
      this.height / 2 - (y - this.center[1]) * this.scale,
    ];
  }

  toGround([x, y]: Point): Point {
    return [
      this.center[0] + (x - this.width / 2) / this.scale,
      this.center[1] - (y - this.height / 2) / this.scale,
    ];
  }

  shows([x, y]: Point, margin: number): boolean {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  at(center: Point): Camera {
    return new Camera(center, this.scale, this.width, this.height);
  }

  resized(width: number, height: number): Camera {
    return new Camera(this.center, this.scale, width, height);
  }

  /** With the ground dragged by some pixels. */
  panned(right: number, down: number): Camera {
    return this.at(this.toGround([this.width / 2 - right, this.height / 2 - down]));
  }

  /** The ground under `pixel` stays there. */
  zoomed(factor: number, pixel: Point = [this.width / 2, this.height / 2]): Camera {
    const scale = Math.min(Math.max(this.scale * factor, LEAST_SCALE), MOST_SCALE);
    const zoomed = new Camera(this.center, scale, this.width, this.height);
    const [x, y] = zoomed.toScreen(this.toGround(pixel));
    return zoomed.panned(pixel[0] - x, pixel[1] - y);
  }

  fitted(bounds: Bounds | null): Camera {
    const fit = (pixels: number, axis: 0 | 1): number =>
      Math.max(pixels - 2 * MARGIN, MARGIN) /
      (bounds ? Math.max(bounds.high[axis] - bounds.low[axis], LEAST_SPAN) : EMPTY_SPAN);
    const scale = Math.max(Math.min(fit(this.width, 0), fit(this.height, 1)), LEAST_SCALE);
    return new Camera(bounds ? middleOf(bounds) : [0, 0], scale, this.width, this.height);
  }
}
