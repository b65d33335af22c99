// Find edges: the Sobel filter measures how steeply brightness changes.
const WEIGHTS = array(vec3f(-1, 0, 1), vec3f(-2, 0, 2), vec3f(-1, 0, 1));

// The picture has a border one pixel wide, so every window of 3 x 3 lies inside
// it.
@group(0) @binding(0) var<storage, read> picture: array<f32>;
@group(0) @binding(1) var<storage, read_write> edges: array<f32>;
@group(0) @binding(2) var<uniform> width: u32;
@group(0) @binding(3) var<uniform> height: u32;

@compute @workgroup_size(16, 16)
fn sobel(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= width || id.y >= height { return; }

  var slope = vec2f(0);
  for (var row = 0u; row < 3; row++) {
    for (var col = 0u; col < 3; col++) {
      let pixel = picture[(id.y + row) * (width + 2) + id.x + col];
      // The table gives the slope across, and its transpose the slope down.
      slope += vec2(WEIGHTS[row][col], WEIGHTS[col][row]) * pixel;
    }
  }
  edges[id.y * width + id.x] = length(slope);
}
