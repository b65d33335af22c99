// Reverse in blocks: threads pass values to each other through shared memory.
// Remove the barrier, and some invocations read a slot before its owner has
// filled it.
override BLOCK: u32;

@group(0) @binding(0) var<storage, read_write> values: array<f32>;
// Each workgroup has its own, on the chip.
var<workgroup> slots: array<f32, BLOCK>;

@compute @workgroup_size(BLOCK)
fn reverse(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) t: u32,
) {
  slots[t] = values[id.x];
  workgroupBarrier(); // Nobody goes on until the whole workgroup has got here.
  values[id.x] = slots[BLOCK - 1 - t];
}
