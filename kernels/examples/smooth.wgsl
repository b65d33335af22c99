// Moving average: a block loads its stretch of a signal once, with a halo.
// The halo is what the outermost invocations need from the neighbouring
// stretches.
override BLOCK: i32;
override HALO: i32;

@group(0) @binding(0) var<storage, read> noisy: array<f32>;
@group(0) @binding(1) var<storage, read_write> smoothed: array<f32>;
@group(0) @binding(2) var<uniform> n: i32;
@group(0) @binding(3) var<uniform> radius: i32;
var<workgroup> tile: array<f32, HALO + BLOCK + HALO>;

@compute @workgroup_size(BLOCK)
fn average(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) local: u32,
) {
  let t = i32(local);
  let start = i32(group.x) * BLOCK;

  // There are more slots than invocations, so some load two. Past an end, the
  // end stands in.
  for (var slot = t; slot < BLOCK + 2 * HALO; slot += BLOCK) {
    tile[slot] = noisy[clamp(start - HALO + slot, 0, n - 1)];
  }
  workgroupBarrier();

  // Spare invocations leave only now: WGSL rejects a barrier that some might
  // not reach.
  if start + t >= n { return; }
  var sum = 0.0;
  for (var k = -radius; k <= radius; k++) { sum += tile[HALO + t + k]; }
  smoothed[start + t] = sum / f32(2 * radius + 1);
}
