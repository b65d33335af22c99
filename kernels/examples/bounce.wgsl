// Bouncing balls: a buffer of structs, filled and checked field by field.
// A vec2f starts on a multiple of 8 bytes, so a Ball takes 24 and not 20.
// Structs are handy, but where invocations read only one field, an array for
// each field is quicker.
struct Ball { at: vec2f, speed: vec2f, radius: f32 }

@group(0) @binding(0) var<storage, read_write> balls: array<Ball>;
@group(0) @binding(1) var<storage, read_write> glow: array<f32>;
@group(0) @binding(2) var<uniform> side: u32;

@compute @workgroup_size(64)
fn roll(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&balls) { return; }

  // The walls are at 0 and 1. Whatever went through one is mirrored back.
  let ball = balls[id.x];
  let at = ball.at + ball.speed;
  let isOutside = (at < vec2f(0)) | (at > vec2f(1));
  balls[id.x].speed = select(ball.speed, -ball.speed, isOutside);
  balls[id.x].at = 1 - abs(1 - abs(at));
}

@compute @workgroup_size(16, 16)
fn draw(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= side || id.y >= side { return; }

  let here = vec2f(id.xy) / f32(side);
  var sum = 0.0;
  for (var k = 0u; k < arrayLength(&balls); k++) {
    sum += max(0, 1 - distance(balls[k].at, here) / balls[k].radius);
  }
  glow[id.y * side + id.x] = sum;
}
