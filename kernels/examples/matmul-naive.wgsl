// Multiply matrices: each thread takes one row of a times one column of b.
// It is simple and it wastes bandwidth: every input is fetched n times. See the
// tiled version.
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
@group(0) @binding(3) var<uniform> n: u32;

@compute @workgroup_size(16, 16)
fn matmul(@builtin(global_invocation_id) id: vec3u) {
  let col = id.x;
  let row = id.y;
  if row >= n || col >= n { return; }

  // The sum stays in a register, and goes to memory once.
  var sum = 0.0;
  for (var k = 0u; k < n; k++) { sum += a[row * n + k] * b[k * n + col]; }
  c[row * n + col] = sum;
}
