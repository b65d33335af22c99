// Add two vectors: the loop is gone, and each thread does one turn of it.
// Each binding takes the launch's buffer of the same name.
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;

@compute @workgroup_size(256)
fn add(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;

  // Workgroups come whole: 1,000 elements get 4 of 256 invocations, which is 24
  // too many.
  if i < arrayLength(&c) { c[i] = a[i] + b[i]; }
}
