import { countBits } from '../../core/bits.ts';
import type { KernelProfile, ProfileLine } from '../../core/profile/schema.ts';
import { sourceLine } from '../../core/source/files.ts';
import { codeOnly } from '../../core/source/scan.ts';
import type { Origin } from '../explain.ts';
import type { Warp } from '../machine/warp.ts';
import { FIXED, type Block, type Program, type Site } from '../program/ir.ts';
import { flopsOf, isBranch, mergeableSites, skipsLittle } from './instructions.ts';
import { NOTES, type Lines, type LineTally } from './lines.ts';

const DEEPEST_STACK = 64;

type Split = NonNullable<ProfileLine['divergence']>;

/** A block's visits. Those of a library's function are kept apart by the line that called it. */
export class Visits {
  warps = 0;
  lanes = 0;
  /** The lanes that went to the `to` of its branch. */
  taken = 0;
  splits = 0;
  lostLanes = 0;
  example: Split | undefined;

  constructor(
    readonly block: Block,
    readonly caller: LineTally,
  ) {}
}

/** A branch whose lanes have yet to join again. */
interface Parting {
  at: Visits;
  lanes: number;
}

const evenness = (lanes: number, taken: number): number =>
  Math.min(countBits(taken), countBits(lanes & ~taken));

/** Counts one kernel's visits to its blocks, which is all that its instructions and branches need. */
export class Flow {
  /** The block that is running. */
  current!: Visits;
  /** For each warp, the innermost last. */
  private readonly partings = new WeakMap<Warp, Parting[]>();
  private readonly visits: (Visits | Map<LineTally, Visits>)[];

  constructor(
    private readonly program: Program,
    private readonly origin: Origin,
    private readonly lines: Lines,
  ) {
    this.visits = program.blocks.map((block) =>
      block.sites.some((site) => site.returnAddress !== undefined && !lines.of(site, origin))
        ? new Map()
        : new Visits(block, lines.nowhere),
    );
  }

  lineOf(site: Site, { caller } = this.current): LineTally {
    return this.lines.of(site, this.origin) ?? caller;
  }

  enter(warp: Warp, block: Block): void {
    let visits = this.visits[block.pc]!;
    if (visits instanceof Map) {
      const caller = this.callerOf(warp, block);
      if (!visits.has(caller)) visits.set(caller, new Visits(block, caller));
      visits = visits.get(caller)!;
    }
    visits.warps++;
    visits.lanes += countBits(warp.active);
    this.current = visits;
    if (block === this.program.entry) this.partings.set(warp, []);
    else this.chargeIdleLanes(warp, block);
  }

  branch(warp: Warp, taken: number): void {
    const { active: lanes, group, index } = warp;
    const { current } = this;
    current.taken += countBits(taken);
    if (taken === 0 || taken === lanes) return;
    current.splits++;
    const partings = this.partingsOf(warp);
    // A loop sheds its lanes at one branch, a few at a time.
    if (!partings.some(({ at }) => at === current)) partings.push({ at: current, lanes });
    const { example } = current;
    if (!example || evenness(lanes, taken) > evenness(example.lanes, example.taken))
      current.example = { block: [...group.position], warp: index, lanes, taken };
  }

  /** Adds the visits so far to their lines and to the kernel, and starts again from none. */
  settle(kernel: KernelProfile): void {
    for (const entry of this.visits) {
      for (const visits of entry instanceof Map ? entry.values() : [entry]) {
        if (visits.warps === 0) continue;
        this.count(visits, kernel);
        this.annotate(visits);
        visits.warps = visits.lanes = visits.taken = visits.splits = visits.lostLanes = 0;
      }
    }
  }

  /** Those that the warp's active lanes are on one side of. */
  private partingsOf(warp: Warp): Parting[] {
    const partings = this.partings.get(warp)!;
    while (partings.length > 0) {
      const { lanes } = partings[partings.length - 1]!;
      if ((lanes & warp.active) !== 0 && (lanes & ~warp.active) !== 0) break;
      partings.pop();
    }
    return partings;
  }

  /** Each idle lane is charged to the branch at which it left the active ones. */
  private chargeIdleLanes(warp: Warp, { sites }: Block): void {
    let inside = warp.active;
    const partings = this.partingsOf(warp);
    for (let depth = partings.length - 1; depth >= 0; depth--) {
      const { at, lanes } = partings[depth]!;
      at.lostLanes += countBits(lanes & ~inside) * sites.length;
      inside |= lanes;
    }
  }

  private count(visits: Visits, kernel: KernelProfile): void {
    const { warps, lanes, taken, splits, example } = visits;
    for (const site of visits.block.sites) {
      const { instruction } = site;
      // The decoder's own start of a function.
      if (instruction.opcode === 'entry') continue;
      const line = this.lineOf(site, visits);
      line.counts.instructions += warps;
      line.counts.threadInstructions += lanes;
      kernel.instructions += warps;
      const { guard } = instruction;
      const [precision, each = 0] = flopsOf(instruction) ?? [];
      const working = !guard ? lanes : guard.negated ? lanes - taken : taken;
      if (precision) kernel.flops[precision] += each * working;
      if (!isBranch(instruction)) continue;
      line.counts.branches += warps;
      line.counts.divergentBranches += splits;
      line.counts.lostLanes += visits.lostLanes;
      const known = line.divergence ? evenness(line.divergence.lanes, line.divergence.taken) : 0;
      if (example && evenness(example.lanes, example.taken) > known) line.divergence = example;
    }
  }

  private annotate(visits: Visits): void {
    const { block, splits } = visits;
    for (const site of mergeableSites(block)) {
      const line = this.lineOf(site, visits);
      if (line.isAlignedForPairs) line.notes.add(NOTES.merge);
    }
    for (const site of block.sites) {
      const { opcode, modifiers } = site.instruction;
      const line = this.lineOf(site, visits);
      if (opcode === 'selp' && this.hasChoice(line)) line.notes.add(NOTES.select);
      if (opcode === 'wmma' && !modifiers.includes('mma')) line.notes.add(NOTES.wmma);
      if (opcode === 'bra' && splits > 0 && skipsLittle(block)) line.notes.add(NOTES.short);
    }
  }

  /** The maths library has selects of its own, which are no choice of the user's. */
  private hasChoice({ file, line }: LineTally): boolean {
    const code = (at: number): string => codeOnly(sourceLine(this.origin.files, file, at) ?? '');
    const unfinished = (): string =>
      code(line - 1)
        .split(';')
        .at(-1)!;
    return /\b(?:if|else)\b|\?/.test(code(line)) || /\b(?:if|else)\b/.test(unfinished());
  }

  /** Goes by the first active lane. */
  private callerOf(warp: Warp, block: Block): LineTally {
    const lane = 31 - Math.clz32(warp.active & -warp.active);
    const { frame, returnAddress } = block.sites[0]!;
    // A function's first block has yet to move the address into its own register.
    let address = frame.entry === block ? FIXED.returnAddress : returnAddress;
    for (let depth = 0; address !== undefined && depth < DEEPEST_STACK; depth++) {
      const call: Site | undefined = this.program.blocksById.get(warp.get(address, lane))?.caller;
      const line = call && this.lines.of(call, this.origin);
      if (line) return line;
      address = call?.returnAddress;
    }
    return this.lines.nowhere;
  }
}
