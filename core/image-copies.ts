import type { Image } from './image.ts';

export interface ImageDriver<Native> {
  create(image: Image): Native;
  copyToImage(image: Image, native: Native): void;
  copyToBuffer(image: Image, native: Native): void;
  destroy(native: Native): void;
}

interface Copy<Native> {
  image: Image;
  native: Native;
  /** `ahead` of its buffer after a kernel has written it; `behind` after anything else has. */
  state: 'same' | 'ahead' | 'behind';
}

/**
 * A driver's images cannot share a buffer's memory, so each is a copy. Bytes move only when the
 * other side is next used: a loop that swaps two images copies nothing.
 */
export class ImageCopies<Native> {
  private readonly byBuffer = new Map<string, Map<string, Copy<Native>>>();

  constructor(private readonly driver: ImageDriver<Native>) {}

  /** The image for a kernel that is about to be queued. */
  use(image: Image): Native {
    const { buffer, width, scalar, channels, normalized, access } = image;
    const copies = this.byBuffer.get(buffer) ?? new Map<string, Copy<Native>>();
    const key = [width, scalar, channels, normalized].join();
    const copy = copies.get(key) ?? { image, native: this.driver.create(image), state: 'behind' };
    this.byBuffer.set(buffer, copies.set(key, copy));
    if (copy.state === 'behind') {
      this.beforeRead(buffer);
      this.driver.copyToImage(image, copy.native);
      copy.state = 'same';
    }
    if (access !== 'read') {
      this.beforeOverwrite(buffer);
      copy.state = 'ahead';
    }
    return copy.native;
  }

  beforeRead(buffer: string): void {
    for (const copy of this.byBuffer.get(buffer)?.values() ?? []) {
      if (copy.state !== 'ahead') continue;
      this.driver.copyToBuffer(copy.image, copy.native);
      copy.state = 'same';
    }
  }

  beforeOverwrite(buffer: string): void {
    for (const copy of this.byBuffer.get(buffer)?.values() ?? []) copy.state = 'behind';
  }

  /** For a kernel that takes the buffer itself, and may read and write any part of it. */
  beforeUse(buffer: string): void {
    this.beforeRead(buffer);
    this.beforeOverwrite(buffer);
  }

  release(): void {
    for (const copies of this.byBuffer.values()) {
      for (const { native } of copies.values()) this.driver.destroy(native);
    }
    this.byBuffer.clear();
  }
}
