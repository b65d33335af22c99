/** What one request of a warp costs. `addresses` has a byte address for each lane in the mask `lanes`. */

export const SECTOR_BYTES = 32;
export const BANKS = 32;
export const BANK_BYTES = 4;

/** Filled in by each call, which is made for every request of a run. */
export interface Cost {
  actual: number;
  ideal: number;
}

type Addresses = ArrayLike<number>;

/** The distinct values of the last call to `collect`. */
const found = new Float64Array(32);
const perBank = new Uint8Array(BANKS);

/** Finds the distinct pieces of 2^shift bytes that the lanes are in, and gives how many. */
function collect(addresses: Addresses, lanes: number, shift: number): number {
  let count = 0;
  let highest = -1;
  for (let rest = lanes; rest !== 0; rest &= rest - 1) {
    const piece = addresses[31 - Math.clz32(rest & -rest)]! >>> shift;
    // Addresses mostly rise with the lane, and then need no search.
    let at = piece > highest ? -1 : count - 1;
    while (at >= 0 && found[at] !== piece) at--;
    if (at < 0) found[count++] = piece;
    if (piece > highest) highest = piece;
  }
  return count;
}

export function countAddresses(addresses: Addresses, lanes: number): number {
  return collect(addresses, lanes, 0);
}

/** An access is aligned to its size, so it lies in one sector. */
export function costInSectors(
  addresses: Addresses,
  lanes: number,
  bytes: number,
  cost: Cost,
): void {
  cost.ideal = Math.ceil((countAddresses(addresses, lanes) * bytes) / SECTOR_BYTES);
  cost.actual = collect(addresses, lanes, Math.log2(SECTOR_BYTES));
}

function sharesInPairs(addresses: Addresses, lanes: number, partner: number): boolean {
  for (let lane = 0; lane < 32; lane++) {
    const both = (1 << lane) | (1 << (lane ^ partner));
    if ((lanes & both) === both && addresses[lane] !== addresses[lane ^ partner]) return false;
  }
  return true;
}

/**
 * Shared memory moves 128 bytes at a time, so it serves 8-byte accesses by half-warps and 16-byte ones
 * by quarters. A load takes twice as many lanes at once where all share with the lane one or two along.
 */
export function lanesServedTogether(
  addresses: Addresses,
  lanes: number,
  bytes: number,
  verb: string,
): number {
  if (bytes <= BANK_BYTES) return 32;
  const isPacked =
    verb === 'reads' && (sharesInPairs(addresses, lanes, 1) || sharesInPairs(addresses, lanes, 2));
  return ((isPacked ? 2 : 1) * BANKS * BANK_BYTES) / bytes;
}

/** A bank serves one word a wavefront, to any number of lanes. Atomics on one word take turns. */
export function costInWavefronts(
  addresses: Addresses,
  lanes: number,
  bytes: number,
  verb: string,
  cost: Cost,
): void {
  const together = lanesServedTogether(addresses, lanes, bytes, verb);
  // Wide accesses that meet in one bank meet in all of theirs, so the first stands for them.
  const shift = Math.log2(BANK_BYTES);
  cost.actual = cost.ideal = 0;
  for (let first = 0; first < 32; first += together) {
    const part = lanes & ((-1 >>> (32 - together)) << first);
    if (part === 0) continue;
    let deepest = 0;
    perBank.fill(0);
    if (verb === 'updates') {
      for (let lane = first; lane < first + together; lane++) {
        if ((part >>> lane) & 1)
          deepest = Math.max(deepest, ++perBank[(addresses[lane]! >>> shift) % BANKS]!);
      }
    } else {
      for (let at = collect(addresses, part, shift) - 1; at >= 0; at--)
        deepest = Math.max(deepest, ++perBank[found[at]! & (BANKS - 1)]!);
    }
    cost.actual += deepest;
    cost.ideal++;
  }
}
