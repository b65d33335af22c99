import { mathsEntries, vocabulary } from './vocabulary.ts';

const KEYWORDS = [
  ...'fn let var const struct alias return loop continuing array atomic bool f16 f32 i32 u32'.split(
    ' ',
  ),
  ...['read', 'read_write', 'builtin', 'compute', 'group', 'binding'],
  ...[2, 3, 4].flatMap((width) => [
    `vec${width}f`,
    `vec${width}i`,
    `vec${width}u`,
    `mat${width}x${width}f`,
  ]),
];

export const WGSL = vocabulary(KEYWORDS, [
  [
    'global_invocation_id',
    '@builtin($) id: vec3u',
    "This invocation's position in the whole grid.",
  ],
  [
    'local_invocation_id',
    '@builtin($) id: vec3u',
    "This invocation's position in its workgroup. In CUDA: threadIdx.",
  ],
  [
    'local_invocation_index',
    '@builtin($) index: u32',
    'local_invocation_id as one number, with x changing fastest.',
  ],
  [
    'workgroup_id',
    '@builtin($) id: vec3u',
    "This workgroup's position in the grid. In CUDA: blockIdx.",
  ],
  ['num_workgroups', '@builtin($) count: vec3u', "The number of workgroups: the launch's groups."],
  [
    'workgroup_size',
    '@$(x, y, z)',
    'The number of invocations in a workgroup. y and z may be left out.',
  ],
  [
    'storage',
    'var<$, read_write> name: T',
    "A buffer. It takes the launch's buffer of the same name.",
  ],
  [
    'uniform',
    'var<$> name: T',
    "A small read-only value. It takes the launch's argument or constant of the same name.",
  ],
  ['workgroup', 'var<$> name: T', 'Fast memory that one workgroup shares. It starts as zeros.'],
  ['override', '$ name: T = value', "A constant that the launch's defines can set."],
  [
    'workgroupBarrier',
    'fn $()',
    'Waits for the whole workgroup and orders its workgroup memory. Control flow must be uniform.',
  ],
  [
    'storageBarrier',
    'fn $()',
    'Waits for the whole workgroup and orders its accesses to storage buffers.',
  ],
  [
    'workgroupUniformLoad',
    'fn $(p: ptr<workgroup, T>) -> T',
    'A barrier, then a read whose result counts as uniform.',
  ],
  [
    'arrayLength',
    'fn $(p: ptr<storage, array<T>>) -> u32',
    'The number of elements in a buffer, as in arrayLength(&a).',
  ],
  [
    'atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr atomicXor',
    'fn $(p: ptr<atomic<T>>, value: T) -> T',
    'Combines value into an i32 or u32 with no other invocation in between. Returns the old value.',
  ],
  ['atomicLoad', 'fn $(p: ptr<atomic<T>>) -> T', 'Reads an atomic.'],
  ['atomicStore', 'fn $(p: ptr<atomic<T>>, value: T)', 'Writes an atomic.'],
  [
    'atomicExchange',
    'fn $(p: ptr<atomic<T>>, value: T) -> T',
    'Stores value and returns the old one, in one step.',
  ],
  [
    'atomicCompareExchangeWeak',
    'fn $(p: ptr<atomic<T>>, expected: T, value: T)',
    'Tries to store value if the atomic equals expected. Gives old_value and exchanged; it may fail for no reason, so loop.',
  ],
  ['bitcast', 'fn $<T>(x) -> T', 'The same bits, read as another type.'],
  [
    'select',
    'fn $(ifFalse: T, ifTrue: T, condition: bool) -> T',
    'Chooses a value. The false one comes first, and both are evaluated.',
  ],
  ['dot', 'fn $(a: vecN<T>, b: vecN<T>) -> T', 'The sum of the products of the components.'],
  ['cross', 'fn $(a: vec3f, b: vec3f) -> vec3f', 'The vector at right angles to both.'],
  ['length', 'fn $(v: vecN<T>) -> T', 'The length of a vector.'],
  ['normalize', 'fn $(v: vecN<T>) -> vecN<T>', 'The same direction, with length 1.'],
  ['clamp', 'fn $(x: T, low: T, high: T) -> T', 'x, held between low and high.'],
  ['mix', 'fn $(a: T, b: T, t: T) -> T', 'a × (1 - t) + b × t.'],
  ['min', 'fn $(x: T, y: T) -> T', 'The smaller value.'],
  ['max', 'fn $(x: T, y: T) -> T', 'The larger value.'],
  ['abs', 'fn $(x: T) -> T', 'x without its sign.'],
  ['inverseSqrt', 'fn $(x: T) -> T', '1 divided by the square root of x.'],
  ['countOneBits', 'fn $(x: T) -> T', 'The number of bits that are set.'],
  ['countLeadingZeros', 'fn $(x: T) -> T', 'The number of leading zero bits.'],
  ...mathsEntries((name, parameters) => [name, `fn $(${parameters.join(': T, ')}: T) -> T`]),
]);
