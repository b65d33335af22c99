// Mandelbrot set: threads that loop for different lengths of time.
// A GPU runs invocations in step, 32 or so at a time, and they all wait for
// their slowest pixel. As a check, the launch also tries 15 points such as 1 +
// i, which can be worked out on paper.
@group(0) @binding(0) var<storage, read_write> counts: array<i32>;
@group(0) @binding(1) var<uniform> width: i32;
@group(0) @binding(2) var<uniform> height: i32;
@group(0) @binding(3) var<uniform> centre: vec2f;
@group(0) @binding(4) var<uniform> pixel: f32;
@group(0) @binding(5) var<uniform> limit: i32;

@compute @workgroup_size(16, 16)
fn mandelbrot(@builtin(global_invocation_id) id: vec3u) {
  let at = vec2i(id.xy);
  if at.x >= width || at.y >= height { return; }

  let c = centre + vec2f(vec2(at.x - width / 2, height / 2 - at.y)) * pixel;
  var z = vec2f(0);
  var count = 0;
  // Repeat z = z * z + c. Once |z| passes 2, it never comes back.
  while count < limit && dot(z, z) <= 4 {
    z = vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    count++;
  }
  counts[at.y * width + at.x] = count;
}
