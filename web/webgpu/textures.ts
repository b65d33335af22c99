import type { ImageDriver } from '../../core/image-copies.ts';
import { pixelBytes, webGpuFormat, type Image } from '../../core/image.ts';

const ROW_ALIGNMENT = 256;

/** Makes textures, and moves their pixels to and from the buffers that back them. */
export class Textures implements ImageDriver<GPUTexture> {
  constructor(
    private readonly gpu: GPUDevice,
    private readonly bufferOf: (name: string) => GPUBuffer,
    private readonly encoder: () => GPUCommandEncoder,
    /** The formats that the shader binds as storage. Not every format may be. */
    private readonly storageFormats: () => string[],
  ) {}

  create(image: Image): GPUTexture {
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
    const format = webGpuFormat(image) as GPUTextureFormat;
    const storage = this.storageFormats().includes(format) ? STORAGE_BINDING : 0;
    return this.gpu.createTexture({
      label: image.buffer,
      size: [image.width, image.height],
      format,
      usage: TEXTURE_BINDING | COPY_SRC | COPY_DST | storage,
    });
  }

  copyToImage(image: Image, texture: GPUTexture): void {
    for (const [rows, origin, size] of this.bands(image)) {
      this.encoder().copyBufferToTexture(rows, { texture, origin }, size);
    }
  }

  copyToBuffer(image: Image, texture: GPUTexture): void {
    for (const [rows, origin, size] of this.bands(image)) {
      this.encoder().copyTextureToBuffer({ texture, origin }, rows, size);
    }
  }

  destroy(texture: GPUTexture): void {
    texture.destroy();
  }

  /** One copy can take several rows only if they lie a multiple of 256 bytes apart. */
  private *bands(image: Image): Generator<[GPUTexelCopyBufferInfo, number[], number[]]> {
    const { width, height } = image;
    const buffer = this.bufferOf(image.buffer);
    const bytesPerRow = width * pixelBytes(image);
    if (bytesPerRow % ROW_ALIGNMENT === 0) {
      yield [{ buffer, bytesPerRow }, [0, 0], [width, height]];
      return;
    }
    for (let row = 0; row < height; row++) {
      yield [{ buffer, offset: row * bytesPerRow }, [0, row], [width, 1]];
    }
  }
}
