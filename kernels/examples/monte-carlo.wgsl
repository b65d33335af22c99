// Monte Carlo pi: every thread throws darts with random numbers of its own.
// A quarter circle covers pi / 4 of its square. Four times the darts give half
// the spread.
@group(0) @binding(0) var<storage, read_write> estimates: array<f32>;
@group(0) @binding(1) var<storage, read_write> hits: atomic<u32>;
@group(0) @binding(2) var<uniform> darts: u32;
var<private> state: u32; // Each invocation has its own.

// A PCG generator: a simple step, then a scramble that hides its pattern.
fn nextBits() -> u32 {
  state = state * 747796405 + 2891336453;
  let bits = ((state >> ((state >> 28) + 4)) ^ state) * 277803737;
  return (bits >> 22) ^ bits;
}

// In [0, 1). An f32 holds 24 bits.
fn nextFloat() -> f32 { return f32(nextBits() >> 8) / 16777216; }

@compute @workgroup_size(128)
fn estimate(@builtin(global_invocation_id) id: vec3u) {
  state = id.x;
  state = nextBits(); // Neighbours start far apart.

  var inside = 0u;
  for (var dart = 0u; dart < darts; dart++) {
    let at = vec2(nextFloat(), nextFloat());
    if dot(at, at) < 1 { inside++; }
  }
  estimates[id.x] = 4 * f32(inside) / f32(darts);
  atomicAdd(&hits, inside); // Once for each invocation, not once for each dart.
}
