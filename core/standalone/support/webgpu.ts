import type { Support } from '../text.ts';

/** The page's helpers that use WebGPU. `start` is in every page, and runs it. */
export const WEBGPU_SUPPORT: Support = {
  device: 'let device;',

  allocate: `
// WebGPU counts bytes in fours.
function allocate(bytes) {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const usage = STORAGE | UNIFORM | COPY_SRC | COPY_DST;
  const size = Math.ceil(bytes.length / 4) * 4;
  const memory = device.createBuffer({ size, usage, mappedAtCreation: true });
  new Uint8Array(memory.getMappedRange()).set(bytes);
  memory.unmap();
  return memory;
}`,

  Buffer: `
// Values with memory on the device.
class Buffer extends Values {
  send() {
    this.memory = allocate(new Uint8Array(this.initial.buffer));
  }

  resource() {
    return { buffer: this.memory };
  }

  async fetch() {
    const { size } = this.memory;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const readable = device.createBuffer({ size, usage });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.memory, 0, readable, 0, size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);
    this.result.set(new this.Type(readable.getMappedRange(), 0, this.result.length));
    readable.destroy();
  }
}`,

  uniform: 'const uniform = (bytes) => ({ resource: () => ({ buffer: allocate(bytes) }) });',

  Packed: `
// A struct, a vector or a matrix as bytes, with each part at its offset in WGSL's layout.
class Packed extends Uint8Array {
  put(offset, bytes) {
    this.set(bytes, offset);
  }

  resource() {
    return { buffer: allocate(this) };
  }
}`,

  Texture: `
// A copy of a buffer as a texture, for one launch. A storage texture is copied back.
class Texture {
  constructor(buffer, format, { storage = false } = {}) {
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
    const usage = (storage ? STORAGE_BINDING : TEXTURE_BINDING) | COPY_SRC | COPY_DST;
    const [height, width] = buffer.shape;
    const texture = device.createTexture({ size: [width, height], format, usage });
    Object.assign(this, { buffer, storage, texture });
  }

  // Rows go one by one, since a single copy wants them a multiple of 256 bytes apart.
  eachRow(copy) {
    const { buffer, texture } = this;
    for (let row = 0; row < texture.height; row++) {
      const offset = (row * buffer.initial.byteLength) / texture.height;
      copy({ buffer: buffer.memory, offset }, { texture, origin: [0, row] }, [texture.width, 1]);
    }
  }

  resource(encoder) {
    this.eachRow((bytes, pixels, size) => encoder.copyBufferToTexture(bytes, pixels, size));
    return this.texture.createView();
  }

  afterLaunch(encoder) {
    if (!this.storage) return;
    this.eachRow((bytes, pixels, size) => encoder.copyTextureToBuffer(pixels, bytes, size));
  }
}`,

  sampler: `
function sampler(filter, mode) {
  const modes = { magFilter: filter, minFilter: filter, addressModeU: mode, addressModeV: mode };
  return { resource: () => device.createSampler(modes) };
}`,

  compile: `
async function compile(code, constants = {}) {
  const module = device.createShaderModule({ code });
  const { messages } = await module.getCompilationInfo();
  const mistake = messages.find(({ type }) => type === "error");
  if (mistake) throw new Error(\`Line \${mistake.lineNum - 1} of the source: \${mistake.message}\`);
  const pipelines = new Map();

  async function launch(entryPoint, groups, bindings) {
    if (!pipelines.has(entryPoint)) {
      const wanted = { layout: "auto", compute: { module, entryPoint, constants } };
      pipelines.set(entryPoint, await device.createComputePipelineAsync(wanted));
    }
    const pipeline = pipelines.get(entryPoint);
    const encoder = device.createCommandEncoder();
    const bound = bindings.map((each) => ({ ...each, resource: each.value.resource(encoder) }));
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    for (let index = 0; bound.some(({ group }) => group >= index); index++) {
      const entries = bound.filter(({ group }) => group === index);
      const layout = pipeline.getBindGroupLayout(index);
      pass.setBindGroup(index, device.createBindGroup({ layout, entries }));
    }
    pass.dispatchWorkgroups(...groups);
    pass.end();
    for (const { value } of bindings) value.afterLaunch?.(encoder);
    device.queue.submit([encoder.finish()]);
  }
  return { launch };
}`,

  upload: `
function upload(...arrays) {
  for (const array of arrays) array.send();
}`,

  download: `
async function download(...arrays) {
  for (const array of arrays) await array.fetch();
}`,

  start: `
async function start() {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("This browser has no WebGPU, or no GPU that it may use.");
  // A device gets only the least that WebGPU promises, unless it asks for what the adapter has.
  const requiredLimits = {};
  for (const name in adapter.limits) requiredLimits[name] = adapter.limits[name];
  device = await adapter.requestDevice({ requiredFeatures: [...adapter.features], requiredLimits });
  device.pushErrorScope("validation");
  device.pushErrorScope("out-of-memory");
  const ok = await run();
  const refusal = (await device.popErrorScope()) ?? (await device.popErrorScope());
  if (refusal) throw new Error(refusal.message);
  return ok ? ["ok", "It ran."] : ["mismatch", "It ran, but the result is not as expected."];
}

document.getElementById("source").textContent = SOURCE.trim();
const [outcome, message] = await start().catch((error) => ["error", error.message]);
document.getElementById("status").textContent = message;
document.getElementById("status").dataset.outcome = outcome;`,
};
