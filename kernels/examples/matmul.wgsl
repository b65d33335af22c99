// Multiply matrices in tiles: a block stages squares in shared memory.
// A value that one invocation loads is used by TILE of them, so global traffic
// falls TILE times.
override TILE: u32;

@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
@group(0) @binding(3) var<uniform> n: u32;
var<workgroup> tileA: array<f32, TILE * TILE>;
var<workgroup> tileB: array<f32, TILE * TILE>;

@compute @workgroup_size(TILE, TILE)
fn matmul(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_id) t: vec3u,
) {
  let col = id.x;
  let row = id.y;
  let slot = t.y * TILE + t.x;

  var sum = 0.0;
  for (var start = 0u; start < n; start += TILE) {
    // Where a tile hangs over the edge it gets zeros, which add nothing.
    tileA[slot] = 0;
    tileB[slot] = 0;
    if row < n && start + t.x < n { tileA[slot] = a[row * n + start + t.x]; }
    if col < n && start + t.y < n { tileB[slot] = b[(start + t.y) * n + col]; }
    workgroupBarrier(); // Nobody reads a tile until it is full.
    for (var k = 0u; k < TILE; k++) {
      sum += tileA[t.y * TILE + k] * tileB[k * TILE + t.x];
    }
    workgroupBarrier(); // Nobody refills a tile that is still being read.
  }
  if row < n && col < n { c[row * n + col] = sum; }
}
