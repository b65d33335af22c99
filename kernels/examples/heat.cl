// Heat flow: a five-point stencil, stepped through time.
// Hot spots spread over a plate, and are checked against the heat equation's
// exact solution. Above a rate of 0.25 the method is unstable: type 0.3 to see
// it.
kernel void diffuse(global const float *heat, global float *next, int n,
                    float rate) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= n || y >= n) return;

  // At an edge a cell is its own neighbour, so no heat leaves the plate.
  float left = heat[y * n + max(x - 1, 0)];
  float right = heat[y * n + min(x + 1, n - 1)];
  float above = heat[max(y - 1, 0) * n + x];
  float below = heat[min(y + 1, n - 1) * n + x];
  float here = heat[y * n + x];
  next[y * n + x] = here + rate * (left + right + above + below - 4 * here);
}
