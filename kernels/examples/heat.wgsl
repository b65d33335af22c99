// Heat flow: a five-point stencil, stepped through time.
// Hot spots spread over a plate, and are checked against the heat equation's
// exact solution. Above a rate of 0.25 the method is unstable: type 0.3 to see
// it.
@group(0) @binding(0) var<storage, read> heat: array<f32>;
@group(0) @binding(1) var<storage, read_write> next: array<f32>;
@group(0) @binding(2) var<uniform> n: i32;
@group(0) @binding(3) var<uniform> rate: f32;

// At an edge a cell is its own neighbour, so no heat leaves the plate.
fn cell(x: i32, y: i32) -> f32 {
  return heat[clamp(y, 0, n - 1) * n + clamp(x, 0, n - 1)];
}

@compute @workgroup_size(16, 16)
fn diffuse(@builtin(global_invocation_id) id: vec3u) {
  let x = i32(id.x);
  let y = i32(id.y);
  if x >= n || y >= n { return; }

  let across = cell(x - 1, y) + cell(x + 1, y);
  let down = cell(x, y - 1) + cell(x, y + 1);
  next[y * n + x] = cell(x, y) + rate * (across + down - 4 * cell(x, y));
}
