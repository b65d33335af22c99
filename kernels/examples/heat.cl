// Heat flow: a five-point stencil, stepped through time.
// Hot spots spread over a plate, and are checked against the heat equation's exact solution.
// Type a rate above 0.25 to see the method become unstable.
kernel void diffuse(global const float *heat, global float *next, int n, float rate) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= n || y >= n) return;

  // At an edge a cell is its own neighbour, so no heat leaves the plate.
  float left = heat[y * n + max(x - 1, 0)], right = heat[y * n + min(x + 1, n - 1)];
  float above = heat[max(y - 1, 0) * n + x], below = heat[min(y + 1, n - 1) * n + x];
  float here = heat[y * n + x];
  next[y * n + x] = here + rate * (left + right + above + below - 4 * here);
}
