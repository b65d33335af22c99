// Bitonic sort: a fixed pattern of swaps that sorts any data.
// Runs of 2, then 4, then 8... are sorted up and down by turns. A rising run
// and a falling one merge by comparing across a gap that halves with each
// launch. n must be a power of two.
@group(0) @binding(0) var<storage, read_write> keys: array<i32>;
@group(0) @binding(1) var<uniform> run: u32;
@group(0) @binding(2) var<uniform> gap: u32;

@compute @workgroup_size(64)
fn compare(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  let partner = i ^ gap;
  // One invocation looks after each pair, so there is no race.
  if i >= arrayLength(&keys) || partner < i { return; }

  let low = min(keys[i], keys[partner]);
  let high = max(keys[i], keys[partner]);
  let rising = (i & run) == 0;
  keys[i] = select(high, low, rising);
  keys[partner] = select(low, high, rising);
}
