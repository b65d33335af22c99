import { mathsEntries, vectorTypes, vocabulary } from './vocabulary.ts';

const KEYWORDS = [
  ...['kernel', 'global', 'local', 'constant', 'private'].flatMap((word) => [word, `__${word}`]),
  ...['restrict', 'size_t', '__attribute__'],
  ...vectorTypes('char uchar short ushort int uint long ulong half float double', [
    '',
    2,
    3,
    4,
    8,
    16,
  ]),
];

export const OPENCL = vocabulary(KEYWORDS, [
  [
    'get_global_id',
    'size_t $(uint axis)',
    "This work-item's position in the whole grid. In CUDA: blockIdx * blockDim + threadIdx.",
  ],
  [
    'get_local_id',
    'size_t $(uint axis)',
    "This work-item's position in its work-group. In CUDA: threadIdx.",
  ],
  [
    'get_group_id',
    'size_t $(uint axis)',
    "This work-group's position in the grid. In CUDA: blockIdx.",
  ],
  ['get_global_size', 'size_t $(uint axis)', 'The number of work-items in the whole grid.'],
  [
    'get_local_size',
    'size_t $(uint axis)',
    "The number of work-items in a work-group: the launch's threads.",
  ],
  ['get_num_groups', 'size_t $(uint axis)', "The number of work-groups: the launch's groups."],
  ['get_global_offset', 'size_t $(uint axis)', "The first global id: the launch's offset."],
  ['get_work_dim', 'uint $()', 'The number of axes in the launch, from 1 to 3.'],
  [
    'barrier',
    'void $(cl_mem_fence_flags flags)',
    'Waits for every work-item of the group. All of them must reach this same call.',
  ],
  [
    'mem_fence',
    'void $(cl_mem_fence_flags flags)',
    "Orders this work-item's own loads and stores. It waits for nobody.",
  ],
  ['CLK_LOCAL_MEM_FENCE', '$', 'Makes a barrier order accesses to local memory.'],
  [
    'CLK_GLOBAL_MEM_FENCE',
    '$',
    'Makes a barrier order accesses to global memory, within the group.',
  ],
  ['reqd_work_group_size', '__attribute__(($(x, y, z)))', 'Fixes the size of a work-group.'],
  [
    'atomic_add atomic_sub atomic_min atomic_max atomic_and atomic_or atomic_xor',
    'int $(volatile int *address, int value)',
    'Combines value into *address with no other work-item in between. Returns the old value.',
  ],
  [
    'atomic_inc atomic_dec',
    'int $(volatile int *address)',
    'Changes *address by 1 in one step. Returns the old value.',
  ],
  [
    'atomic_xchg',
    'T $(volatile T *address, T value)',
    'Stores value and returns the old one, in one step.',
  ],
  [
    'atomic_cmpxchg',
    'int $(volatile int *address, int expected, int value)',
    'Stores value only if *address equals expected. Returns the old value.',
  ],
  [
    'vload2 vload3 vload4 vload8 vload16',
    'Tn $(size_t index, const T *p)',
    'Reads the vector that starts at p[index * n].',
  ],
  [
    'vstore2 vstore3 vstore4 vstore8 vstore16',
    'void $(Tn value, size_t index, T *p)',
    'Writes a vector starting at p[index * n].',
  ],
  ['vload_half', 'float $(size_t index, const half *p)', 'Reads a half as a float.'],
  ['vstore_half', 'void $(float value, size_t index, half *p)', 'Writes a float as a half.'],
  [
    'convert_int convert_uint convert_float convert_float4 convert_int4',
    '$(x)',
    'Converts the value. Add _sat to clamp it, or _rte to round to nearest.',
  ],
  ['as_int as_uint as_float', '$(x)', 'The same bits, read as another type.'],
  ['dot', 'float $(floatn a, floatn b)', 'The sum of the products of the components.'],
  ['cross', 'float3 $(float3 a, float3 b)', 'The vector at right angles to both.'],
  ['length', 'float $(floatn v)', 'The length of a vector.'],
  ['distance', 'float $(floatn a, floatn b)', 'The length of a - b.'],
  ['normalize', 'floatn $(floatn v)', 'The same direction, with length 1.'],
  ['clamp', 'T $(T x, T low, T high)', 'x, held between low and high.'],
  ['mix', 'T $(T a, T b, T t)', 'a + (b - a) × t.'],
  [
    'select',
    'T $(T ifFalse, T ifTrue, condition)',
    'Chooses for each component. The false value comes first.',
  ],
  ['min fmin', 'T $(T x, T y)', 'The smaller value.'],
  ['max fmax', 'T $(T x, T y)', 'The larger value.'],
  ['fabs', 'T $(T x)', 'x without its sign. abs is for integers.'],
  ['mad', 'T $(T a, T b, T c)', 'a × b + c, with speed before accuracy.'],
  ['rsqrt', 'T $(T x)', '1 divided by the square root of x.'],
  [
    'native_sin native_cos native_exp native_log native_sqrt',
    'float $(float x)',
    'A faster form, as exact as the device likes.',
  ],
  ['popcount', 'T $(T x)', 'The number of bits that are set.'],
  ['clz', 'T $(T x)', 'The number of leading zero bits.'],
  [
    'printf',
    'int $(constant char *format, ...)',
    'Prints from each work-item that calls it. %v4hlf prints a float4.',
  ],
  ...mathsEntries((name, parameters) => [name, `T $(T ${parameters.join(', T ')})`]),
]);
