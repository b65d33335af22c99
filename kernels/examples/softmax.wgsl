// Softmax: two reductions turn each row of scores into probabilities.
// The scores are near 100, and exp(100) overflows. Subtracting the row's
// largest first is safe.
override BLOCK: u32;

@group(0) @binding(0) var<storage, read> scores: array<f32>;
@group(0) @binding(1) var<storage, read_write> chances: array<f32>;
@group(0) @binding(2) var<uniform> width: u32;
@group(0) @binding(3) var<uniform> temperature: f32;
var<workgroup> peaks: array<f32, BLOCK>;
var<workgroup> totals: array<f32, BLOCK>;

fn weight(i: u32) -> f32 { return exp((scores[i] - peaks[0]) / temperature); }

@compute @workgroup_size(BLOCK)
fn softmax(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) t: u32,
) {
  let start = group.x * width;
  let end = start + width;

  var peak = scores[start];
  for (var i = start + t; i < end; i += BLOCK) { peak = max(peak, scores[i]); }
  peaks[t] = peak;
  workgroupBarrier();
  for (var stride = BLOCK / 2; stride > 0; stride /= 2) {
    if t < stride { peaks[t] = max(peaks[t], peaks[t + stride]); }
    workgroupBarrier();
  }

  var total = 0.0;
  for (var i = start + t; i < end; i += BLOCK) { total += weight(i); }
  totals[t] = total;
  workgroupBarrier();
  for (var stride = BLOCK / 2; stride > 0; stride /= 2) {
    if t < stride { totals[t] += totals[t + stride]; }
    workgroupBarrier();
  }

  for (var i = start + t; i < end; i += BLOCK) {
    chances[i] = weight(i) / totals[0];
  }
}
