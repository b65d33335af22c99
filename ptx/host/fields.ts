import type { Triple } from '../../core/device.ts';

/** The bytes of a C struct or array. x86-64 and AArch64 lay out CUDA's structs alike. */
export class Fields {
  readonly bytes: Uint8Array;
  private readonly view: DataView;

  constructor(contents: number | Uint8Array) {
    this.bytes = typeof contents === 'number' ? new Uint8Array(contents) : contents;
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }

  int(at: number): number {
    return this.view.getInt32(at, true);
  }

  unsigned(at: number): number {
    return this.view.getUint32(at, true);
  }

  /** A pointer, a handle or a size. */
  word(at: number): number {
    return this.unsigned(at + 4) * 2 ** 32 + this.unsigned(at);
  }

  dim3(at: number): Triple {
    return [this.unsigned(at), this.unsigned(at + 4), this.unsigned(at + 8)];
  }

  words(at: number, count: number): number[] {
    return Array.from({ length: count }, (_, index) => this.word(at + 8 * index));
  }

  setInts(at: number, ...values: number[]): this {
    values.forEach((value, index) => this.view.setInt32(at + 4 * index, value, true));
    return this;
  }

  setFloat(at: number, value: number): this {
    this.view.setFloat32(at, value, true);
    return this;
  }

  setWords(at: number, ...values: number[]): this {
    values.forEach((value, index) => {
      this.view.setBigUint64(at + 8 * index, value < 2 ** 64 ? BigInt(value) : -1n, true);
    });
    return this;
  }
}
