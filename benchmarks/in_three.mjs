// node in_three.mjs FILE.glb SECONDS...: prints what in_blender.py writes, as three.js plays the file.
import { readFileSync } from "node:fs";
import { AnimationMixer, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [source, ...times] = process.argv.slice(2);
const loader = new GLTFLoader().register(() => ({ name: "no textures", loadTexture: async () => null }));
const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(source)).buffer, "");
const mixer = new AnimationMixer(scene);
mixer.clipAction(animations[0]).play();
const found = times.map((time) => {
  mixer.setTime(Number(time));
  scene.updateMatrixWorld(true);
  const points = {};
  scene.traverse((mesh) => {
    if (!mesh.morphTargetInfluences) return;
    const place = (_, at) => mesh.localToWorld(mesh.getVertexPosition(50 * at, new Vector3())).toArray();
    points[mesh.name] = Array.from({ length: Math.ceil(mesh.geometry.attributes.position.count / 50) }, place);
  });
  return points;
});
console.log(JSON.stringify(found));
