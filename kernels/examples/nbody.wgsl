// N-body gravity: every star pulls on every other, a tile of stars at a time.
// The stars share a total mass of 1. As a check, the launch also runs a pair in
// a circular orbit.
override BLOCK: u32;

@group(0) @binding(0) var<storage, read_write> stars: array<vec2f>;
@group(0) @binding(1) var<storage, read_write> speeds: array<vec2f>;
@group(0) @binding(2) var<uniform> n: u32;
@group(0) @binding(3) var<uniform> dt: f32;
@group(0) @binding(4) var<uniform> soft: f32;
var<workgroup> tile: array<vec2f, BLOCK>;

@compute @workgroup_size(BLOCK)
fn accelerate(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) t: u32,
) {
  // Spare invocations stay, to load tiles and reach barriers.
  let here = stars[min(id.x, n - 1)];
  var pull = vec2f(0);

  for (var start = 0u; start < n; start += BLOCK) {
    if start + t < n { tile[t] = stars[start + t]; }
    workgroupBarrier();
    for (var k = 0u; k < min(BLOCK, n - start); k++) {
      let gap = tile[k] - here;
      // Softening keeps close passes finite, and a star's pull on itself zero.
      let inverse = inverseSqrt(dot(gap, gap) + soft * soft);
      pull += gap * (inverse * inverse * inverse);
    }
    workgroupBarrier();
  }
  if id.x < n { speeds[id.x] += pull * dt / f32(n); }
}

// A launch of its own, so that no star moves while another workgroup still
// reads its place.
@compute @workgroup_size(BLOCK)
fn drift(@builtin(global_invocation_id) id: vec3u) {
  if id.x < n { stars[id.x] += speeds[id.x] * dt; }
}
