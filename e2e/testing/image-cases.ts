/** Launches with images, each for an OpenCL and a WGSL source. Expectations are plain arithmetic. */

const grid = { groups: ['cdiv(w, 8)', 'cdiv(h, 8)'], threads: [8, 8] };
const CL_AT =
  'int2 at = (int2)(get_global_id(0), get_global_id(1)); if (any(at >= get_image_dim(dst))) return;';
const WGSL_MAIN = '@compute @workgroup_size(8, 8) fn k(@builtin(global_invocation_id) id: vec3u)';
const WGSL_AT = 'let at = id.xy; if (any(at >= textureDimensions(dst))) { return; }';

export const IMAGE_CASES = [
  {
    name: 'bytes as fractions, mirrored',
    cl: `const sampler_t plain = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
      kernel void k(read_only image2d_t src, write_only image2d_t dst) { ${CL_AT}
        write_imagef(dst, at, 1 - read_imagef(src, plain, (int2)(get_image_width(src) - 1 - at.x, at.y))); }`,
    wgsl: `@group(0) @binding(0) var src: texture_2d<f32>;
      @group(1) @binding(3) var dst: texture_storage_2d<rgba8unorm, write>;
      ${WGSL_MAIN} { ${WGSL_AT}
        textureStore(dst, at, 1 - textureLoad(src, vec2(textureDimensions(src).x - 1 - at.x, at.y), 0)); }`,
    launch: {
      constants: { w: 13, h: 5 },
      buffers: {
        src: { type: 'u8', shape: ['h', 'w', 4], fill: 'rand() * 256' },
        dst: {
          type: 'u8',
          shape: ['h', 'w', 4],
          expect: '255 - src[floor(i / w / 4)][w - 1 - row][col]',
        },
      },
      steps: [{ kernel: 'k', ...grid }],
    },
  },
  {
    name: 'a linear, repeating sampler',
    cl: `kernel void k(read_only image2d_t src, sampler_t how, write_only image2d_t dst) { ${CL_AT}
        write_imagef(dst, at, read_imagef(src, how, (convert_float2(at) + (float2)(1, 0.5f)) / convert_float2(get_image_dim(src)))); }`,
    wgsl: `@group(0) @binding(0) var src: texture_2d<f32>;
      @group(0) @binding(1) var how: sampler;
      @group(0) @binding(2) var dst: texture_storage_2d<rgba32float, write>;
      ${WGSL_MAIN} { ${WGSL_AT}
        textureStore(dst, at, textureSampleLevel(src, how, (vec2f(at) + vec2(1, 0.5)) / vec2f(textureDimensions(src)), 0)); }`,
    launch: {
      constants: { w: 16, h: 4 },
      buffers: {
        src: { type: 'u8', shape: ['h', 'w', 4], fill: 'rand() * 256' },
        dst: {
          type: 'f32',
          shape: ['h', 'w', 4],
          expect: '(src[i] + src[floor(i / w / 4)][(row + 1) % w][col]) / 2 / 255',
          atol: 0.005,
        },
      },
      steps: [{ kernel: 'k', ...grid, args: { how: { filter: 'linear', address: 'repeat' } } }],
    },
  },
  {
    name: 'images that swap, and are buffers in between',
    cl: `kernel void k(read_only image2d_t src, write_only image2d_t dst) { ${CL_AT}
        write_imagei(dst, at, read_imagei(src, at) * 2 + at.y); }
      kernel void lower(global int *values) { values[get_global_id(0)] -= 1; }`,
    wgsl: `@group(0) @binding(0) var src: texture_2d<i32>;
      @group(0) @binding(1) var dst: texture_storage_2d<r32sint, write>;
      @group(0) @binding(2) var<storage, read_write> values: array<i32>;
      ${WGSL_MAIN} { ${WGSL_AT} textureStore(dst, at, textureLoad(src, at, 0) * 2 + i32(at.y)); }
      @compute @workgroup_size(1) fn lower(@builtin(global_invocation_id) id: vec3u) { values[id.x] -= 1; }`,
    launch: {
      constants: { w: 9, h: 3 },
      buffers: {
        src: { type: 'i32', shape: ['h', 'w'], fill: '-i', expect: '64 * src[i] + 63 * row - 9' },
        dst: { type: 'i32', shape: ['h', 'w'] },
      },
      steps: [
        {
          repeat: 2,
          steps: [
            { repeat: 3, steps: [{ kernel: 'k', ...grid }], swap: [['src', 'dst']] },
            { kernel: 'lower', groups: ['w * h'], threads: [1], args: { values: 'src' } },
          ],
        },
      ],
    },
  },
  {
    name: 'bytes as integers, of which some stay unwritten',
    cl: `kernel void k(read_only image2d_t src, write_only image2d_t dst) { ${CL_AT}
        if (at.x > 0) write_imageui(dst, at, read_imageui(src, at).x + 1000); }`,
    wgsl: `@group(0) @binding(0) var src: texture_2d<u32>;
      @group(0) @binding(1) var dst: texture_storage_2d<r32uint, write>;
      ${WGSL_MAIN} { ${WGSL_AT} if (at.x > 0) { textureStore(dst, at, textureLoad(src, at, 0) + 1000); } }`,
    launch: {
      constants: { w: 7, h: 3 },
      buffers: {
        src: { type: 'u8', shape: ['h', 'w'], fill: '200 + i' },
        dst: { type: 'u32', shape: ['h', 'w'], fill: 5, expect: 'col > 0 ? 1200 + i : 5' },
      },
      steps: [{ kernel: 'k', ...grid }],
    },
  },
];
