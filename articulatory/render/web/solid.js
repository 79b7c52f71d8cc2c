// The model of solid.py, drawn with three.js (THREE, from vendor/three.min.js).
import { clearedContext, paint } from "./canvas.js";
import { clamp, interleave, pointsOf } from "./clip.js";
import { gapsBelow } from "./roof.js";
import { cutShaders, solidShaders } from "./shaders.js";

const DEGREE = Math.PI / 180;

export class SolidView {
  /** `front` is a second canvas, for the face. `onChange` is called when the camera has moved. */
  constructor(canvas, front, onChange) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true, preserveDrawingBuffer: true });
    Object.assign(this, { front, onChange, scene: new THREE.Scene(), picture: document.createElement("canvas") });
    [this.camera, this.frontCamera] = [0, 1].map(() => new THREE.PerspectiveCamera(20, 1, 60, 1200));
    for (const camera of [this.camera, this.frontCamera]) camera.up.set(0, 0, 1);
    this.orbit = new THREE.OrbitControls(this.camera, canvas);
    this.orbit.addEventListener("change", onChange);
    canvas.style.touchAction = "pan-y"; // a finger can still scroll the page
    canvas.addEventListener("webglcontextrestored", onChange);
  }

  load(clip) {
    const { solid, colours } = (this.clip = clip);
    this.dispose();
    this.mesh = makeModel(clip);
    this.cut = makeCut(solid.block, this.picture);
    const yellow = new THREE.MeshBasicMaterial({ color: colours.coil });
    this.coils = Array.from({ length: clip.measured.length / clip.frames / 3 }, () => {
      return new THREE.Mesh(new THREE.SphereGeometry(1.6, 16, 12), yellow);
    });
    this.scene.clear().add(this.mesh, this.cut, ...this.coils);
    this.unchanged = pointsOf(solid.surfaces.palate, { anatomy: [], weights: [1] });
    aim(this.frontCamera, solid.views.Front, solid.distance);
    if (!this.view) this.show(Object.keys(solid.views)[0]);
  }

  dispose() {
    for (const { geometry, material } of this.scene.children) {
      for (const resource of [geometry, material, ...Object.values(material.uniforms ?? {}).map((each) => each.value)]) resource.dispose?.();
    }
  }

  show(name) {
    Object.assign(this, { name, view: this.clip.solid.views[name] });
    this.lookFrom(this.view.turn, this.view.elevation);
  }

  turn(across, up) {
    this.lookFrom(this.orbit.getAzimuthalAngle() / DEGREE + across, 90 - this.orbit.getPolarAngle() / DEGREE + up);
  }

  lookFrom(turn, elevation) {
    const { distance } = this.clip.solid;
    Object.assign(this.orbit, { minDistance: distance / 3, maxDistance: distance * 2 });
    this.orbit.target.set(...this.view.centre);
    aim(this.camera, { ...this.view, turn, elevation: clamp(elevation, -88, 88) }, distance);
    this.orbit.update();
    this.onChange();
  }

  draw(moment, showHead) {
    const { renderer, front } = this;
    const canvas = renderer.domElement;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) => Math.round(length * ratio));
    if (!width || !height) return;
    if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
    const look = showHead ? this.view.look : "tongue";
    this.pose(moment);
    if (look === "cut") this.paintCut(moment.outlines, height);

    // The face is drawn in a corner of the same canvas and copied out, which spares a second WebGL context.
    const shrink = Math.min(ratio, width / front.clientWidth, height / front.clientHeight);
    const [columns, rows] = [front.clientWidth, front.clientHeight].map((length) => Math.floor(length * shrink));
    if (columns && rows) {
      this.render("face", this.frontCamera, this.clip.solid.views.Front.size, columns, rows);
      clearedContext(front, columns, rows).drawImage(canvas, 0, height - rows, columns, rows, 0, 0, columns, rows);
    }
    this.render(look, this.camera, this.view.size, width, height);
  }

  pose(moment) {
    const { solid, roof } = this.clip;
    const { position, normal, gap } = this.mesh.geometry.attributes;
    const points = {};
    let first = 0;
    for (const [name, shape] of Object.entries(solid.surfaces)) {
      const end = first + shape.modes.length / shape.terms.length;
      points[name] = pointsOf(shape, moment, position.array.subarray(first, end));
      first = end;
    }
    // The map of the palate is of the raised velum, so only the sliders move it.
    const palate = moment.anatomy.some(Boolean) ? pointsOf(solid.surfaces.palate, { ...moment, weights: [1] }) : this.unchanged;
    gapsBelow(roof, points.tongue, this.unchanged, palate, gap.array);
    sumNormals(position.array, this.mesh.userData.faces, normal.array);
    this.mesh.material.uniforms.letIn.value = 1 - solid.shadow * moment.weights[solid.rounding] ** 2;
    position.needsUpdate = normal.needsUpdate = gap.needsUpdate = true;
    this.coils.forEach((coil, index) => {
      coil.visible = index < moment.coils.length;
      if (coil.visible) coil.position.set(...moment.coils[index]);
    });
  }

  paintCut(outlines, pixels) {
    const [[, front, bottom], [, back, top]] = this.clip.solid.block;
    const { uniforms } = this.cut.material;
    const size = Math.round(1.3 * pixels);
    if (this.picture.width !== size) uniforms.picture.value.dispose(); // a texture cannot change its size
    const context = clearedContext(this.picture, size, size);
    context.lineJoin = context.lineCap = "round";
    context.scale(size / (back - front), -size / (top - bottom));
    context.translate(-front, -top);
    this.clip.section.layers.forEach((layer, at) => paint(context, outlines[at], layer, 0.7));
    uniforms.picture.value.needsUpdate = true;
  }

  render(look, camera, size, width, height) {
    const { geometry, material, userData } = this.mesh;
    geometry.setDrawRange(...userData.ranges[look]);
    material.uniforms.whole.value = Number(look === "face");
    material.uniforms.halved.value = Number((this.cut.visible = look === "cut"));
    camera.aspect = width / height;
    camera.fov = (2 * Math.atan(Math.max(size[1], size[0] / camera.aspect) / 2 / this.clip.solid.distance)) / DEGREE;
    camera.updateProjectionMatrix();
    this.renderer.setViewport(0, 0, width, height);
    this.renderer.render(this.scene, camera);
  }
}

