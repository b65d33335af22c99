// Reverse in blocks: threads pass values to each other through shared memory.
// Remove the barrier, and some work-items read a slot before its owner has
// filled it.
kernel void reverse(global float *values) {
  // OpenCL calls it local memory. Each work-group has its own.
  local float slots[BLOCK];
  int t = get_local_id(0), i = get_global_id(0);

  slots[t] = values[i];
  // Nobody goes on until the whole group has got here.
  barrier(CLK_LOCAL_MEM_FENCE);
  values[i] = slots[BLOCK - 1 - t];
}
