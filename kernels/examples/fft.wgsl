// Fourier transform: passes of butterflies find the tones in a noisy signal.
// Each pass merges pairs of transforms of length span into ones twice as long.
// This is Stockham's form, which writes to a second buffer and so needs no
// reordering at the end.
const PI = radians(180.0);

// Real and imaginary parts.
@group(0) @binding(0) var<storage, read> signal: array<vec2f>;
@group(0) @binding(1) var<storage, read_write> next: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> spectrum: array<f32>;
@group(0) @binding(3) var<uniform> span: u32;
@group(0) @binding(4) var<uniform> n: u32;

@compute @workgroup_size(64)
fn butterflies(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= n / 2 { return; }

  let k = i % span;
  let angle = -PI * f32(k) / f32(span);
  let even = signal[i];
  let odd = signal[i + n / 2];
  let turned = odd * cos(angle) + vec2(-odd.y, odd.x) * sin(angle);
  next[2 * i - k] = even + turned;
  next[2 * i - k + span] = even - turned;
}

// The upper half of a real signal's transform mirrors the lower, so it is left
// out.
@compute @workgroup_size(64)
fn amplitudes(@builtin(global_invocation_id) id: vec3u) {
  if id.x < n / 2 { spectrum[id.x] = length(signal[id.x]) * 2 / f32(n); }
}
