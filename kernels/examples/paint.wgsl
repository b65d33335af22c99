// Paint a picture: a two-dimensional grid gives each pixel its own thread.
// Each field of a uniform takes the launch's constant of the same name.
struct Params { width: u32, height: u32, spacing: f32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> picture: array<u32>;

@compute @workgroup_size(16, 16)
fn paint(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= params.width || id.y >= params.height { return; }

  let at = vec2f(id.xy);
  let size = vec2f(vec2(params.width, params.height));
  let radius = distance(at, size / 2);
  let colour = vec4(at / size, 0.5 + 0.5 * cos(radius / params.spacing), 1);

  // The rows lie end to end. WGSL has no bytes, so a pixel's four are packed
  // into a u32.
  picture[id.y * params.width + id.x] = pack4x8unorm(colour);
}
