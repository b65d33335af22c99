// Find edges: the Sobel filter measures how steeply brightness changes.
// Constant memory suits small tables that all work-items read at the same place
// at the same time.
constant float WEIGHTS[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};

// The picture has a border one pixel wide, so every window of 3 x 3 lies inside
// it.
kernel void sobel(global const float *picture, global float *edges, int width,
                  int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  float2 slope = 0;
  for (int row = 0; row < 3; row++) {
    for (int col = 0; col < 3; col++) {
      float pixel = picture[(y + row) * (width + 2) + x + col];
      // The table gives the slope across, and its transpose the slope down.
      slope += (float2)(WEIGHTS[row][col], WEIGHTS[col][row]) * pixel;
    }
  }
  edges[y * width + x] = length(slope);
}
