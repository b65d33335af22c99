// Grid-stride loop: a grid of any size covers an array of any size.
// Each invocation jumps ahead by the size of the whole grid. Neighbours still
// touch neighbouring elements, which a GPU fetches together. Slide "blocks" and
// watch "owner".
const SIZE = 32u;

@group(0) @binding(0) var<storage, read_write> values: array<f32>;
@group(0) @binding(1) var<storage, read_write> owner: array<u32>;

@compute @workgroup_size(SIZE)
fn square(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  let stride = groups.x * SIZE;

  for (var i = id.x; i < arrayLength(&values); i += stride) {
    values[i] *= values[i];
    owner[i] = id.x;
  }
}
