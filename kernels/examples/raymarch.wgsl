// Ray marching: a scene is just the distance to its nearest surface.
// A ray can safely advance by that distance, again and again, until it touches
// something. As a check, the launch also zooms in on the ball, where geometry
// says how far each ray goes.
const FAR = 30.0;

@group(0) @binding(0) var<storage, read_write> picture: array<u32>;
@group(0) @binding(1) var<storage, read_write> depth: array<f32>;
@group(0) @binding(2) var<uniform> width: i32;
@group(0) @binding(3) var<uniform> height: i32;
@group(0) @binding(4) var<uniform> angle: f32;
@group(0) @binding(5) var<uniform> zoom: f32;

fn ball(p: vec3f) -> f32 { return length(p) - 1; }
fn ring(p: vec3f) -> f32 {
  return length(vec2(length(p.xz) - 1.7, p.y + 0.6)) - 0.25;
}
fn scene(p: vec3f) -> f32 { return min(min(ball(p), ring(p)), p.y + 1); }

// How far a ray goes before it touches something, or FAR.
fn march(origin: vec3f, ray: vec3f) -> f32 {
  var travelled = 0.0;
  for (var steps = 0; steps < 200 && travelled < FAR; steps++) {
    let room = scene(origin + ray * travelled);
    if room < 0.001 { return travelled; }
    travelled += room;
  }
  return FAR;
}

fn shade(p: vec3f) -> vec3f {
  // A surface faces the way in which the distance grows fastest.
  let e = vec2f(0.001, 0);
  let beside = vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx));
  let normal = normalize(beside - scene(p));
  let sun = normalize(vec3f(-2, 3, 1));
  let isLit = march(p + normal * 0.01, sun) == FAR;

  var paint = vec3f(select(0.9, 0.6, (i32(floor(p.x) + floor(p.z)) & 1) == 1));
  if ball(p) < 0.01 { paint = vec3(1.0, 0.35, 0.25); }
  if ring(p) < 0.01 { paint = vec3(0.1, 0.8, 0.65); }
  return paint * (0.35 + select(0, 0.65 * max(dot(normal, sun), 0), isLit));
}

@compute @workgroup_size(8, 8)
fn render(@builtin(global_invocation_id) id: vec3u) {
  let at = vec2i(id.xy);
  if at.x >= width || at.y >= height { return; }

  // The eye circles the ball at a distance of 5, and looks down at its centre.
  let ahead = -vec3(0.96 * sin(angle), 0.28, 0.96 * cos(angle));
  let right = vec3(cos(angle), 0, -sin(angle));
  let camera = mat3x3(right, cross(right, ahead), ahead);
  let eye = ahead * -5;
  let onScreen = vec2f(vec2(at.x - width / 2, height / 2 - at.y));
  let ray = normalize(camera * vec3(onScreen, zoom * f32(height)));

  let travelled = march(eye, ray);
  var colour = vec3(0.65, 0.8, 0.95);
  if travelled < FAR {
    colour = mix(shade(eye + ray * travelled), colour, travelled / FAR);
  }
  depth[at.y * width + at.x] = travelled;
  picture[at.y * width + at.x] = pack4x8unorm(vec4(colour, 1));
}
