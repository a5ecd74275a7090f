import { Camera } from "./camera";
import {
  drawActivity,
  drawHeadings,
  drawSymbols,
  markCrowded,
  pick,
  place,
  symbolSize,
} from "./drawFigures";
import { drawGround, drawMargins, drawPlan, labelScene } from "./drawGround";
import { contentBounds, distance } from "./geometry";
import { Labels } from "./labels";
import type { MapPointer, Point, Scene, ViewProps } from "./types";

export interface MapProps extends ViewProps {
  /** Draws on top of all else, in CSS pixels. */
  overlay?: (pen: CanvasRenderingContext2D, camera: Camera) => void;
  /** A CSS cursor. */
  cursor?: string;
  /** Keeps the view still when the first things appear on an empty map. */
  holdsStill?: boolean;
  /** Brought into view whenever it is another object. */
  reveal?: Point;
}

/** Pixels that a pointer may stray in a click. */
export const CLICK_SLACK = 4;
const SLIGHT_RESIZE = 80;

/** A canvas's pen in CSS pixels, after giving it this size. */
export function penOf(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
): CanvasRenderingContext2D | null {
  const ratio = window.devicePixelRatio;
  if (canvas.width !== Math.round(width * ratio)) canvas.width = Math.round(width * ratio);
  if (canvas.height !== Math.round(height * ratio)) canvas.height = Math.round(height * ratio);
  const pen = canvas.getContext("2d");
  pen?.setTransform(ratio, 0, 0, ratio, 0, 0);
  return pen;
}

