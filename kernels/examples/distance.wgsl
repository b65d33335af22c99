// Distance matrix: one thread for each pair of points.
// The points lie along a looping curve. Dark spots off the diagonal are where
// it meets itself.
@group(0) @binding(0) var<storage, read> points: array<f32>;
@group(0) @binding(1) var<storage, read_write> matrix: array<f32>;
@group(0) @binding(2) var<uniform> n: u32;
@group(0) @binding(3) var<uniform> dims: u32;

@compute @workgroup_size(16, 16)
fn distances(@builtin(global_invocation_id) id: vec3u) {
  let col = id.x;
  let row = id.y;
  if row >= n || col >= n { return; }

  var sum = 0.0;
  for (var k = 0u; k < dims; k++) {
    let gap = points[row * dims + k] - points[col * dims + k];
    sum += gap * gap;
  }
  // x runs along a row, so that neighbouring invocations write neighbouring
  // elements.
  matrix[row * n + col] = sqrt(sum);
}
