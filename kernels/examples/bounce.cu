// Bouncing balls: a buffer of structs, filled and checked field by field.
// A float2 starts on a multiple of 8 bytes, so a Ball takes 24 and not 20.
// Structs are handy, but where threads read only one field, an array for each
// field is quicker.
struct Ball {
  float2 at, speed;
  float radius;
};

// The walls are at 0 and 1. Whatever went through one is mirrored back.
__device__ void advance(float &at, float &speed) {
  at += speed;
  if (at < 0 || at > 1) speed = -speed;
  at = 1 - fabsf(1 - fabsf(at));
}

__global__ void roll(Ball *balls, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Ball ball = balls[i];
  advance(ball.at.x, ball.speed.x);
  advance(ball.at.y, ball.speed.y);
  balls[i] = ball;
}

__global__ void draw(const Ball *balls, float *glow, int n, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= side || y >= side) return;

  float sum = 0;
  for (int k = 0; k < n; k++) {
    float gap = hypotf(balls[k].at.x - (float)x / side,
                       balls[k].at.y - (float)y / side);
    sum += fmaxf(0, 1 - gap / balls[k].radius);
  }
  glow[y * side + x] = sum;
}
