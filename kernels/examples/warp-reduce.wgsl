// Sum with warp shuffles: threads read each other's registers directly.
// WGSL calls a warp a subgroup. Its size depends on the GPU, and not every
// browser offers it.
enable subgroups;

@group(0) @binding(0) var<storage, read> values: array<i32>;
@group(0) @binding(1) var<storage, read_write> total: atomic<i32>;

@compute @workgroup_size(128)
fn reduce(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(subgroup_invocation_id) lane: u32,
  @builtin(subgroup_size) size: u32,
) {
  var sum = 0; // Spare invocations stay, because others will read from them.
  if id.x < arrayLength(&values) { sum = values[id.x]; }

  // Lanes trade sums with partners that are ever closer. subgroupAdd(sum) does
  // all of this loop.
  for (var offset = size / 2; offset > 0; offset /= 2) {
    sum += subgroupShuffleXor(sum, offset);
  }
  if lane == 0 { atomicAdd(&total, sum); }
}
