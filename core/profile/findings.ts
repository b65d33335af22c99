import { countBits } from '../bits.ts';
import { formatCount, plural } from '../wording.ts';
import { SECTOR_BYTES } from './requests.ts';
import type { Counts, LineAccess, ProfileFinding, ProfileLine } from './schema.ts';
import { formatRatio, formatShare } from './wording.ts';

/** Picks out what a profile's counts say is worth changing. */

const MOST_FINDINGS = 5;
/** A finding must waste this share of the run's work of its kind. */
const LEAST_SHARE = 0.1;
/** And a request must cost this many times what it could. */
const LEAST_EXCESS = 1.5;

/** Rough weights in instructions, which only order the findings. */
const WEIGHTS = { sector: 8, wavefront: 2, collision: 4, localLoad: 8 };

type Weighed = ProfileFinding & { weight: number };

export function findingsOf(lines: readonly ProfileLine[], totals: Counts): ProfileFinding[] {
  const all = [
    ...lines.flatMap((line) => [
      ...alikeTogether(line.accesses).flatMap(
        (access) => wastefulAccess(line, access, totals) ?? [],
      ),
      ...(divergence(line, totals) ?? []),
      ...(collidingAtomics(line, totals) ?? []),
    ]),
    ...localMemory(lines, totals),
  ];
  return all
    .toSorted((a, b) => b.weight - a.weight)
    .slice(0, MOST_FINDINGS)
    .map(({ weight, ...finding }) => finding);
}

/** Buffers that a line accesses in just the same way make one finding. */
function alikeTogether(accesses: readonly LineAccess[]): LineAccess[] {
  const groups = new Map<string, LineAccess>();
  for (const access of accesses) {
    const { space, verb, bytes, requests, cost, idealCost } = access;
    const variable = access.variable.replace(/^\w+$/, '$&[…]');
    const key = [space, verb, bytes, cost / requests, strideOf(access)].join();
    const known = groups.get(key);
    groups.set(key, {
      ...access,
      variable: known ? `${known.variable} or ${variable}` : variable,
      requests: requests + (known?.requests ?? 0),
      cost: cost + (known?.cost ?? 0),
      idealCost: idealCost + (known?.idealCost ?? 0),
    });
  }
  return [...groups.values()];
}

/** The distance in bytes between most neighbouring lanes, where there is one. */
function strideOf({ example: { offsets } }: LineAccess): number | undefined {
  const steps = offsets.flatMap((offset, lane) => {
    const next = offsets[lane + 1] ?? null;
    return offset === null || next === null ? [] : [Math.abs(next - offset)];
  });
  const middle = steps.toSorted((a, b) => a - b)[steps.length >> 1];
  return steps.filter((step) => step === middle).length > 0.7 * steps.length ? middle : undefined;
}

function wastefulAccess(
  { file, line }: ProfileLine,
  access: LineAccess,
  totals: Counts,
): Weighed | undefined {
  const { space, verb, variable, bytes, requests, cost, idealCost } = access;
  const whole = space === 'global' ? totals.globalSectors : totals.sharedWavefronts;
  const waste = cost - idealCost;
  if (cost < LEAST_EXCESS * idealCost || waste < LEAST_SHARE * whole) return undefined;
  // A request of few values has a poor ratio, but costs less than a full one that is coalesced.
  if (space === 'global' && cost <= 1.25 * bytes * requests) return undefined;
  // Scattered atomics are a histogram's nature, and colliding ones have a finding of their own.
  if (verb === 'updates') return undefined;
  const stride = strideOf(access) ?? 0;
  const doing = `${verb === 'reads' ? 'Reading' : 'Writing'} ${variable}`;
  const [each, best] = [cost, idealCost].map((count) => formatRatio(count, requests));
  const apart = stride > bytes ? `: neighbouring lanes are ${plural(stride, 'byte')} apart` : '';
  if (space === 'global') {
    const isStruct = stride > bytes && stride <= SECTOR_BYTES;
    return {
      ...{ code: 'uncoalesced', file, line, weight: WEIGHTS.sector * waste },
      message: `${doing} takes ${each} sectors a request where ${best} would do${apart}. That wastes ${formatShare(waste, whole)} of the run's global traffic.`,
      advice: isStruct
        ? 'Give each field or channel an array of its own, or move a whole element at once as a vector type.'
        : 'Let neighbouring threads touch neighbouring elements: put the x index in the last subscript, or go through a tile in shared memory.',
    };
  }
  return {
    ...{ code: 'bank-conflict', file, line, weight: WEIGHTS.wavefront * waste },
    message: `${doing} takes ${each} wavefronts a request where ${best} would do${apart}, so several want different words of one bank.`,
    advice:
      stride >= 64
        ? `Pad each row by one element, as in [${stride / bytes} + 1], so that a column spreads over the banks.`
        : 'Let neighbouring threads use neighbouring words, or an odd stride.',
  };
}

function collidingAtomics(line: ProfileLine, totals: Counts): [Weighed] | undefined {
  const { file, atomics, atomicCollisions } = line;
  const weight = WEIGHTS.collision * atomicCollisions;
  if (atomicCollisions < atomics / 2 || weight < LEAST_SHARE * totals.instructions)
    return undefined;
  const message = `${formatShare(atomicCollisions, atomics)} of ${plural(atomics, 'atomic')} go to an address that another lane of the warp is updating, and they take turns.`;
  const advice =
    'Combine the values within the warp or the block first, and let one thread do the atomic.';
  return [{ code: 'atomic-contention', file, line: line.line, message, advice, weight }];
}

function divergence(counted: ProfileLine, totals: Counts): [Weighed] | undefined {
  const weight = counted.lostLanes / 32;
  if (!counted.divergence || weight < LEAST_SHARE * totals.instructions) return undefined;
  const { file, line, branches, divergentBranches, divergence: example } = counted;
  const taken = countBits(example.taken);
  const split = `${taken} lanes one way and ${countBits(example.lanes) - taken} the other`;
  const message = `Warps split here in ${formatCount(divergentBranches)} of ${plural(branches, 'visit')}, at worst ${split}. The sides run in turn, which leaves ${formatShare(weight, totals.instructions)} of the run's lanes idle.`;
  const advice =
    'Arrange the work so that neighbouring threads take the same side, or loop about as often.';
  return [{ code: 'divergence', file, line, message, advice, weight }];
}

function localMemory(lines: readonly ProfileLine[], totals: Counts): Weighed[] {
  const weight = WEIGHTS.localLoad * totals.localLoads;
  const busiest = lines.toSorted((a, b) => b.localLoads - a.localLoads)[0];
  if (!busiest?.localLoads || totals.localLoads < (LEAST_SHARE / 2) * totals.instructions)
    return [];
  const message = `A thread's own array is in local memory, which is as far away as global memory: ${plural(totals.localLoads, 'load')}, and this line has the most.`;
  const advice =
    'An array stays in registers only if it is small and every index is known when compiling. Unroll its loops, or move it to shared memory.';
  return [
    { code: 'local-memory', file: busiest.file, line: busiest.line, message, advice, weight },
  ];
}
