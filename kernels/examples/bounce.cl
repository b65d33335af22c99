// Bouncing balls: a buffer of structs, filled and checked field by field.
// A float2 starts on a multiple of 8 bytes, so a Ball takes 24 and not 20.
// Structs are handy, but where work-items read only one field, an array for
// each field is quicker.
typedef struct {
  float2 at, speed;
  float radius;
} Ball;

kernel void roll(global Ball *balls, int n) {
  int i = get_global_id(0);
  if (i >= n) return;

  // The walls are at 0 and 1. Whatever went through one is mirrored back.
  float2 speed = balls[i].speed, at = balls[i].at + speed;
  balls[i].speed = select(speed, -speed, (at < 0) | (at > 1));
  balls[i].at = 1 - fabs(1 - fabs(at));
}

kernel void draw(global const Ball *balls, global float *glow, int n,
                 int side) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= side || y >= side) return;

  float2 here = (float2)(x, y) / side;
  float sum = 0;
  for (int k = 0; k < n; k++) {
    sum += fmax(0, 1 - distance(balls[k].at, here) / balls[k].radius);
  }
  glow[y * side + x] = sum;
}
