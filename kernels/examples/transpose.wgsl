// Transpose: a tile in shared memory lets reads and writes run along rows.
// A storage buffer is quick only when neighbouring invocations touch
// neighbouring addresses.
override TILE: u32;
override ROWS: u32;

@group(0) @binding(0) var<storage, read> matrix: array<f32>;
@group(0) @binding(1) var<storage, read_write> flipped: array<f32>;
@group(0) @binding(2) var<uniform> width: u32;
@group(0) @binding(3) var<uniform> height: u32;
// Workgroup memory is split into banks. The spare column spreads each column
// over all of them.
var<workgroup> tile: array<f32, TILE * (TILE + 1)>;

@compute @workgroup_size(TILE, ROWS)
fn transpose(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_id) t: vec3u,
) {
  let left = group.x * TILE;
  let top = group.y * TILE;

  // The workgroup has fewer rows than the tile, so each invocation moves
  // several elements.
  for (var y = t.y; y < TILE; y += ROWS) {
    if top + y < height && left + t.x < width {
      tile[y * (TILE + 1) + t.x] = matrix[(top + y) * width + left + t.x];
    }
  }
  workgroupBarrier();
  for (var y = t.y; y < TILE; y += ROWS) {
    if left + y < width && top + t.x < height {
      flipped[(left + y) * height + top + t.x] = tile[t.x * (TILE + 1) + y];
    }
  }
}
