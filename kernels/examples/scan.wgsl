// Running totals: a prefix sum turns coin flips into a random walk.
// It looks serial, yet log2(n) launches do it. The reach doubles each time, and
// afterwards each element holds the sum of the 2 * reach elements that end at
// it.
@group(0) @binding(0) var<storage, read> current: array<i32>;
@group(0) @binding(1) var<storage, read_write> next: array<i32>;
@group(0) @binding(2) var<uniform> reach: u32;
@group(0) @binding(3) var<uniform> n: u32;

@compute @workgroup_size(64)
fn scan(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= n { return; }
  var total = current[i];
  if i >= reach { total += current[i - reach]; }
  next[i] = total;
}
