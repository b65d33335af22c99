// Fourier transform: passes of butterflies find the tones in a noisy signal.
// Each pass merges pairs of transforms of length span into ones twice as long.
// This is Stockham's form, which writes to a second buffer and so needs no
// reordering at the end.
kernel void butterflies(global const float2 *signal, global float2 *next,
                        int span, int n) {
  int i = get_global_id(0);
  if (i >= n / 2) return;

  int k = i % span;
  float angle = -M_PI_F * k / span;
  // x is the real part, y the imaginary.
  float2 even = signal[i], odd = signal[i + n / 2];
  float2 turned = odd * cos(angle) + (float2)(-odd.y, odd.x) * sin(angle);
  next[2 * i - k] = even + turned;
  next[2 * i - k + span] = even - turned;
}

// The upper half of a real signal's transform mirrors the lower, so it is left
// out.
kernel void amplitudes(global const float2 *signal, global float *spectrum,
                       int n) {
  int i = get_global_id(0);
  if (i < n / 2) spectrum[i] = length(signal[i]) * 2 / n;
}
