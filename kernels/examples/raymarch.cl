// Ray marching: a scene is just the distance to its nearest surface.
// A ray can safely advance by that distance, again and again, until it touches
// something. As a check, the launch also zooms in on the ball, where geometry
// says how far each ray goes.
#define FAR 30.0f

float ball(float3 p) { return length(p) - 1; }
float ring(float3 p) {
  return length((float2)(length(p.xz) - 1.7f, p.y + 0.6f)) - 0.25f;
}
float scene(float3 p) { return fmin(fmin(ball(p), ring(p)), p.y + 1); }

// How far a ray goes before it touches something, or FAR.
float march(float3 origin, float3 ray) {
  float travelled = 0;
  for (int steps = 0; steps < 200 && travelled < FAR; steps++) {
    float room = scene(origin + ray * travelled);
    if (room < 0.001f) return travelled;
    travelled += room;
  }
  return FAR;
}

float3 shade(float3 p) {
  // A surface faces the way in which the distance grows fastest.
  float2 e = (float2)(0.001f, 0);
  float3 beside = (float3)(scene(p + e.xyy), scene(p + e.yxy),
                           scene(p + e.yyx));
  float3 normal = normalize(beside - scene(p));
  float3 sun = normalize((float3)(-2, 3, 1));
  bool is_lit = march(p + normal * 0.01f, sun) == FAR;

  float3 paint = (int)(floor(p.x) + floor(p.z)) & 1 ? 0.6f : 0.9f;
  if (ball(p) < 0.01f) paint = (float3)(1.0f, 0.35f, 0.25f);
  if (ring(p) < 0.01f) paint = (float3)(0.1f, 0.8f, 0.65f);
  return paint * (0.35f + (is_lit ? 0.65f * fmax(dot(normal, sun), 0) : 0));
}

kernel void render(global uchar4 *picture, global float *depth, int width,
                   int height, float angle, float zoom) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  // The eye circles the ball at a distance of 5, and looks down at its centre.
  float3 ahead = -(float3)(0.96f * sin(angle), 0.28f, 0.96f * cos(angle));
  float3 right = (float3)(cos(angle), 0, -sin(angle));
  float3 up = cross(right, ahead);
  float3 eye = ahead * -5;
  float3 aside = right * (x - width / 2) + up * (height / 2 - y);
  float3 ray = normalize(ahead * (zoom * height) + aside);

  float travelled = march(eye, ray);
  float3 colour = (float3)(0.65f, 0.8f, 0.95f);
  if (travelled < FAR) {
    colour = mix(shade(eye + ray * travelled), colour, travelled / FAR);
  }
  depth[y * width + x] = travelled;
  picture[y * width + x] = convert_uchar4_sat(255 * (float4)(colour, 1));
}
