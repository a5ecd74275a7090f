import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { drawSymbols, markCrowded, type Placed, pick } from "../drawFigures";
import { labelScene } from "../drawGround";
import * as geometry from "../geometry";
import { Labels } from "../labels";
import { CLICK_SLACK, penOf } from "../MapCanvas";
import { lookOf } from "../symbols";
import type { MapPointer, Point, Scene, ViewProps } from "../types";
import { buildActivity } from "./activity";
import { Crowd, enlargement } from "./Crowd";
import { buildGround, onGround, release } from "./ground";

const SYMBOL_SIZE = 11;
/** Pixels from a figure's head to its symbol. */
const SYMBOL_LIFT = 11;
const NOTHING: geometry.Bounds = { low: [-100, -100], high: [100, 100] };
/** Right and ahead. */
const ARROWS = new Map<string, Point>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowDown", [0, -1]],
]);

/** Draws the scene in 3D when something has changed. Symbols and names go on a canvas in front. */
export class Stage {
  private readonly renderer: THREE.WebGLRenderer;
  private readonly world = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(45);
  private readonly controls: OrbitControls;
  private readonly haze = new THREE.Fog("#d8e4ec");
  private readonly crowd = new Crowd();
  private ground: { group: THREE.Group; scene: Scene; bounds: geometry.Bounds } | undefined;
  private activity: THREE.LineSegments | undefined;
  /** Each figure by its symbol and by its body. */
  private targets: Placed[] = [];
  private pressed: Point | undefined;
  private isFitted = false;
  private frame = 0;
  private readonly listening = new AbortController();
  private readonly observer = new ResizeObserver(() => this.redraw());

  /** Throws if the browser has no WebGL. */
  constructor(
    back: HTMLCanvasElement,
    private readonly front: HTMLCanvasElement,
    private props: ViewProps,
  ) {
    this.renderer = new THREE.WebGLRenderer({ canvas: back, antialias: true });
    const sun = new THREE.DirectionalLight("#fff", 1.7);
    sun.position.set(-1, 2, 0.6);
    this.world.background = this.haze.color;
    this.world.fog = this.haze;
    this.world.add(new THREE.HemisphereLight("#fff", "#8a8f7c", 1.6), sun, this.crowd);
    const options = { signal: this.listening.signal };
    // Before the controls' own listener, so that a claimed press does not move the camera.
    front.addEventListener("pointerdown", (event) => this.down(event), options);
    front.addEventListener("pointermove", (event) => this.move(event), options);
    front.addEventListener("pointerup", (event) => this.up(event), options);
    front.addEventListener("dblclick", (event) => this.visit(event), options);
    front.addEventListener("keydown", (event) => this.key(event), options);
    back.addEventListener("webglcontextrestored", () => this.redraw(), options);
    this.controls = new OrbitControls(this.camera, front);
    this.controls.screenSpacePanning = false;
    this.controls.zoomToCursor = true;
    this.controls.minDistance = 3;
    this.controls.maxPolarAngle = Math.PI / 2 - 0.02;
    this.controls.addEventListener("change", () => this.redraw());
    this.observer.observe(front);
  }

  dispose(): void {
    cancelAnimationFrame(this.frame);
    this.observer.disconnect();
    this.listening.abort();
    this.controls.dispose();
    release(this.world);
    this.renderer.dispose();
    // A browser allows a page only a few contexts.
    this.renderer.forceContextLoss();
  }

  show(props: ViewProps): void {
    this.props = props;
    this.redraw();
  }

  fit(): void {
    const bounds = geometry.contentBounds(this.props) ?? NOTHING;
    const [width, depth] = [bounds.high[0] - bounds.low[0], bounds.high[1] - bounds.low[1]];
    const reach = Math.max(width / this.camera.aspect + depth * 0.3, depth * 0.9, 40) * 1.3;
    const [x, y] = geometry.middleOf(bounds);
    this.lookAt([x, y - depth * 0.1], new THREE.Vector3(0.12, 0.6, 0.8).setLength(reach));
  }

  zoom(factor: number): void {
    const { x, z } = this.controls.target;
    this.lookAt([x, -z], this.offset().divideScalar(factor));
  }

  /** From what the camera looks at to the camera. */
  private offset(): THREE.Vector3 {
    return this.camera.position.clone().sub(this.controls.target);
  }

  private lookAt(point: Point, offset: THREE.Vector3): void {
    this.controls.target.copy(onGround(this.props.scene.relief, point));
    this.camera.position.copy(this.controls.target).add(offset);
    this.controls.update();
  }

