// Histogram: each block counts in shared memory, then adds to the total.
// Atomics on one address take turns. A copy for each workgroup keeps those
// queues short.
override BINS: u32;
const SIZE = 128u;

@group(0) @binding(0) var<storage, read> values: array<i32>;
@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;
var<workgroup> ours: array<atomic<u32>, BINS>; // In WGSL it starts as zeros.

@compute @workgroup_size(SIZE)
fn histogram(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) t: u32,
  @builtin(num_workgroups) groups: vec3u,
) {
  for (var i = id.x; i < arrayLength(&values); i += groups.x * SIZE) {
    atomicAdd(&ours[values[i]], 1);
  }
  workgroupBarrier();

  for (var bin = t; bin < BINS; bin += SIZE) {
    atomicAdd(&counts[bin], atomicLoad(&ours[bin]));
  }
}
