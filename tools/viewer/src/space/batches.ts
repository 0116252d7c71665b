import {
  DoubleSide,
  FrontSide,
  Group,
  InstancedMesh,
  MeshLambertMaterial,
  type BufferGeometry,
  type Color,
  type Matrix4,
} from "three";
import type { Piece } from "./forms";

/** Draws all the pieces of one geometry in one call. What a picture does not use is freed. */
export class Batches extends Group {
  private readonly meshes = new Map<string, InstancedMesh<BufferGeometry, MeshLambertMaterial>>();
  private readonly materials = new Map<string, MeshLambertMaterial>();

  constructor(private readonly opacity: number) {
    super();
  }

  begin(): void {
    for (const mesh of this.meshes.values()) mesh.count = 0;
  }

  put({ key, build }: Piece, matrix: Matrix4, color: Color): void {
    let mesh = this.meshes.get(key);
    if (!mesh || mesh.count === mesh.instanceMatrix.count) this.meshes.set(key, (mesh = this.grown(mesh, build)));
    mesh.setMatrixAt(mesh.count, matrix);
    mesh.setColorAt(mesh.count++, color);
  }

  end(): void {
    for (const [key, mesh] of this.meshes) {
      if (mesh.count > 0) {
        mesh.instanceMatrix.needsUpdate = mesh.instanceColor!.needsUpdate = true;
        continue;
      }
      this.meshes.delete(key);
      mesh.geometry.dispose();
      mesh.removeFromParent().dispose();
    }
  }

  private grown(
    full: InstancedMesh | undefined,
    build: Piece["build"],
  ): InstancedMesh<BufferGeometry, MeshLambertMaterial> {
    const geometry = full?.geometry ?? build();
    const mesh = new InstancedMesh(geometry, this.materialFor(geometry), 4 * (full?.count ?? 1));
    Object.assign(mesh, { count: full?.count ?? 0, frustumCulled: false });
    if (full) {
      mesh.instanceMatrix.set(full.instanceMatrix.array);
      mesh.setColorAt(0, this.materialFor(geometry).color); // This makes the array.
      mesh.instanceColor!.set(full.instanceColor!.array);
      full.removeFromParent().dispose();
    }
    this.add(mesh);
    return mesh;
  }

  /** A surface with no normals shows its triangles, from both sides. */
  private materialFor(geometry: BufferGeometry): MeshLambertMaterial {
    const looks = { flatShading: !geometry.hasAttribute("normal"), vertexColors: geometry.hasAttribute("color") };
    const key = JSON.stringify(looks);
    const { opacity } = this;
    if (!this.materials.has(key)) {
      const blending = { opacity, transparent: opacity < 1, depthWrite: opacity === 1, forceSinglePass: true };
      this.materials.set(
        key,
        new MeshLambertMaterial({ ...looks, ...blending, side: looks.flatShading ? DoubleSide : FrontSide }),
      );
    }
    return this.materials.get(key)!;
  }
}
