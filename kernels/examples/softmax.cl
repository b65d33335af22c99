// Softmax: two reductions turn each row of scores into probabilities.
// The scores are near 100, and exp(100.0f) overflows. Subtracting the row's
// largest first is safe.
kernel void softmax(global const float *scores, global float *chances,
                    int width, float temperature) {
  local float peaks[BLOCK], totals[BLOCK];
  int t = get_local_id(0), start = get_group_id(0) * width;
  global const float *row = scores + start;

  float peak = row[0];
  for (int i = t; i < width; i += BLOCK) peak = fmax(peak, row[i]);
  peaks[t] = peak;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) peaks[t] = fmax(peaks[t], peaks[t + stride]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  float total = 0;
  for (int i = t; i < width; i += BLOCK) {
    total += exp((row[i] - peaks[0]) / temperature);
  }
  totals[t] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) totals[t] += totals[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int i = t; i < width; i += BLOCK) {
    chances[start + i] = exp((row[i] - peaks[0]) / temperature) / totals[0];
  }
}
