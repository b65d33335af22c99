// Fourier transform: passes of butterflies find the tones in a noisy signal.
// Each pass merges pairs of transforms of length span into ones twice as long.
// This is Stockham's form, which writes to a second buffer and so needs no
// reordering at the end.
__global__ void butterflies(const float2 *signal, float2 *next, int span,
                            int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 2) return;

  int k = i % span;
  float sine, cosine;
  sincospif(-(float)k / span, &sine, &cosine);
  // x is the real part, y the imaginary.
  float2 even = signal[i], odd = signal[i + n / 2];
  float2 turned = {odd.x * cosine - odd.y * sine,
                   odd.x * sine + odd.y * cosine};
  next[2 * i - k] = {even.x + turned.x, even.y + turned.y};
  next[2 * i - k + span] = {even.x - turned.x, even.y - turned.y};
}

// The upper half of a real signal's transform mirrors the lower, so it is left
// out.
__global__ void amplitudes(const float2 *signal, float *spectrum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 2) spectrum[i] = hypotf(signal[i].x, signal[i].y) * 2 / n;
}
