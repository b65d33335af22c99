// Paint a picture: a two-dimensional grid gives each pixel its own thread.
kernel void paint(global uchar4 *picture, int width, int height,
                  float spacing) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  float2 at = (float2)(x, y), size = (float2)(width, height);
  float radius = distance(at, size / 2);
  float4 colour = (float4)(at / size, 0.5f + 0.5f * cos(radius / spacing), 1);

  // Memory has one dimension, so the rows lie end to end.
  picture[y * width + x] = convert_uchar4_sat(255 * colour);
}
