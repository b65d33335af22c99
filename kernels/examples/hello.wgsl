// Hello, threads: every thread runs the same code and finds out who it is.
// WGSL calls a thread an invocation. The launch starts them in workgroups of
// equal size. There is no printf: to see a value, store it in a buffer.
@group(0) @binding(0) var<storage, read_write> who: array<u32>;

@compute @workgroup_size(4)
fn hello(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_id) local: vec3u,
  @builtin(global_invocation_id) id: vec3u,
) {
  // id.x is group.x * 4 + local.x, which no other invocation has.
  who[id.x] = 100 * group.x + local.x;
}
