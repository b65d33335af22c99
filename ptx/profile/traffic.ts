import { countBits } from '../../core/bits.ts';
import {
  costInSectors,
  costInWavefronts,
  countAddresses,
  SECTOR_BYTES,
  type Cost,
} from '../../core/profile/requests.ts';
import type { KernelProfile, LineAccess } from '../../core/profile/schema.ts';
import { qualifiedName } from '../demangle.ts';
import { REGION, regionOf } from '../machine/memory.ts';
import type { WarpAccess } from '../machine/observer.ts';
import type { Warp } from '../machine/warp.ts';
import { variableBytes } from '../parse/syntax.ts';
import type { LaunchFacts, Op, Program } from '../program/ir.ts';
import type { Flow } from './flow.ts';
import type { Footprint } from './footprint.ts';
import { makesRequests } from './instructions.ts';
import type { LineTally } from './lines.ts';

/** What an instruction's last request was counted under, which its next one mostly is too. */
interface Latest {
  line: LineTally;
  variable: string;
  tally: LineAccess;
}

/** The waste of each example, with more lanes and then an earlier warp to break ties. */
const exampleScores = new WeakMap<LineAccess, number>();
const cost: Cost = { actual: 0, ideal: 0 };

/** `_ZZ6matmulPfE4tile` and clang's `matmul_$_tile` are both `tile`. */
function sharedName(symbol: string): string {
  for (const { index, 0: start, 1: length } of symbol.matchAll(/E(\d+)/g)) {
    const end = index + start.length + Number(length);
    if (symbol.startsWith('_ZZ') && /^(?:_\d+)?$/.test(symbol.slice(end)) && end <= symbol.length)
      return symbol.slice(index + start.length, end);
  }
  return qualifiedName(symbol).split('_$_').at(-1)!;
}

/** Counts one kernel's requests to memory. */
export class Traffic {
  private readonly sharedArrays: { name: string; start: number; end: number }[];
  /** Null for an instruction that makes none. */
  private readonly latest = new Map<Op, Latest | null>();

  /** By region, the first parameter that points into it in this launch. */
  private readonly pointers = new Map<number, string>();

  constructor(
    private readonly program: Program,
    private readonly flow: Flow,
    private readonly footprint: Footprint,
  ) {
    this.sharedArrays = [...program.sharedOffsets].map(([variable, start]) => ({
      name: sharedName(variable.name),
      start,
      end: start + variableBytes(variable),
    }));
  }

  /** `declarations` are the kernel's parameters as its source has them. */
  startLaunch(declarations: readonly string[], { parameters }: LaunchFacts): void {
    this.pointers.clear();
    for (const [index, at] of this.program.parameterOffsets.entries()) {
      const name = /\*[^,*]*?\b(\w+)$|\b(\w+)\s*\[\w*\]$/
        .exec(declarations[index] ?? '')
        ?.slice(1)
        .join('');
      if (!name || at + 8 > parameters.byteLength) continue;
      const region = regionOf(parameters.getInt32(at + 4, true));
      if (!this.pointers.has(region)) this.pointers.set(region, name);
    }
  }

  add(warp: Warp, access: WarpAccess, kernel: KernelProfile): void {
    const { op, verb, bytes, lanes, shared, local, places, regions } = access;
    const latest = this.latest.get(op);
    if (latest === null) return;
    if (!latest && !makesRequests(op.site.instruction)) return void this.latest.set(op, null);
    const line = this.flow.lineOf(op.site);
    const { counts } = line;
    const global = lanes & ~shared & ~local;

    if (global !== 0 && regions[firstOf(global)] !== REGION.parameters) {
      costInSectors(places, global, bytes, cost);
      counts.globalRequests++;
      counts.globalSectors += cost.actual;
      counts.idealSectors += cost.ideal;
      kernel.requestedBytes += SECTOR_BYTES * cost.actual * (verb === 'updates' ? 2 : 1);
      kernel.distinctBytes += SECTOR_BYTES * this.footprint.add(places, global, verb);
      this.file(warp, access, 'global', global, line, latest);
    }
    if (shared !== 0) {
      costInWavefronts(places, shared, bytes, verb, cost);
      counts.sharedRequests++;
      counts.sharedWavefronts += cost.actual;
      counts.idealWavefronts += cost.ideal;
      this.file(warp, access, 'shared', shared, line, latest);
    }
    if (local !== 0) counts[verb === 'reads' ? 'localLoads' : 'localStores']++;
    if (verb === 'updates') {
      counts.atomics += countBits(lanes);
      counts.atomicCollisions += countBits(lanes) - countAddresses(places, lanes);
    }
  }

  /** Adds `cost` under the variable that the first lane is in. */
  private file(
    { memory, group, index }: Warp,
    { op, verb, bytes, places, regions }: WarpAccess,
    space: LineAccess['space'],
    lanes: number,
    line: LineTally,
    latest: Latest | undefined,
  ): void {
    const region = regions[firstOf(lanes)]!;
    const start = memory.startOf(region);
    const variable =
      space === 'global'
        ? (this.pointers.get(region) ?? memory.names[region] ?? 'global memory')
        : this.sharedArrayAt(places[firstOf(lanes)]! - start);
    let tally = latest?.line === line && latest.variable === variable ? latest.tally : undefined;
    if (tally?.verb !== verb) {
      const key = [space, verb, bytes, variable].join();
      const example = { block: group.position, warp: index, offsets: [] };
      const blank = { space, verb, variable, bytes, requests: 0, cost: 0, idealCost: 0, example };
      tally = line.accesses.get(key) ?? blank;
      line.accesses.set(key, tally);
      this.latest.set(op, { line, variable, tally });
    }
    tally.requests++;
    tally.cost += cost.actual;
    tally.idealCost += cost.ideal;

    const score = 64 * (cost.actual - cost.ideal) + countBits(lanes) - index / 32;
    if (score <= (exampleScores.get(tally) ?? 0)) return;
    exampleScores.set(tally, score);
    const offsets = Array.from(places, (place, lane) =>
      (lanes >>> lane) & 1 ? place - start : null,
    );
    tally.example = { block: [...group.position], warp: index, offsets };
  }

  private sharedArrayAt(offset: number): string {
    for (const { name, start, end } of this.sharedArrays)
      if (start <= offset && offset < end) return name;
    return 'dynamic shared memory';
  }
}

function firstOf(lanes: number): number {
  return 31 - Math.clz32(lanes & -lanes);
}
