// Paint a picture: a two-dimensional grid gives each pixel its own thread.
__global__ void paint(uchar4 *picture, int width, int height, float spacing) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float radius = hypotf(x - width / 2.0f, y - height / 2.0f);
  float red = (float)x / width;
  float green = (float)y / height;
  float blue = 0.5f + 0.5f * cosf(radius / spacing);

  // Memory has one dimension, so the rows lie end to end.
  picture[y * width + x] = make_uchar4(255 * red, 255 * green, 255 * blue, 255);
}
