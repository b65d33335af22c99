// Multiply matrices: each block stages tiles of a and b in shared memory.
override TILE: u32;

@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
@group(0) @binding(3) var<uniform> n: u32;
var<workgroup> tileA: array<f32, TILE * TILE>;
var<workgroup> tileB: array<f32, TILE * TILE>;

@compute @workgroup_size(TILE, TILE)
fn matmul(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) t: vec3u) {
  let col = id.x;
  let row = id.y;

  var sum = 0.0;
  for (var start = 0u; start < n; start += TILE) {
    tileA[t.y * TILE + t.x] = select(0.0, a[row * n + start + t.x], row < n && start + t.x < n);
    tileB[t.y * TILE + t.x] = select(0.0, b[(start + t.y) * n + col], col < n && start + t.y < n);
    workgroupBarrier();
    for (var k = 0u; k < TILE; k++) { sum += tileA[t.y * TILE + k] * tileB[k * TILE + t.x]; }
    workgroupBarrier(); // Nobody refills a tile that is still being read.
  }
  if (row < n && col < n) { c[row * n + col] = sum; }
}
