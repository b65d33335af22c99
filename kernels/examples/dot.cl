// Dot product: two kernels and no atomics, so every run rounds the same way.
// The vectors are sine waves. Shift one by a quarter turn and the product falls
// to zero.

// Every work-item of the group must call this. Only a kernel may declare local
// memory.
float group_sum(float mine, local float *sums) {
  int t = get_local_id(0);
  sums[t] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) sums[t] += sums[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return sums[0];
}

// First, each work-group leaves the sum of its share.
kernel void multiply(global const float *a, global const float *b,
                     global float *shares, int n) {
  local float sums[BLOCK];
  float sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    sum += a[i] * b[i];
  }
  sum = group_sum(sum, sums);
  if (get_local_id(0) == 0) shares[get_group_id(0)] = sum;
}

// Then one work-group adds up the shares.
kernel void finish(global const float *shares, global float *product,
                   int blocks) {
  local float sums[BLOCK];
  float sum = 0;
  for (int i = get_local_id(0); i < blocks; i += BLOCK) sum += shares[i];
  sum = group_sum(sum, sums);
  if (get_local_id(0) == 0) *product = sum;
}
