// Blur: each pixel becomes the average of the square around it.
// The result needs its own buffer. In place, some would read pixels that others
// had changed.
struct Params { width: i32, height: i32, radius: i32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> sharp: array<f32>;
@group(0) @binding(2) var<storage, read_write> blurred: array<f32>;

@compute @workgroup_size(16, 16)
fn blur(@builtin(global_invocation_id) id: vec3u) {
  let at = vec2i(id.xy);
  let size = vec2(params.width, params.height);
  if any(at >= size) { return; }

  var sum = 0.0;
  for (var dy = -params.radius; dy <= params.radius; dy++) {
    for (var dx = -params.radius; dx <= params.radius; dx++) {
      // Past an edge, the nearest pixel stands in.
      let near = clamp(at + vec2(dx, dy), vec2(0), size - 1);
      sum += sharp[near.y * size.x + near.x];
    }
  }
  let side = 2 * params.radius + 1;
  blurred[at.y * size.x + at.x] = sum / f32(side * side);
}
