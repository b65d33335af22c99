// Magnify a PNG: a sampler reads between pixels, and past the edges.
// A GPU has hardware for both. The launch sets the sampler. Clear what it
// expects, then try "nearest" and "mirror" there.
@group(0) @binding(0) var small: texture_2d<f32>;
@group(0) @binding(1) var how: sampler;
@group(0) @binding(2) var large: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(3) var<uniform> zoom: f32;

@compute @workgroup_size(16, 16)
fn magnify(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(large)) { return; }

  // The sampler's coordinates run from 0 to 1, and a pixel's centre is half a
  // pixel in.
  let at = (vec2f(id.xy) + 0.5) / zoom / vec2f(textureDimensions(small));
  textureStore(large, id.xy, textureSampleLevel(small, how, at, 0));
}
