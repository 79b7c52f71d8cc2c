// Shading by the matcap of lighting.py. raster.py does the same.

export const solidShaders = {
  vertexShader: `
    uniform vec2 stain;
    uniform vec3 dusk, warmth;
    uniform float middle, lips, whole, halved, letIn;
    attribute vec3 tint;
    attribute float gloss, inside, gap;
    centroid varying vec3 facing, colour, light;
    centroid varying float shine, clearance;

    void main() {
      facing = normalMatrix * normal * inversesqrt(dot(normal, normal) + 1e-20);
      colour = tint;
      shine = gloss;
      clearance = mix(min(gap, 2.0 * stain.x), 2.0 * stain.x, whole);
      float x = position.x - middle;
      float deep = clamp((position.y - lips + 0.7 * abs(x) - dusk.x) / (dusk.y - dusk.x), 0.0, 1.0);
      float shade = inside * (whole * (1.0 - letIn * (1.0 - (1.0 - dusk.z) * deep * (2.0 - deep))) + halved * clamp(-x / 120.0, 0.0, 0.3));
      light = pow(vec3(1.0 - shade), warmth);
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: `
    uniform sampler2D matcap;
    uniform vec2 stain;
    uniform vec3 contact, unlit;
    uniform float whole;
    centroid varying vec3 facing, colour, light;
    centroid varying float shine, clearance;

    void main() {
      vec4 lit = texture2D(matcap, normalize(facing).xy * 0.49 + 0.5);
      float touch = clamp((clearance - stain.x) / (stain.y - stain.x), 0.0, 1.0);
      vec3 seen = (mix(colour, contact, 0.85 * touch) * lit.rgb + shine * lit.a) * light;
      gl_FragColor = vec4(gl_FrontFacing ? seen : unlit * (1.0 - 0.8 * whole), 1.0);
    }`,
};

// The cut face of the head: a picture of the section, which is clear wherever there is air.
export const cutShaders = {
  vertexShader: `
    varying vec2 spot;

    void main() {
      spot = uv;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: `
    uniform sampler2D picture;
    varying vec2 spot;

    void main() {
      gl_FragColor = texture2D(picture, spot);
    }`,
};