  private redraw(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.draw();
      this.frame = 0;
    });
  }

  private draw(): void {
    const { clientWidth: width, clientHeight: height } = this.front;
    if (width === 0 || height === 0) return;
    const { camera, props } = this;
    if (!this.renderer.getSize(new THREE.Vector2()).equals(new THREE.Vector2(width, height))) {
      this.renderer.setDrawingBufferSize(width, height, Math.min(window.devicePixelRatio, 2));
    }
    camera.aspect = width / height;
    if (!this.isFitted) this.fit();
    this.isFitted ||= props.figures.length > 0;
    const followed = props.figures.find((it) => it.name === props.follow);
    if (followed) this.lookAt([followed.x, followed.y], this.offset());
    const floor = geometry.heightAt(props.scene.relief, camera.position.x, -camera.position.z);
    camera.position.y = Math.max(camera.position.y, floor + 1);
    camera.lookAt(this.controls.target);
    camera.near = this.offset().length() / 50;
    camera.far = camera.near * 1e5;
    this.haze.near = this.offset().length() * 1.5 + 300;
    this.haze.far = this.haze.near * 4;
    camera.updateProjectionMatrix();
    this.layGround();
    if (this.activity) release(this.activity);
    this.activity = buildActivity(props);
    this.world.add(this.activity);
    this.crowd.arrange(props.scene, props.figures, camera.position);
    this.renderer.render(this.world, camera);
    this.drawFront(width, height);
    this.front.dataset.view = camera.position.toArray().join(" ");
  }

  /** Builds the ground anew for another scene, or when a figure has left it. */
  private layGround(): void {
    const { scene, figures } = this.props;
    const old = this.ground;
    const isOn = ({ low, high }: geometry.Bounds): boolean =>
      !figures.some(({ x, y }) => x < low[0] || y < low[1] || x > high[0] || y > high[1]);
    if (old?.scene === scene && isOn(old.bounds)) return;
    const content = geometry.contentBounds(this.props) ?? NOTHING;
    const [x, y] = geometry.middleOf(content);
    const half = Math.max(geometry.distance(content.low, content.high) * 0.9, 100);
    const bounds: geometry.Bounds = { low: [x - half, y - half], high: [x + half, y + half] };
    if (old) release(old.group);
    this.ground = { group: buildGround(scene, bounds), scene, bounds };
    this.world.add(this.ground.group);
  }

  private project(place: THREE.Vector3, width: number, height: number): Point | null {
    const { x, y, z } = place.clone().project(this.camera);
    const isInView = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= 1;
    return isInView ? [((x + 1) / 2) * width, ((1 - y) / 2) * height] : null;
  }

  private drawFront(width: number, height: number): void {
    const pen = penOf(this.front, width, height);
    if (!pen) return;
    const { scene, figures } = this.props;
    const symbols: Placed[] = [];
    const labels = new Labels(pen, width, height);
    this.targets = [];
    for (const figure of figures) {
      const place = onGround(scene.relief, [figure.x, figure.y]);
      const foot = this.project(place, width, height);
      const { build } = lookOf(scene, figure);
      place.y += 2.2 * enlargement(build, place.distanceTo(this.camera.position));
      const head = this.project(place, width, height);
      if (!head || !foot) continue;
      const symbol: Placed = { figure, pixel: [head[0], head[1] - SYMBOL_LIFT] };
      symbols.push(symbol);
      labels.reserve(head[0] - 4, head[1], 8, foot[1] - head[1]);
      this.targets.push(symbol, { figure, pixel: geometry.middleOf({ low: foot, high: head }) });
    }
    markCrowded(symbols, SYMBOL_SIZE);
    pen.clearRect(0, 0, width, height);
    drawSymbols(pen, symbols, this.props, SYMBOL_SIZE, labels);
    labelScene(labels, scene, (it) => this.project(onGround(scene.relief, it), width, height));
  }

  /** The ground under a pixel, unless that is sky. */
  private groundAt([x, y]: Point): Point | null {
    const caster = new THREE.Raycaster();
    const { clientWidth: width, clientHeight: height } = this.front;
    caster.setFromCamera(new THREE.Vector2((2 * x) / width - 1, 1 - (2 * y) / height), this.camera);
    const place = caster.ray.origin.clone();
    for (let step = 0; step < 200; step++) {
      const above = place.y - geometry.heightAt(this.props.scene.relief, place.x, -place.z);
      if (above < 0.05) return [place.x, -place.z];
      place.addScaledVector(caster.ray.direction, above);
    }
    return null;
  }

  private figureAt({ offsetX, offsetY }: MouseEvent): string | null {
    return pick(this.targets, [offsetX, offsetY], SYMBOL_SIZE + 2);
  }

  /** Whether the owner claims the event. */
  private tell(kind: MapPointer["kind"], event: MouseEvent): boolean {
    const point = this.props.onPointer && this.groundAt([event.offsetX, event.offsetY]);
    if (!point) return false;
    const { shiftKey, clientX, clientY } = event;
    const [figure, metersPerPixel] = [this.figureAt(event), this.offset().length() / 1000];
    const pointer = { kind, point, figure, metersPerPixel, shiftKey, clientX, clientY };
    return this.props.onPointer?.(pointer) === true;
  }

  private down(event: PointerEvent): void {
    this.pressed = [event.offsetX, event.offsetY];
    if (event.button === 0 && this.tell("down", event)) event.stopImmediatePropagation();
  }

  private move(event: PointerEvent): void {
    this.front.classList.toggle("is-over-figure", this.figureAt(event) !== null);
    this.tell("move", event);
  }

  private up(event: PointerEvent): void {
    const { pressed } = this;
    this.pressed = undefined;
    if (!pressed) return;
    if (event.button === 0) this.tell("up", event);
    if (geometry.distance(pressed, [event.offsetX, event.offsetY]) > CLICK_SLACK) return;
    if (event.button === 2) this.tell("context", event);
    else if (!this.tell("click", event)) this.props.onSelect?.(this.figureAt(event));
  }

  /** Flies close to a figure or a place. */
  private visit(event: MouseEvent): void {
    if (this.tell("double", event)) return;
    const name = this.figureAt(event);
    const figure = this.props.figures.find((it) => it.name === name);
    const point: Point | null = figure
      ? [figure.x, figure.y]
      : this.groundAt([event.offsetX, event.offsetY]);
    if (point) this.lookAt(point, this.offset().clampLength(0, 45));
  }

  private key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS.get(event.key);
    if (arrow) {
      const { x, z } = this.offset().multiplyScalar(0.06);
      const [{ target }, [right, ahead]] = [this.controls, arrow];
      const to: Point = [target.x + z * right - x * ahead, -(target.z - x * right - z * ahead)];
      this.lookAt(to, this.offset());
    } else if (event.key === "+" || event.key === "=") this.zoom(1.5);
    else if (event.key === "-") this.zoom(1 / 1.5);
    else if (event.key === "Home") this.fit();
  }
}
