// Running totals: a loop of launches that swaps two buffers.
// After pass k, each element holds the sum of the 2^(k+1) elements that end at it.
@group(0) @binding(0) var<storage, read> current: array<i32>;
@group(0) @binding(1) var<storage, read_write> next: array<i32>;
@group(0) @binding(2) var<uniform> reach: u32;
@group(0) @binding(3) var<uniform> n: u32;

@compute @workgroup_size(64)
fn scan(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i >= n) { return; }
  next[i] = current[i];
  if (i >= reach) { next[i] += current[i - reach]; }
}
