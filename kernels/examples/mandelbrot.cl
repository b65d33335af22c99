// Mandelbrot set: threads that loop for different lengths of time.
// A GPU runs work-items in step, 32 or so at a time, and they all wait for
// their slowest pixel. As a check, the launch also tries 15 points such as 1 +
// i, which can be worked out on paper.
kernel void mandelbrot(global int *counts, int width, int height, float2 centre,
                       float pixel, int limit) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  float2 c = centre + (float2)(x - width / 2, height / 2 - y) * pixel;
  float2 z = 0;
  int count = 0;
  // Repeat z = z * z + c. Once |z| passes 2, it never comes back.
  while (count < limit && dot(z, z) <= 4) {
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    count++;
  }
  counts[y * width + x] = count;
}