/** Draws the map when something has changed, at most once a frame, and handles its pointer. */
export class MapCanvas {
  private camera = new Camera([0, 0], 1, 0, 0);
  private isFitted = false;
  /** The camera that last showed everything. */
  private fitted: Camera | undefined;
  private frame = 0;
  /** What moves is drawn over a copy of this. */
  private readonly ground = document.createElement("canvas");
  private groundShows: { camera: Camera; scene: Scene } | undefined;
  private press: { start: Point; last: Point; pans: boolean; hasMoved: boolean } | undefined;
  private readonly listening = new AbortController();
  private readonly observer: ResizeObserver;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private props: MapProps,
  ) {
    this.observer = new ResizeObserver(() => {
      if (canvas.clientWidth > 0 && canvas.clientHeight > 0) {
        this.resize(canvas.clientWidth, canvas.clientHeight);
      }
    });
    this.observer.observe(canvas);
    const options = { signal: this.listening.signal, passive: false };
    canvas.addEventListener("pointerdown", (event) => this.down(event), options);
    canvas.addEventListener("pointermove", (event) => this.move(event), options);
    canvas.addEventListener("pointerup", (event) => this.up(event), options);
    canvas.addEventListener("pointercancel", (event) => this.up(event), options);
    canvas.addEventListener("pointerleave", (event) => this.tell("leave", event), options);
    canvas.addEventListener("dblclick", (event) => this.tell("double", event), options);
    canvas.addEventListener("contextmenu", (event) => this.context(event), options);
    canvas.addEventListener("wheel", (event) => this.wheel(event), options);
    canvas.addEventListener("keydown", (event) => this.key(event), options);
  }

  dispose(): void {
    cancelAnimationFrame(this.frame);
    this.observer.disconnect();
    this.listening.abort();
  }

  show(props: MapProps): void {
    const { reveal } = props;
    const isNew = reveal && reveal !== this.props.reveal && !this.press;
    const isHidden = isNew && !this.camera.shows(this.camera.toScreen(reveal), 0);
    this.props = props;
    this.look(isHidden ? this.camera.at(reveal) : this.camera);
  }

  fit(): void {
    const bounds = contentBounds(this.props);
    this.look(this.camera.fitted(bounds));
    this.fitted = bounds ? this.camera : undefined;
  }

  /** A bar that comes or goes moves nothing. After a larger change, a fitted view is still one. */
  private resize(width: number, height: number): void {
    const old = this.camera;
    const [wider, taller] = [width - old.width, height - old.height];
    const isSlight = Math.hypot(wider, taller) < SLIGHT_RESIZE;
    const resized = old.resized(width, height);
    this.look(isSlight ? resized.panned(-wider / 2, -taller / 2) : resized);
    if (this.fitted !== old) return;
    if (isSlight) this.fitted = this.camera;
    else this.fit();
  }

  zoom(factor: number): void {
    this.look(this.camera.zoomed(factor));
  }

  private look(camera: Camera): void {
    this.camera = camera;
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  /** Fits the first things that appear, and keeps up with a followed figure. */
  private aim(): void {
    const { figures, follow, holdsStill } = this.props;
    if (!this.isFitted) {
      this.fit();
      this.isFitted = holdsStill === true || figures.length > 0;
    }
    const followed = follow == null ? undefined : figures.find((it) => it.name === follow);
    if (!followed || this.press) return;
    const { width, height } = this.camera;
    const [x, y] = this.camera.toScreen([followed.x, followed.y]);
    const back = (pixel: number, size: number): number =>
      Math.min(Math.max(pixel, size * 0.25), size * 0.75) - pixel;
    const [right, down] = [back(x, width), back(y, height)];
    if (Math.hypot(right, down) > 0.5) this.camera = this.camera.panned(right, down);
  }

  private draw(): void {
    if (this.camera.width > 0) this.aim();
    this.frame = 0;
    if (this.camera.width === 0) return;
    const { camera, props } = this;
    const { width, height, center, scale } = camera;
    const pen = penOf(this.canvas, width, height);
    const groundPen = penOf(this.ground, width, height);
    if (!pen || !groundPen) return;
    if (this.groundShows?.camera !== camera || this.groundShows.scene !== props.scene) {
      drawGround(groundPen, camera, props.scene);
      drawPlan(groundPen, camera, props.scene);
      drawMargins(groundPen, camera, props.scene);
      this.groundShows = { camera, scene: props.scene };
      this.canvas.dataset.view = `${center[0]} ${center[1]} ${scale}`;
    }
    pen.drawImage(this.ground, 0, 0, width, height);
    const [placed, size] = [place(camera, props.figures), symbolSize(scale)];
    const labels = new Labels(pen, width, height);
    labels.reserve(0, height - 28, props.scene.relief ? 280 : 160, 28);
    markCrowded(placed, size);
    drawActivity(pen, camera, props);
    drawHeadings(pen, placed, size);
    drawSymbols(pen, placed, props, size, labels);
    labelScene(labels, props.scene, (point) => camera.toScreen(point));
    props.overlay?.(pen, camera);
  }

  private pixelOf(event: MouseEvent): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  private figureAt(event: MouseEvent): string | null {
    const reach = symbolSize(this.camera.scale) * 0.8 + 2;
    return pick(place(this.camera, this.props.figures), this.pixelOf(event), reach);
  }

  /** Whether the owner claims the event. */
  private tell(kind: MapPointer["kind"], event: MouseEvent): boolean {
    const { shiftKey, clientX, clientY } = event;
    const point = this.camera.toGround(this.pixelOf(event));
    const [figure, metersPerPixel] = [this.figureAt(event), 1 / this.camera.scale];
    const pointer = { kind, point, figure, metersPerPixel, shiftKey, clientX, clientY };
    return this.props.onPointer?.(pointer) === true;
  }

  private down(event: PointerEvent): void {
    if (event.button > 1) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.canvas.focus({ preventScroll: true });
    const start = this.pixelOf(event);
    const pans = event.button === 1 || !this.tell("down", event);
    this.press = { start, last: start, pans, hasMoved: event.button === 1 };
  }

  private move(event: PointerEvent): void {
    const [press, pixel] = [this.press, this.pixelOf(event)];
    if (press) {
      press.hasMoved ||= distance(press.start, pixel) > CLICK_SLACK;
      if (!press.hasMoved) return;
    }
    if (press?.pans) {
      this.isFitted = true;
      this.look(this.camera.panned(pixel[0] - press.last[0], pixel[1] - press.last[1]));
      press.last = pixel;
      return;
    }
    this.canvas.classList.toggle("is-over-figure", this.figureAt(event) !== null);
    this.tell("move", event);
  }

  private up(event: PointerEvent): void {
    const { press } = this;
    if (!press) return;
    this.press = undefined;
    this.tell("up", event);
    if (press.hasMoved || event.type === "pointercancel") return;
    if (!this.tell("click", event)) this.props.onSelect?.(this.figureAt(event));
  }

  private context(event: MouseEvent): void {
    event.preventDefault();
    this.tell("context", event);
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    this.isFitted = true;
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
    const factor = Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002));
    this.look(this.camera.zoomed(factor, this.pixelOf(event)));
  }

  private key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "+" || event.key === "=") this.zoom(1.5);
    else if (event.key === "-") this.zoom(1 / 1.5);
    else if (event.key === "Home") this.fit();
  }
}
