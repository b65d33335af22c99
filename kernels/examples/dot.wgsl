// Dot product: two kernels and no atomics, so every run rounds the same way.
// The vectors are sine waves. Shift one by a quarter turn and the product falls
// to zero.
override BLOCK: u32;

@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> shares: array<f32>;
@group(0) @binding(3) var<storage, read_write> product: f32;
var<workgroup> sums: array<f32, BLOCK>;

// Every invocation of the workgroup must call this.
fn groupSum(mine: f32, t: u32) -> f32 {
  sums[t] = mine;
  workgroupBarrier();
  for (var stride = BLOCK / 2; stride > 0; stride /= 2) {
    if t < stride { sums[t] += sums[t + stride]; }
    workgroupBarrier();
  }
  return sums[0];
}

// First, each workgroup leaves the sum of its share.
@compute @workgroup_size(BLOCK)
fn multiply(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) t: u32,
) {
  let stride = arrayLength(&shares) * BLOCK;
  var sum = 0.0;
  for (var i = group.x * BLOCK + t; i < arrayLength(&a); i += stride) {
    sum += a[i] * b[i];
  }
  sum = groupSum(sum, t);
  if t == 0 { shares[group.x] = sum; }
}

// Then one workgroup adds up the shares.
@compute @workgroup_size(BLOCK)
fn finish(@builtin(local_invocation_index) t: u32) {
  var sum = 0.0;
  for (var i = t; i < arrayLength(&shares); i += BLOCK) { sum += shares[i]; }
  sum = groupSum(sum, t);
  if t == 0 { product = sum; }
}
