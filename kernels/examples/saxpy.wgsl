// Scale and add: one thread for each element.
// This runs on your own GPU. Press Ctrl+Enter, then try changing + to -.
struct Params { a: f32, n: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<storage, read> y: array<f32>;
@group(0) @binding(3) var<storage, read_write> out: array<f32>;

@compute @workgroup_size(256)
fn saxpy(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i < params.n { out[i] = params.a * x[i] + y[i]; }
}
