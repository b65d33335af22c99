import { z } from '../zod.ts';

/** What Profile reports. docs/profile.md defines each count. */

const count = z.number().nonnegative();
const triple = z.tuple([count, count, count]);
const place = { file: z.string(), line: z.int().nonnegative() };
const verbSchema = z.enum(['reads', 'writes', 'updates']);
export type AccessVerb = z.infer<typeof verbSchema>;

const countsSchema = z.object({
  /** Once for each warp that runs one. */
  instructions: count,
  /** Once for each lane that runs one. */
  threadInstructions: count,
  branches: count,
  divergentBranches: count,
  /** Instructions that lanes sat out, until they joined again, because of those branches. */
  lostLanes: count,
  globalRequests: count,
  globalSectors: count,
  /** The fewest that could hold the bytes that were asked for. */
  idealSectors: count,
  sharedRequests: count,
  sharedWavefronts: count,
  /** What the same requests would take with no bank conflict. */
  idealWavefronts: count,
  localLoads: count,
  localStores: count,
  /** Once for each lane. */
  atomics: count,
  /** Those whose address a lower lane of the same request had too. */
  atomicCollisions: count,
});
export type Counts = z.infer<typeof countsSchema>;
const COUNT_NAMES = countsSchema.keyof().options;

export function noCounts(): Counts {
  return Object.fromEntries(COUNT_NAMES.map((name) => [name, 0])) as Counts;
}

export function addCounts(into: Counts, more: Counts): Counts {
  for (const name of COUNT_NAMES) into[name] += more[name];
  return into;
}

const warpSchema = z.object({ block: triple, warp: count });

/** A line's requests of one kind, with the most wasteful of them as an example. */
const accessSchema = z.object({
  space: z.enum(['global', 'shared']),
  verb: verbSchema,
  variable: z.string(),
  /** For each lane. */
  bytes: z.int().min(1).max(32),
  requests: count,
  /** Sectors or wavefronts, as the space has it. */
  cost: count,
  idealCost: count,
  example: warpSchema.extend({
    /** In bytes, from the start of the buffer or of the block's shared memory. Null for an idle lane. */
    offsets: z.array(z.int().nullable()).length(32),
  }),
});
export type LineAccess = z.infer<typeof accessSchema>;

const lineSchema = countsSchema.extend({
  ...place,
  accesses: z.array(accessSchema),
  /** The most even split, as masks of the lanes that came and of those that jumped. */
  divergence: warpSchema.extend({ lanes: z.int(), taken: z.int() }).optional(),
  /** Where a card's counts will differ, as sentences. */
  notes: z.array(z.string()),
});
export type ProfileLine = z.infer<typeof lineSchema>;

export const PRECISIONS = ['half', 'single', 'double', 'tensor'] as const;
export type Precision = (typeof PRECISIONS)[number];

/** The launches of one kernel with one size of block. */
const kernelProfileSchema = z.object({
  name: z.string(),
  symbol: z.string(),
  launches: count,
  threadsPerBlock: z.int().positive(),
  /** Of its largest launch. */
  blocks: count,
  staticSharedBytes: count,
  dynamicSharedBytes: count,
  instructions: count,
  flops: z.record(z.enum(PRECISIONS), count),
  /** Every sector of every request: the traffic with no cache. */
  requestedBytes: count,
  /** Each sector once a launch for reading and once for writing: the traffic with a perfect cache. */
  distinctBytes: count,
});
export type KernelProfile = z.infer<typeof kernelProfileSchema>;

const findingSchema = z.object({
  code: z.string(),
  file: z.string().nullable(),
  line: z.int().nonnegative().nullable(),
  message: z.string(),
  advice: z.string(),
});
export type ProfileFinding = z.infer<typeof findingSchema>;

export const watchSchema = z.object({ buffer: z.string().max(200), index: z.int().nonnegative() });
export type Watch = z.infer<typeof watchSchema>;

/** Where a watched element is on the device. */
export interface WatchedBytes extends Watch {
  storage: string;
  offset: number;
  bytes: number;
}

/** Who touched the element that a request's `watch` names. */
const elementSchema = watchSchema.extend({
  totals: z.record(verbSchema, count),
  /** The first of each verb, in the order they ran. `times` counts one thread's repeats on one line. */
  touches: z.array(
    z.object({
      verb: verbSchema,
      kernel: z.string(),
      launch: count,
      block: triple,
      thread: triple,
      file: z.string().nullable(),
      line: z.int().nonnegative().nullable(),
      times: count,
    }),
  ),
});
export type ElementHistory = z.infer<typeof elementSchema>;

export const LIMITERS = ['warps', 'blocks', 'registers', 'shared'] as const;

const occupancySchema = z.object({
  /** That one multiprocessor holds at once. */
  blocks: count,
  warps: count,
  mostWarps: count,
  /** The blocks that each resource would allow alone. Null where it sets no limit, or is not known. */
  allows: z.record(z.enum(LIMITERS), count.nullable()),
});
export type Occupancy = z.infer<typeof occupancySchema>;

const rooflineSchema = z.object({
  precision: z.enum(PRECISIONS),
  /** Operations a byte, with no cache and with a perfect one. */
  leastIntensity: count,
  mostIntensity: count,
  /** The intensity at which the card's two limits meet. */
  ridge: count,
  bound: z.enum(['memory', 'arithmetic', 'cache']),
});
export type Roofline = z.infer<typeof rooflineSchema>;

const cardReportSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** In the order of the profile's kernels. */
  kernels: z.array(
    z.object({
      /** From ptxas. Null where there is none for this source, and occupancy is then an upper limit. */
      registers: count.nullable(),
      spillBytes: count.nullable(),
      sharedBytes: count,
      occupancy: occupancySchema,
      /** Null for a kernel with no floating-point arithmetic or no global memory. */
      roofline: rooflineSchema.nullable(),
    }),
  ),
  findings: z.array(findingSchema),
});
export type CardReport = z.infer<typeof cardReportSchema>;

export const profileSchema = z.object({
  lines: z.array(lineSchema),
  /** With the instructions that belong to no line of the user's. */
  totals: countsSchema,
  kernels: z.array(kernelProfileSchema),
  /** The costliest first. */
  findings: z.array(findingSchema),
  element: elementSchema.optional(),
  card: cardReportSchema.optional(),
});
export type Profile = z.infer<typeof profileSchema>;
