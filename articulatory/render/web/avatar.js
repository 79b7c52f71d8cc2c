// The user's own character, in place of the average face.
import { fromBase64 } from "./clip.js";
import { Puppet } from "./tonguesynth.js";

export class AvatarView {
  constructor(canvas, onChange) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true, preserveDrawingBuffer: true });
    this.camera = new THREE.PerspectiveCamera(22, 1, 20, 5000);
    this.camera.add(new THREE.DirectionalLight(0xffffff, 2.2));
    this.camera.children[0].position.set(60, 80, 0);
    this.camera.position.set(70, 10, 330);
    this.scene = new THREE.Scene().add(this.camera, new THREE.HemisphereLight(0xffffff, 0x554444, 1.2));
    const controls = new THREE.OrbitControls(this.camera, canvas);
    Object.assign(controls, { minDistance: 120, maxDistance: 2500 });
    controls.target.set(0, 8, 0);
    controls.update();
    controls.addEventListener("change", onChange);
  }

  /** `frame` moves the file's world to mm from the incisors, with y up and the face looking along z. */
  async load({ glb, frame }) {
    if (glb === this.glb) return;
    const loader = new THREE.GLTFLoader();
    loader.register(() => ({ name: "KHR_texture_basisu" })); // the page has no decoder, so these stay plain
    const { scene } = await loader.parseAsync(fromBase64(glb).buffer, "");
    scene.matrix.fromArray(frame);
    scene.matrixAutoUpdate = false;
    scene.traverse((mesh) => (mesh.frustumCulled = false));
    this.scene.remove(this.character).add((this.character = scene));
    Object.assign(this, { glb, puppet: new Puppet(scene) });
  }

  draw(avatar, time) {
    const { renderer, camera } = this;
    const { clientWidth: width, clientHeight: height } = renderer.domElement;
    if (!width || !height || !this.puppet) return;
    if (this.size !== (this.size = `${width} ${height} ${devicePixelRatio}`)) renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    camera.zoom = Math.min(1, (camera.aspect = width / height) * 1.3);
    camera.updateProjectionMatrix();
    this.puppet.show(avatar, time);
    renderer.render(this.scene, camera);
  }
}
