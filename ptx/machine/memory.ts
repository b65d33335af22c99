import { failure } from '../../core/diagnostics.ts';
import { spare } from '../numeric/formats.ts';
import type { Texture } from './texture.ts';

/**
 * All of the simulator's state is in one WebAssembly memory, so that the two tiers share it.
 *
 * A pointer's high word names a region: a buffer, a variable, a block from malloc. Its low word is the
 * offset plus 2^31. So an index that is off by up to 2 GiB either way still says whose it was.
 */

export const BIAS = 1 << 31;

export const REGION = {
  shared: 0,
  local: 1,
  parameters: 2,
  grid: 3,
  firstVariable: 4,
  count: 1 << 17,
} as const;

/** Low enough that a program's own pointers, to its heap, its stack or a library, name no region. */
const FIRST_HIGH_WORD = 0x100;
export const highWordOf = (region: number): number => FIRST_HIGH_WORD + region;
export const regionOf = (high: number): number => (high - FIRST_HIGH_WORD) >>> 0;

/** Fixed addresses. Inactive lanes load from and store to the first few bytes. */
export const AT = {
  /** What is left of the running warp's turn. */
  fuel: 256,
  /** How far from each byte the mark lies that says it was touched; 0 where none are kept. */
  marks: 260,
  /** Which of a block's warps `Tier.runThrough` is at. */
  warp: 264,
  /** Four times each lane's number. */
  wordSteps: 272,
  /** For each 4-bit mask: its lanes as -1, and a swizzle that spreads its first lane. */
  quadMasks: 512,
  quadFirsts: 768,
  /** Where the WebAssembly tier leaves four addresses to be resolved. */
  addresses: 1024,
  /** How far each lane's local memory is from lane 0's. */
  laneOffsets: 1280,
  /** For an observer: where each lane's access lands, and in which region. */
  places: 1536,
  placeRegions: 1664,
  /** Four words for each region: its start, its size, and -1 if each lane has its own. */
  regions: 1 << 16,
  /** Each uniform, repeated for 32 lanes. */
  uniforms: 3 << 20,
  free: 16 << 20,
} as const;

export const MOST_UNIFORMS = (AT.free - AT.uniforms) / 128;
const PAGE = 1 << 16;
/** Holds the heap and a small run. Each growth counts as a whole new buffer towards a full collection. */
const FIRST_BYTES = AT.free + (12 << 20);
export const MOST_PAGES = (1 << 16) - 1;

/** Other threads can read a shared one. Only code that marks what it touches is made for that. */
export function newWasmMemory(shared = false): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: FIRST_BYTES / PAGE, maximum: MOST_PAGES, shared });
}

export class Memory {
  /** Replaced whenever the memory grows. */
  bytes!: Uint8Array;
  halves!: Uint16Array;
  words!: Int32Array;
  /** Where free memory starts. Lowering it frees all above. */
  top: number = AT.free;
  private highest = 0;
  /** What a fault calls each region. */
  readonly names: string[] = [
    'shared memory',
    'local memory',
    "the kernel's parameters",
    "the grid's barrier",
  ];

  /** A program's texture and surface objects, by the low word of their handles. */
  readonly textures = new Map<number, Texture>();

  constructor(readonly wasm = newWasmMemory()) {
    this.refreshViews();
    for (let lane = 0; lane < 32; lane++) this.words[AT.wordSteps / 4 + lane] = 4 * lane;
    for (let mask = 1; mask < 16; mask++) {
      const first = 31 - Math.clz32(mask & -mask);
      for (let lane = 0; lane < 4; lane++) {
        this.words[AT.quadMasks / 4 + 4 * mask + lane] = -((mask >> lane) & 1);
        this.words[AT.quadFirsts / 4 + 4 * mask + lane] = 0x03020100 + 0x04040404 * first;
      }
    }
  }

  /**
   * A blank memory in this one's pages, unless it has grown. New ones soon bring on a collection.
   * Nothing from `AT.free` to `usedFrom` may have been written: touching pages is most of the cost.
   */
  recycled(usedFrom: number): Memory | undefined {
    if (this.bytes.length > FIRST_BYTES) return undefined;
    // Each launch writes the uniforms that it reads.
    this.bytes.fill(0, 0, AT.regions + 16 * this.names.length).fill(0, usedFrom, this.highest);
    return new Memory(this.wasm);
  }

  reserve(size: number): number {
    const start = this.top;
    const end = start + Math.ceil(size / 256) * 256;
    try {
      if (end > this.bytes.length) this.wasm.grow(Math.ceil((end - this.bytes.length) / PAGE));
    } catch {
      throw failure(
        'limit',
        'out-of-memory',
        'The simulator has no memory left. It can have 4 GiB at most, for buffers and threads together.',
      );
    }
    this.refreshViews();
    this.top = end;
    this.highest = Math.max(this.highest, end);
    return start;
  }

  /** Gives the region's number. */
  addRegion(name: string, start: number, size: number): number {
    const region = this.names.push(name) - 1;
    this.setRegion(region, start, size);
    return region;
  }

  setRegion(region: number, start: number, size: number): void {
    const entry = AT.regions / 4 + 4 * region;
    this.words[entry] = start;
    this.words[entry + 1] = size;
    this.words[entry + 2] = region === REGION.local ? -1 : 0;
  }

  startOf(region: number): number {
    return this.words[AT.regions / 4 + 4 * region]! >>> 0;
  }

  sizeOf(region: number): number {
    return region < REGION.count ? this.words[AT.regions / 4 + 4 * region + 1]! : 0;
  }

  contentsOf(region: number): Uint8Array {
    return this.bytes.subarray(this.startOf(region), this.startOf(region) + this.sizeOf(region));
  }

  /** Gives `at` back. */
  touch(at: number, size: number): number {
    const marks = this.words[AT.marks / 4]! >>> 0;
    if (marks !== 0) this.bytes.fill(0xff, marks + at, marks + at + size);
    return at;
  }

  /** An aligned value of up to 8 bytes, with any high word in `spare`. */
  read(at: number, size: number): number {
    if (size === 8) spare.high = this.words[(at >>> 2) + 1]!;
    return size === 1
      ? this.bytes[at]!
      : size === 2
        ? this.halves[at >>> 1]!
        : this.words[at >>> 2]!;
  }

  write(at: number, size: number, low: number, high = 0): void {
    if (size === 1) this.bytes[at] = low;
    else if (size === 2) this.halves[at >>> 1] = low;
    else this.words[at >>> 2] = low;
    if (size === 8) this.words[(at >>> 2) + 1] = high;
  }

  private refreshViews(): void {
    const { buffer } = this.wasm;
    [this.bytes, this.halves, this.words] = [
      new Uint8Array(buffer),
      new Uint16Array(buffer),
      new Int32Array(buffer),
    ];
  }
}
