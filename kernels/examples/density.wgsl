// Density of a CSV file: each pixel adds up a small bump for every row.
// This is a kernel density estimate. The launch reads two columns of
// spiral.csv, and asks it for its number of rows. The map covers -3 to 3 across
// and -2 to 2 up.
const PI = radians(180.0);
struct Params { n: u32, width: u32, height: u32, bandwidth: f32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> samples: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> density: array<f32>;

@compute @workgroup_size(16, 16)
fn estimate(@builtin(global_invocation_id) id: vec3u) {
  let size = vec2(params.width, params.height);
  if any(id.xy >= size) { return; }

  // An invocation gathers for its pixel. If it scattered a sample instead, it
  // would need atomics.
  let at = vec2f(id.xy) / vec2f(size) * vec2(6, -4) + vec2(-3, 2);
  var sum = 0.0;
  for (var k = 0u; k < params.n; k++) {
    let gap = (samples[k] - at) / params.bandwidth;
    sum += exp(-dot(gap, gap) / 2);
  }
  let area = 2 * PI * params.bandwidth * params.bandwidth;
  density[id.y * size.x + id.x] = sum / (f32(params.n) * area);
}
