import { Executable } from '../executable.ts';
import { linkPtx } from '../host/link.ts';
import { Heap } from '../machine/heap.ts';
import { Launch, PATIENT_ROUNDS, type Tier } from '../machine/launch.ts';
import { AT, Memory, newWasmMemory } from '../machine/memory.ts';
import type { Program } from '../program/ir.ts';
import { clear, overwrite, type IsSame } from './pages.ts';
import { STATE, type Code, type Done, type KernelCode, type Share } from './share.ts';

/** Output and `malloc` depend on every block before. */
function refuse(): never {
  throw new Error('This block cannot run out of turn.');
}

class NoHeap extends Heap {
  override allocate = refuse;
  override free = refuse;
}

/** A partner's own copy of a run's memory. */
class Copy {
  readonly memory = new Memory(newWasmMemory(true));
  filled: number[] = [];
  /** Above this, the memory has never been written. */
  used = 0;
}

/** The other end of `Partners.run`, in a thread of its own. */
export class Partner {
  private readonly first = new Copy();
  private second: Copy | undefined;
  private latest: { key: string; executable: Executable } | undefined;

  constructor(private readonly isSame: IsSame) {}

  async prepare(kernel: KernelCode): Promise<void> {
    // A failure comes again with the first share.
    await this.load(kernel, this.first).catch(() => undefined);
  }

  async run(share: Share): Promise<Done | undefined> {
    const copy = share.isSecond ? (this.second ??= new Copy()) : this.first;
    try {
      return await this.runBlocks(share, copy);
    } catch {
      // The same blocks then run in their turn, and whatever is wrong is reported from there.
      return undefined;
    } finally {
      copy.used = Math.max(copy.used, copy.memory.top);
    }
  }

  private executableOf(code: Code): Executable {
    const key = JSON.stringify(code);
    if (this.latest?.key !== key) {
      const { texts, own, variableRegions: regions } = code;
      const regionOf = regions && ((_: unknown, index: number): number => regions[index]!);
      const executable = new Executable(linkPtx(texts, own).module, 'wasm-marking', regionOf);
      this.latest = { key, executable };
    }
    return this.latest.executable;
  }

  private async load(
    { code, symbol }: KernelCode,
    { memory }: Copy,
  ): Promise<{ program: Program; tier: Tier }> {
    const executable = this.executableOf(code);
    const program = executable.program(symbol);
    return { program, tier: await executable.tierFor(program, memory) };
  }

  private async runBlocks(share: Share, copy: Copy): Promise<Done> {
    const { facts, regions, from, to, state } = share;
    const { memory } = copy;
    const { program, tier } = await this.load(share, copy);

    memory.top = AT.free;
    for (const region of copy.filled) memory.setRegion(region, 0, 0);
    copy.filled = [...regions.keys()];
    for (const [region, bytes] of regions) {
      memory.setRegion(region, memory.reserve(bytes.length), bytes.length);
      overwrite(memory.contentsOf(region), bytes, this.isSame);
    }
    const marked = memory.top - AT.free;
    const machine = { memory, heap: new NoHeap(memory, 0), print: refuse };
    const launch = new Launch(machine, program, tier, facts);
    const marks = memory.reserve(memory.top);
    const markedTo = Math.min(marks + AT.free + marked, copy.used);
    clear(memory.bytes.subarray(marks + AT.free, markedTo), this.isSame);
    memory.words[AT.marks / 4] = marks;

    launch.skipTo(from);
    Atomics.compareExchange(state, 0, STATE.offered, STATE.running);
    let end = from;
    for (; end < to && Atomics.load(state, 0) === STATE.running; end++) {
      for (let rounds = 1; launch.finishedBlocks === end; rounds++) {
        // By now the block may be waiting for one that is in another thread.
        if (rounds === PATIENT_ROUNDS || launch.residentGroups[0]!.isSpinning) refuse();
        launch.advance();
      }
    }
    Atomics.compareExchange(state, 0, STATE.running, STATE.finished);
    const left = copy.filled.map((region) => {
      const [bytes, start] = [memory.contentsOf(region), marks + memory.startOf(region)];
      return [
        region,
        { bytes, marks: memory.bytes.subarray(start, start + bytes.length) },
      ] as const;
    });
    return { end, regions: new Map(left) };
  }
}
