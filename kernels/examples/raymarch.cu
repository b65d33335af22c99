// Ray marching: a scene is just the distance to its nearest surface.
// A ray can safely advance by that distance, again and again, until it touches
// something. As a check, the launch also zooms in on the ball, where geometry
// says how far each ray goes.
constexpr float FAR = 30;

// CUDA's vectors come with no arithmetic.
__device__ float3 operator+(float3 a, float3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
__device__ float3 operator*(float3 a, float s) {
  return {a.x * s, a.y * s, a.z * s};
}
__device__ float dot(float3 a, float3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
__device__ float length(float2 a) { return sqrtf(a.x * a.x + a.y * a.y); }
__device__ float3 normalize(float3 a) { return a * rsqrtf(dot(a, a)); }

__device__ float ball(float3 p) { return sqrtf(dot(p, p)) - 1; }
__device__ float ring(float3 p) {
  return length({length({p.x, p.z}) - 1.7f, p.y + 0.6f}) - 0.25f;
}
__device__ float scene(float3 p) {
  return fminf(fminf(ball(p), ring(p)), p.y + 1);
}

// How far a ray goes before it touches something, or FAR.
__device__ float march(float3 origin, float3 ray) {
  float travelled = 0;
  for (int step = 0; step < 200 && travelled < FAR; step++) {
    float room = scene(origin + ray * travelled);
    if (room < 0.001f) return travelled;
    travelled += room;
  }
  return FAR;
}

__device__ float3 shade(float3 p) {
  // A surface faces the way in which the distance grows fastest.
  float e = 0.001f, here = scene(p);
  float3 normal = normalize({scene({p.x + e, p.y, p.z}) - here,
                             scene({p.x, p.y + e, p.z}) - here,
                             scene({p.x, p.y, p.z + e}) - here});
  float3 sun = normalize({-2, 3, 1});
  bool isLit = march(p + normal * 0.01f, sun) == FAR;

  float grey = (int)(floorf(p.x) + floorf(p.z)) & 1 ? 0.6f : 0.9f;
  float3 paint = {grey, grey, grey};
  if (ball(p) < 0.01f) paint = {1.0f, 0.35f, 0.25f};
  if (ring(p) < 0.01f) paint = {0.1f, 0.8f, 0.65f};
  return paint * (0.35f + (isLit ? 0.65f * fmaxf(dot(normal, sun), 0) : 0));
}

__global__ void render(uchar4 *picture, float *depth, int width, int height,
                       float angle, float zoom) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // The eye circles the ball at a distance of 5, and looks down at its centre.
  float s = sinf(angle), c = cosf(angle);
  float3 ahead = {-0.96f * s, -0.28f, -0.96f * c};
  float3 right = {c, 0, -s}, up = {-0.28f * s, 0.96f, -0.28f * c};
  float3 eye = ahead * -5;
  float3 aside = right * (x - width / 2) + up * (height / 2 - y);
  float3 ray = normalize(ahead * (zoom * height) + aside);

  float travelled = march(eye, ray);
  float haze = travelled / FAR;
  float3 colour = float3{0.65f, 0.8f, 0.95f} * haze;
  if (travelled < FAR) {
    colour = colour + shade(eye + ray * travelled) * (1 - haze);
  }
  depth[y * width + x] = travelled;
  colour = colour * 255;
  picture[y * width + x] = make_uchar4(colour.x, colour.y, colour.z, 255);
}
