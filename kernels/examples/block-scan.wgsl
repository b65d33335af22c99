// Scan in one block: Blelloch's prefix sum goes up a tree and back down.
// It takes about 2n additions, where "Running totals" takes n log n. Each
// workgroup scans one row of N values with N / 2 invocations, and each element
// gets the sum of those before it.
override N: u32;

@group(0) @binding(0) var<storage, read> values: array<i32>;
@group(0) @binding(1) var<storage, read_write> before: array<i32>;
var<workgroup> tree: array<i32, N>;

@compute @workgroup_size(N / 2)
fn scan(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) t: u32,
) {
  let start = group.x * N;
  for (var i = t; i < N; i += N / 2) { tree[i] = values[start + i]; }

  // Up: the last element of each stretch of 2, then 4, then 8... gets the sum
  // of that stretch.
  for (var span = 1u; span < N; span *= 2) {
    workgroupBarrier();
    let right = (t + 1) * 2 * span - 1;
    if right < N { tree[right] += tree[right - span]; }
  }
  if t == 0 { tree[N - 1] = 0; }

  // Down: a stretch hands what lies before it to its left half, and adds that
  // half for its right.
  for (var span = N / 2; span > 0; span /= 2) {
    workgroupBarrier();
    let right = (t + 1) * 2 * span - 1;
    if right < N {
      let leftSum = tree[right - span];
      tree[right - span] = tree[right];
      tree[right] += leftSum;
    }
  }
  workgroupBarrier();
  for (var i = t; i < N; i += N / 2) { before[start + i] = tree[i]; }
}
