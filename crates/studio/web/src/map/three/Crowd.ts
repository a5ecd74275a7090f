import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { isDestroyed } from "../drawFigures";
import { lookOf, sideColors } from "../symbols";
import type { Build, Figure, Scene } from "../types";
import { onGround } from "./ground";

/** Width, height and length, then the middle's height and how far ahead and right it is. */
type Block = [number, number, number, number, number?, number?];

const PERSON: Block[] = [
  [0.17, 0.85, 0.22, 0.425, 0, -0.12],
  [0.17, 0.85, 0.22, 0.425, 0, 0.12],
  [0.55, 0.65, 0.3, 1.175],
  [0.25, 0.27, 0.27, 1.665],
];
const BLOCKS: Record<Build, Block[]> = {
  person: PERSON,
  soldier: [...PERSON, [0.08, 0.1, 0.9, 1.3, 0.45, 0.18]],
  vehicle: [
    [2.1, 0.9, 4.6, 0.85],
    [1.9, 0.9, 2.6, 1.75, -0.6],
    [2.3, 0.8, 0.8, 0.4, 1.4],
    [2.3, 0.8, 0.8, 0.4, -1.4],
  ],
  tank: [
    [3.4, 1.3, 6.4, 0.75],
    [2.3, 0.9, 2.9, 1.85, -0.3],
    [0.25, 0.25, 4, 1.9, 3],
  ],
  object: [[0.25, 0.25, 0.25, 0.125]],
};
/** Meters from the camera beyond which a person grows, so as not to vanish. */
const TRUE_SIZE_WITHIN = 110;

function model(build: Build): THREE.BufferGeometry {
  return mergeGeometries(
    BLOCKS[build].map(([width, height, length, up, ahead = 0, right = 0]) =>
      new THREE.BoxGeometry(width, height, length).translate(right, up, -ahead),
    ),
  );
}

/** How many times its true size a figure is drawn at some meters from the camera. */
export function enlargement(build: Build, meters: number): number {
  const isLarge = build === "vehicle" || build === "tank";
  return Math.max(meters / (TRUE_SIZE_WITHIN * (isLarge ? 2.5 : 1)), 1);
}

/** All figures, with one instanced mesh for each build. */
export class Crowd extends THREE.Group {
  private readonly meshes = new Map<Build, THREE.InstancedMesh>();

  arrange(scene: Scene, figures: readonly Figure[], eye: THREE.Vector3): void {
    const [pose, color] = [new THREE.Object3D(), new THREE.Color()];
    pose.rotation.order = "YXZ";
    for (const mesh of this.meshes.values()) mesh.count = 0;
    for (const figure of figures) {
      const { build, affiliation } = lookOf(scene, figure);
      const isPerson = build === "person" || build === "soldier";
      const lies = isPerson && (figure.stance === "prone" || isDestroyed(figure));
      const facing = (isPerson ? figure.aim : null) ?? figure.heading ?? 0;
      pose.position.copy(onGround(scene.relief, [figure.x, figure.y]));
      pose.scale.setScalar(enlargement(build, pose.position.distanceTo(eye)));
      pose.rotation.set(lies ? -Math.PI / 2 : 0, -THREE.MathUtils.degToRad(facing), 0);
      if (lies) pose.position.y += 0.2 * pose.scale.y;
      else if (figure.stance === "kneeling") pose.scale.y *= 0.62;
      pose.updateMatrix();
      const mesh = this.meshOf(build, figures.length);
      mesh.setMatrixAt(mesh.count, pose.matrix);
      color.set(isDestroyed(figure) ? "#4a4a48" : sideColors[affiliation]);
      mesh.setColorAt(mesh.count++, figure.isGhost ? color.offsetHSL(0, -0.3, 0.35) : color);
    }
    for (const mesh of this.meshes.values()) {
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  private meshOf(build: Build, room: number): THREE.InstancedMesh {
    const old = this.meshes.get(build);
    if (old && old.instanceMatrix.count >= room) return old;
    old?.removeFromParent().dispose();
    const material = old?.material ?? new THREE.MeshLambertMaterial();
    const mesh = new THREE.InstancedMesh(old?.geometry ?? model(build), material, room * 2);
    mesh.count = 0;
    mesh.frustumCulled = false;
    this.meshes.set(build, mesh);
    this.add(mesh);
    return mesh;
  }
}
