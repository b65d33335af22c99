import type { Triple } from '../../core/device.ts';
import { failure } from '../../core/diagnostics.ts';
import { elementCount } from '../../core/scalar.ts';
import type { LaunchFacts, Program, Uniform } from '../program/ir.ts';
import { residentBlocks } from './card.ts';
import { Group } from './group.ts';
import type { Heap } from './heap.ts';
import { AT, REGION, type Memory } from './memory.ts';
import type { Observer } from './observer.ts';
import { PATIENT_TURNS } from './paths.ts';
import { Tap } from './tap.ts';
import type { Warp } from './warp.ts';

/** Runs blocks of ops. The interpreter and the WebAssembly code are the two. */
export interface Tier {
  /**
   * Runs the warp's active lanes from `pc`, for as long as it likes while they stay together, below
   * `limit` and within their turn. Gives the `pc` that they reached, or the complement of the `pc` of
   * a block whose exit is still to be taken.
   */
  run(warp: Warp, pc: number, limit: number): number;
  /**
   * Gives whole warps that have not begun their first turns, and goes on to the next for as long as
   * one exits in a single `run`. Gives what the last `run` gave, and leaves its warp's number at `AT.warp`.
   */
  runThrough?(warps: readonly Warp[]): number;
}

/** A block that takes this many rounds may be waiting, so another becomes resident. */
export const PATIENT_ROUNDS = 16 * PATIENT_TURNS;

export type Print = (stream: 'stdout' | 'stderr', text: string) => void;

export interface Machine {
  memory: Memory;
  heap: Heap;
  print: Print;
}

/**
 * One kernel launch. Blocks run one after another, which is quickest. Only when one seems to be
 * waiting do more become resident, up to what the card holds.
 */
export class Launch implements Machine {
  readonly memory: Memory;
  readonly heap: Heap;
  readonly print: Print;
  readonly groups: Triple;
  readonly threads: Triple;
  readonly threadCount: number;
  readonly warpCount: number;
  readonly sharedBytes: number;
  readonly localStride: number;
  readonly blockCount: number;
  readonly tap: Tap | undefined;
  finishedBlocks = 0;
  private readonly capacity: number;
  private readonly blockUniforms: {
    index: number;
    uniform: Extract<Uniform, { kind: 'block' }>;
  }[] = [];
  private resident: Group[] = [];
  private current: Group | undefined;
  private nextBlock = 0;
  private turn = 0;
  private roundsSinceFinish = 0;

  constructor(
    machine: Machine,
    readonly program: Program,
    readonly tier: Tier,
    facts: LaunchFacts,
    readonly observer?: Observer,
  ) {
    const { memory } = machine;
    ({ memory: this.memory, heap: this.heap, print: this.print } = machine);
    this.tap = observer && new Tap(observer, memory);
    ({ groups: this.groups, threads: this.threads } = facts);
    this.threadCount = elementCount(facts.threads);
    this.warpCount = Math.ceil(this.threadCount / 32);
    this.blockCount = elementCount(facts.groups);
    this.sharedBytes = program.sharedBytes + facts.dynamicSharedBytes;
    this.localStride = Math.ceil(program.localBytes / 32) * 32;
    this.capacity = residentBlocks(this.warpCount, this.sharedBytes);
    if (program.synchronizesGrid && this.blockCount > this.capacity) {
      const message = `A kernel that synchronises its grid needs all its blocks at once. The simulator holds ${this.capacity} of this size, and the launch has ${this.blockCount}.`;
      throw failure('launch-error', 'cooperative-launch', message);
    }

    memory.setRegion(
      REGION.parameters,
      memory.reserve(program.parameterBytes),
      program.parameterBytes,
    );
    memory
      .contentsOf(REGION.parameters)
      .set(new Uint8Array(facts.parameters.buffer, 0, program.parameterBytes));
    memory.setRegion(REGION.local, 0, 0);
    memory.setRegion(REGION.grid, memory.reserve(8), 8);
    memory.contentsOf(REGION.grid).fill(0);
    for (let lane = 0; lane < 32; lane++)
      memory.words[AT.laneOffsets / 4 + lane] = lane * this.localStride;
    program.uniforms.forEach((uniform, index) => {
      if (uniform.kind === 'block') this.blockUniforms.push({ index, uniform });
      else
        this.setUniform(index, uniform.kind === 'constant' ? uniform.value : uniform.value(facts));
    });
    observer?.startLaunch?.(this);
    this.admit();
  }

  get isDone(): boolean {
    return this.resident.length === 0;
  }

  /** Gives one resident block a round. Throws a `Fault` for what ends the run. */
  advance(): void {
    const group = this.resident[this.turn % this.resident.length]!;
    if (group !== this.current) this.enter(group);
    group.takeRound();
    if (group.liveThreads === 0) {
      this.finishedBlocks++;
      this.roundsSinceFinish = 0;
      this.current = undefined;
      if (this.nextBlock < this.blockCount) group.start(this.nextBlock++);
      else this.resident = this.resident.filter((other) => other !== group);
      if (this.isDone) this.observer?.endLaunch?.();
    } else if (group.isSpinning || ++this.roundsSinceFinish % PATIENT_ROUNDS === 0) {
      this.admit();
      this.turn++;
    }
  }

  /** All blocks before `finishedBlocks` have ended, and no other has begun. */
  get isBetweenBlocks(): boolean {
    const [only, other] = this.resident;
    return !other && only?.serial === this.finishedBlocks && !only.hasBegun;
  }

  /** Between blocks. Goes on from a later one, as if those before it had run. */
  skipTo(block: number): void {
    this.finishedBlocks = this.nextBlock = block;
    if (block < this.blockCount) this.resident[0]!.start(this.nextBlock++);
    else this.resident = [];
  }

  get residentGroups(): readonly Group[] {
    return this.resident;
  }

  /** Between rounds. Gives a function that puts the schedule back, but not what is in the memory. */
  save(): () => void {
    const { finishedBlocks, current, nextBlock, turn, roundsSinceFinish } = this;
    const resident = [...this.resident];
    const groups = resident.map((group) => group.save());
    return () => {
      Object.assign(this, { finishedBlocks, current, nextBlock, turn, roundsSinceFinish });
      this.resident = [...resident];
      for (const restore of groups) restore();
    };
  }

  private admit(): void {
    if (this.nextBlock === this.blockCount || this.resident.length === this.capacity) return;
    const group = new Group(this);
    group.start(this.nextBlock++);
    this.resident.push(group);
  }

  private enter(group: Group): void {
    this.current = group;
    this.memory.setRegion(REGION.shared, group.shared, this.sharedBytes);
    for (const { index, uniform } of this.blockUniforms)
      this.setUniform(index, uniform.value(group.position, group.serial));
  }

  private setUniform(index: number, value: number): void {
    const { words } = this.memory;
    const start = AT.uniforms / 4 + 32 * index;
    for (let lane = 0; lane < 32; lane++) words[start + lane] = value;
  }
}
