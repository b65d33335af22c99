// Sum an array: a tree in shared memory, then one atomic for each block.
override BLOCK: u32;

@group(0) @binding(0) var<storage, read> values: array<i32>;
@group(0) @binding(1) var<storage, read_write> total: atomic<i32>;
@group(0) @binding(2) var<uniform> n: u32;
var<workgroup> partial: array<i32, BLOCK>; // In WGSL it starts as zeros.

@compute @workgroup_size(BLOCK)
fn reduce(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) t: u32,
) {
  if id.x < n { partial[t] = values[id.x]; }

  // Each round folds the upper half onto the lower, so BLOCK must be a power of
  // two.
  for (var stride = BLOCK / 2; stride > 0; stride /= 2) {
    // Outside the "if", because every invocation must reach it.
    workgroupBarrier();
    if t < stride { partial[t] += partial[t + stride]; }
  }
  // With a plain +=, two workgroups could read the same old total, and one sum
  // would be lost.
  if t == 0 { atomicAdd(&total, partial[0]); }
}
