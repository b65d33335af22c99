/** One kernel over padded structs in each language, with a launch and a table that serve them all. */

export const BODY_SOURCES = {
  'step.cu': `struct Inner { int id; float2 uv; };
struct Body { float mass; float3 pos; Inner tag; float w[2]; };
__global__ void advance(Body *p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) { p[i].pos.z += p[i].mass; p[i].tag.uv.y = p[i].tag.id; p[i].w[1] = p[i].pos.x; }
}`,
  'step.cl': `typedef struct { int id; float2 uv; } Inner;
typedef struct { float mass; float3 pos; Inner tag; float w[2]; } Body;
kernel void advance(global Body *p, int n) {
  int i = get_global_id(0);
  if (i < n) { p[i].pos.z += p[i].mass; p[i].tag.uv.y = p[i].tag.id; p[i].w[1] = p[i].pos.x; }
}`,
  'step.wgsl': `struct Inner { id: i32, uv: vec2f }
struct Body { mass: f32, pos: vec3f, tag: Inner, w: array<f32, 2> }
@group(0) @binding(0) var<storage, read_write> p: array<Body>;
@compute @workgroup_size(64) fn advance(@builtin(global_invocation_id) at: vec3u) {
  let i = at.x;
  if (i < arrayLength(&p)) { p[i].pos.z += p[i].mass; p[i].tag.uv.y = f32(p[i].tag.id); p[i].w[1] = p[i].pos.x; }
}`,
};

export const BODY_TABLE = 'name;mass;pos.x;pos.z;id\nsun;0,5;1;10;7\nmoon;0,25;2;20;8\n';

export const BODY_LAUNCH = {
  constants: { n: 'rows(p)' },
  buffers: {
    p: {
      type: 'struct',
      file: 'bodies.csv',
      fields: {
        'pos.z': { expect: [10.5, 20.25] },
        'tag.uv.y': { expect: [7, 8] },
        w: { fill: 3, expect: [3, 1, 3, 2] },
      },
    },
  },
  steps: [{ kernel: 'advance', groups: ['cdiv(n, 64)'], threads: [64] }],
};
