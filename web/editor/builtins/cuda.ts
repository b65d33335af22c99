import { mathsEntries, vectorTypes, vocabulary } from './vocabulary.ts';

const KEYWORDS = [
  ...[
    '__host__',
    '__forceinline__',
    '__noinline__',
    '__restrict__',
    '__align__',
    'dim3',
    'size_t',
    'half',
  ],
  ...vectorTypes('char uchar short ushort int uint longlong ulonglong float double', [2, 3, 4]),
];

export const CUDA = vocabulary(KEYWORDS, [
  ['threadIdx', 'uint3 $', "This thread's position in its block, from 0 to blockDim - 1."],
  ['blockIdx', 'uint3 $', "This block's position in the grid, from 0 to gridDim - 1."],
  ['blockDim', 'dim3 $', "The number of threads in a block: the launch's threads."],
  ['gridDim', 'dim3 $', "The number of blocks in the grid: the launch's groups."],
  ['warpSize', 'int $', 'The number of threads in a warp: 32.'],
  [
    '__global__',
    '$ void kernel(...)',
    'Marks a kernel: a function that a launch starts, once for each thread.',
  ],
  ['__device__', '$', 'A function that kernels can call, or a variable in global memory.'],
  [
    '__shared__',
    '$ T name[N]',
    'Fast memory that the threads of one block share. It starts uninitialised.',
  ],
  [
    '__constant__',
    '$ T name[N]',
    "Read-only memory, set from the launch's symbols. Fastest when a warp reads one address.",
  ],
  [
    '__launch_bounds__',
    '$(maxThreads, minBlocks)',
    'Promises a largest block size, so the compiler can budget registers.',
  ],
  [
    '__syncthreads',
    'void $()',
    'Waits for every thread of the block, and makes their writes visible to each other.',
  ],
  [
    '__syncthreads_count',
    'int $(int predicate)',
    'A barrier that counts the threads whose predicate is not zero.',
  ],
  [
    '__syncthreads_and',
    'int $(int predicate)',
    "A barrier that tells whether every thread's predicate is not zero.",
  ],
  [
    '__syncthreads_or',
    'int $(int predicate)',
    "A barrier that tells whether any thread's predicate is not zero.",
  ],
  [
    '__syncwarp',
    'void $(unsigned mask = 0xffffffff)',
    'Waits for the lanes in mask, and orders their memory accesses.',
  ],
  [
    '__threadfence',
    'void $()',
    "The whole device sees this thread's earlier writes before its later ones. It waits for nobody.",
  ],
  [
    '__threadfence_block',
    'void $()',
    "The block sees this thread's earlier writes before its later ones. It waits for nobody.",
  ],
  [
    '__shfl_sync',
    'T $(unsigned mask, T value, int lane, int width = 32)',
    'The value held by another lane of the warp.',
  ],
  [
    '__shfl_down_sync',
    'T $(unsigned mask, T value, unsigned delta, int width = 32)',
    'The value of the lane delta above; the top lanes keep their own.',
  ],
  [
    '__shfl_up_sync',
    'T $(unsigned mask, T value, unsigned delta, int width = 32)',
    'The value of the lane delta below; the bottom lanes keep their own.',
  ],
  [
    '__shfl_xor_sync',
    'T $(unsigned mask, T value, int laneMask, int width = 32)',
    "The value of the lane whose number is this one's XOR laneMask.",
  ],
  [
    '__ballot_sync',
    'unsigned $(unsigned mask, int predicate)',
    'One bit for each lane whose predicate is not zero.',
  ],
  [
    '__all_sync',
    'int $(unsigned mask, int predicate)',
    'Whether the predicate holds in every lane of mask.',
  ],
  [
    '__any_sync',
    'int $(unsigned mask, int predicate)',
    'Whether the predicate holds in any lane of mask.',
  ],
  [
    '__match_any_sync',
    'unsigned $(unsigned mask, T value)',
    'One bit for each lane that holds the same value.',
  ],
  [
    '__activemask',
    'unsigned $()',
    'The lanes that happen to be running together now. It synchronises nothing.',
  ],
  [
    'atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr atomicXor',
    'T $(T *address, T value)',
    'Combines value into *address with no other thread in between. Returns the old value.',
  ],
  ['atomicExch', 'T $(T *address, T value)', 'Stores value and returns the old one, in one step.'],
  [
    'atomicCAS',
    'T $(T *address, T expected, T value)',
    'Stores value only if *address equals expected. Returns the old value.',
  ],
  [
    'atomicInc',
    'unsigned $(unsigned *address, unsigned limit)',
    'Adds 1, or wraps to 0 from limit. Returns the old value.',
  ],
  ['__popc', 'int $(unsigned x)', 'The number of bits that are set.'],
  ['__clz', 'int $(int x)', 'The number of leading zero bits.'],
  [
    '__ffs',
    'int $(int x)',
    'The position of the lowest set bit, counted from 1; 0 if there is none.',
  ],
  ['__brev', 'unsigned $(unsigned x)', 'x with its bits in reverse order.'],
  ['__ldg', 'T $(const T *address)', 'Loads through the read-only cache.'],
  ['__float_as_int', 'int $(float x)', 'The same bits, read as an int.'],
  ['__int_as_float', 'float $(int x)', 'The same bits, read as a float.'],
  [
    '__expf __logf __sinf __cosf',
    'float $(float x)',
    'A faster and less exact form of the function without the underscores.',
  ],
  ['rsqrtf', 'float $(float x)', '1 divided by the square root of x.'],
  ['fabsf', 'float $(float x)', 'x without its sign.'],
  ['fminf', 'float $(float x, float y)', 'The smaller value. A NaN is ignored.'],
  ['fmaxf', 'float $(float x, float y)', 'The larger value. A NaN is ignored.'],
  [
    'make_float2 make_float3 make_float4 make_int2 make_int4',
    '$(x, y, ...)',
    'Builds a vector from its components.',
  ],
  ['clock64', 'long long $()', "The multiprocessor's cycle counter."],
  [
    'printf',
    'int $(const char *format, ...)',
    'Prints from each thread that calls it. The text appears when the kernel ends.',
  ],
  ['assert', 'void $(int condition)', 'Ends the kernel with a message if the condition is zero.'],
  ...mathsEntries((name, parameters) => [
    `${name}f`,
    `float $(float ${parameters.join(', float ')})`,
  ]),
]);
