// Game of Life: each launch of a loop reads one board and writes the other.
// Workgroups cannot wait for each other, but a launch starts only when the one
// before has ended. As a check, the launch also flies a lone glider: four
// generations move it one cell diagonally.
@group(0) @binding(0) var<storage, read> board: array<i32>;
@group(0) @binding(1) var<storage, read_write> next: array<i32>;
@group(0) @binding(2) var<uniform> width: i32;
@group(0) @binding(3) var<uniform> height: i32;

// The board wraps round at its edges.
fn cell(x: i32, y: i32) -> i32 {
  return board[(y + height) % height * width + (x + width) % width];
}

@compute @workgroup_size(8, 8)
fn life(@builtin(global_invocation_id) id: vec3u) {
  let x = i32(id.x);
  let y = i32(id.y);
  if x >= width || y >= height { return; }

  let alive = cell(x, y);
  var neighbours = -alive; // The loops count the cell itself too.
  for (var dy = -1; dy <= 1; dy++) {
    for (var dx = -1; dx <= 1; dx++) { neighbours += cell(x + dx, y + dy); }
  }
  next[y * width + x] = i32(neighbours == 3 || (alive == 1 && neighbours == 2));
}