function aim(camera, { turn, elevation, centre }, distance) {
  const [a, b] = [turn * DEGREE, elevation * DEGREE];
  const towards = [Math.sin(a) * Math.cos(b), -Math.cos(a) * Math.cos(b), Math.sin(b)];
  camera.position.set(...towards.map((share, axis) => centre[axis] + distance * share));
  camera.lookAt(...centre);
}

/** One mesh, whose index holds the faces of each look in turn. */
function makeModel({ solid, colours }) {
  const geometry = new THREE.BufferGeometry();
  const count = solid.paint.length / 5;
  const rows = (first, size) => interleave(solid.paint.subarray(first * count, (first + size) * count), size);
  const attributes = {
    position: new Float32Array(3 * count),
    normal: new Float32Array(3 * count),
    gap: new Float32Array(count).fill(1000),
    tint: rows(0, 3),
    gloss: rows(3, 1),
    inside: rows(4, 1),
  };
  for (const [name, values] of Object.entries(attributes)) {
    geometry.setAttribute(name, new THREE.BufferAttribute(values, values.length / count));
  }
  const faces = interleave(solid.faces, 3, new Uint32Array(solid.faces.length));
  const [index, ranges] = [new Uint32Array(Object.keys(solid.looks).length * faces.length), {}];
  let end = 0;
  for (const [look, shown] of Object.entries(solid.looks)) {
    const start = end;
    // In a whole face the skin hides nearly all the rest, which costs less if it comes later.
    const first = look === "face" ? 3 * (solid.skin ?? 0) : 0;
    for (let step = 0; step < faces.length; step++) {
      const at = (first + step) % faces.length;
      if (shown[Math.floor(at / 3)]) index[end++] = faces[at];
    }
    ranges[look] = [start, end - start];
  }
  geometry.setIndex(new THREE.BufferAttribute(index.slice(0, end), 1));

  const { stain, dusk, warmth, lips, block, matcapSize } = solid;
  const matcap = new THREE.DataTexture(Uint8Array.from(interleave(solid.matcap, 4)), matcapSize, matcapSize);
  Object.assign(matcap, { magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter, needsUpdate: true });
  const [contact, unlit] = [colours.contact, solid.unlit].map((hex) => hex.match(/\w\w/g).map((byte) => parseInt(byte, 16) / 255));
  const values = { stain, dusk, warmth, lips, matcap, contact, unlit, middle: block[0][0], whole: 0, halved: 0, letIn: 1 };
  const mesh = makeMesh(geometry, solidShaders, values, { faces, ranges });
  // With antialiasing, the edge of a face that is seen edge-on can prick through whatever covers it.
  Object.assign(mesh.material, { polygonOffset: true, polygonOffsetFactor: 1 });
  return mesh;
}

function makeCut([[x, front, bottom], [, back, top]], canvas) {
  const geometry = new THREE.BufferGeometry();
  const corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];
  const positions = corners.flatMap(([u, v]) => [x + 0.2, u ? back : front, v ? bottom : top]);
  geometry.setAttribute("position", new THREE.BufferAttribute(new Float32Array(positions), 3));
  geometry.setAttribute("uv", new THREE.BufferAttribute(new Float32Array(corners.flat()), 2));
  const picture = new THREE.CanvasTexture(canvas);
  Object.assign(picture, { flipY: false, premultiplyAlpha: true, generateMipmaps: false, minFilter: THREE.LinearFilter });
  const mesh = makeMesh(geometry, cutShaders, { picture }, {});
  Object.assign(mesh.material, { transparent: true, premultipliedAlpha: true, forceSinglePass: true });
  return mesh;
}

function makeMesh(geometry, shaders, values, userData) {
  const uniforms = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
  const material = new THREE.ShaderMaterial({ ...shaders, uniforms, side: THREE.DoubleSide });
  return Object.assign(new THREE.Mesh(geometry, material), { frustumCulled: false, userData });
}

/** As three.js's computeVertexNormals, in a fraction of its time. The shader makes them of unit length. */
function sumNormals(points, faces, normals) {
  normals.fill(0);
  for (let at = 0; at < faces.length; at += 3) {
    const a = 3 * faces[at], b = 3 * faces[at + 1], c = 3 * faces[at + 2];
    const ux = points[b] - points[a], uy = points[b + 1] - points[a + 1], uz = points[b + 2] - points[a + 2];
    const vx = points[c] - points[a], vy = points[c + 1] - points[a + 1], vz = points[c + 2] - points[a + 2];
    const x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
    normals[a] += x, normals[a + 1] += y, normals[a + 2] += z;
    normals[b] += x, normals[b + 1] += y, normals[b + 2] += z;
    normals[c] += x, normals[c + 1] += y, normals[c + 2] += z;
  }
}
