import type { Support } from '../text.ts';

const bitwise = (name: string, operator: string): string =>
  `def ${name}(a, b):\n    return np.float64(np.array(a).astype(np.int64) ${operator} np.array(b).astype(np.int64))`;

/** Fills and expectations are worked out for all elements at once, as NumPy arrays. */
export const PYTHON_SUPPORT: Support = {
  queue: `
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)`,

  cdiv: 'def cdiv(a, b):\n    return np.ceil(np.divide(a, b))',
  inverse_root: 'def inverse_root(x):\n    return 1 / np.sqrt(x)',
  round_half_away: 'def round_half_away(x):\n    return np.trunc(x) + np.trunc(2 * np.modf(x)[0])',
  shift_left: 'def shift_left(a, b):\n    return np.trunc(a) * np.exp2(np.trunc(b))',
  shift_right: 'def shift_right(a, b):\n    return np.floor(shift_left(a, -b))',
  bits_not: 'def bits_not(a):\n    return -np.trunc(a) - 1',
  bits_and: bitwise('bits_and', '&'),
  bits_or: bitwise('bits_or', '|'),
  bits_xor: bitwise('bits_xor', '^'),

  sum_of: `
def sum_of(count, term):
    """Adds term(0), term(1) and so on, in order. Each element may have a count of its own."""
    count = np.trunc(count)
    total = np.zeros(np.broadcast(count, term(np.float64(0))).shape)
    most = int(np.max(np.where(np.isfinite(count), count, 0)))
    batch = max(1, 2**16 // total.size)
    for start in range(0, most, batch):
        k = np.arange(start, min(start + batch, most), dtype=np.float64)
        k = k.reshape((-1,) + (1,) * total.ndim)
        terms = np.where(k < count, term(k), np.zeros(total.shape))
        terms[0] += total
        total = np.cumsum(terms, axis=0)[-1] if len(terms) > 1 else terms[0]
    return np.where(np.isfinite(count), total, np.nan)`,

  random01: `
def random01(seed, element, draw):
    """Numbers in [0, 1) that depend only on the arguments. Each buffer has a seed of its own."""

    def mix(bits):
        bits = (bits ^ (bits >> np.uint32(16))) * np.uint32(0x85EBCA6B)
        bits = (bits ^ (bits >> np.uint32(13))) * np.uint32(0xC2B2AE35)
        return bits ^ (bits >> np.uint32(16))

    element = np.uint32(element)
    stream = mix(np.uint32(seed) + np.uint32(draw) * np.uint32(0x9E3779B9))
    high = mix(mix(element ^ stream) + stream)
    low = mix(high ^ mix(element + np.uint32(0x7F4A7C15)))
    return (np.floor(high / 2.0**5) * 2.0**26 + np.floor(low / 2.0**6)) / 2.0**53 * (1 - 2.0**-24)`,

  stored: `
def stored(dtype, values):
    """Integers drop the fraction and floats round. A value that does not fit is an error."""
    values = np.asarray(values)
    if np.issubdtype(dtype, np.floating):
        fits = np.isfinite(values.astype(dtype)) | ~np.isfinite(values)
    elif np.issubdtype(values.dtype, np.floating):
        fits = (np.trunc(values) >= np.iinfo(dtype).min) & (values < np.iinfo(dtype).max + 1.0)
    else:
        fits = values.astype(dtype) == values
    if not fits.all():
        raise ValueError(f"{values[~fits][0]} does not fit in {np.dtype(dtype)}")
    return values.astype(dtype)[()]`,

  size_of: `
def size_of(value):
    return int(stored(np.uint64, value))`,

  Array: `
class Array:
    """Values on the host, row by row: those from before the kernels ran, and those from after."""

    def __init__(self, dtype, name, shape):
        self.name = name
        self.initial = np.zeros([size_of(extent) for extent in shape], dtype)
        self.result = np.zeros_like(self.initial)

    def at(self, *indices):
        """Initial values, by one flat index or by one index for each axis."""
        values = self.initial.ravel() if len(indices) == 1 else self.initial
        inside, safe = True, []
        for index, extent in zip(indices, values.shape):
            fits = np.logical_and(index > -1, index < extent)
            inside = inside & fits
            safe.append(np.where(fits, index, 0).astype(np.intp))
        # Not an error, since np.where also works out the branch that it drops.
        return np.where(inside, np.float64(values[tuple(safe)]), np.nan)

    def elements(self, values):
        """The values are one number, a list, or a function of i, row and col."""
        shape, size = self.initial.shape, self.initial.size
        if callable(values):
            i = np.arange(size, dtype=np.float64)
            rows = shape[-2] if len(shape) > 1 else 1
            values = values(i, i // shape[-1] % rows, i % shape[-1])
        return np.broadcast_to(stored(self.initial.dtype, values), size).reshape(shape)

    def fill(self, values):
        self.initial[...] = self.elements(values)

    def load(self, path):
        self.initial[...] = np.fromfile(path, self.initial.dtype).reshape(self.initial.shape)

    def check(self, values, rtol, atol):
        """An element passes within atol + rtol * |expected|."""
        got, wanted = self.result.ravel(), self.elements(values).ravel()
        # Doubles would lose a long integer's last digits.
        wide = np.uint64 if np.issubdtype(got.dtype, np.integer) else np.float64
        error = np.maximum(got, wanted).astype(wide) - np.minimum(got, wanted).astype(wide)
        close = np.isfinite(error) & (error <= atol + rtol * np.abs(wanted.astype(np.float64)))
        wrong = np.flatnonzero(~(close | (got == wanted) | np.isnan(got) & np.isnan(wanted)))
        if wrong.size == 0:
            print(f"{self.name} is as expected")
            return True
        first = f"element {wrong[0]} is {got[wrong[0]]!s}, expected {wanted[wrong[0]]!s}"
        print(f"{self.name} is wrong in {wrong.size} of {got.size} elements: {first}")
        return False`,

  Buffer: `
class Buffer(Array):
    """An array with memory on the device."""

    def __init__(self, dtype, name, shape):
        super().__init__(dtype, name, shape)
        self.memory = cl.Buffer(context, cl.mem_flags.READ_WRITE, self.initial.nbytes)

    def send(self):
        cl.enqueue_copy(queue, self.memory, self.initial)

    def fetch(self):
        cl.enqueue_copy(queue, self.result, self.memory)`,

  Field: `
class Field(Array):
    """One field of a buffer of structs, at these offsets in each of them."""

    def __init__(self, dtype, name, shape, structs, offsets):
        super().__init__(dtype, name, shape)
        self.structs = structs
        self.places = np.add.outer(offsets, np.arange(self.initial.itemsize)).ravel()

    def send(self):
        structs = self.structs.initial
        structs[..., self.places] = self.initial.view(np.uint8).reshape(*structs.shape[:-1], -1)

    def fetch(self):
        self.result.view(np.uint8).flat = self.structs.result[..., self.places].ravel()`,

  Packed: `
class Packed(bytearray):
    """A struct or a vector as bytes, with each part at the offset that the compiler gave it."""

    def put(self, offset, value):
        self[offset : offset + value.nbytes] = value.tobytes()`,

  Image: `
class Image:
    """A copy of a buffer as an image, for one launch. What the kernel writes is copied back."""

    def __init__(self, buffer, order, channel_type, access):
        self.source, self.access = buffer.memory, access
        self.area = dict(offset=0, origin=(0, 0), region=buffer.initial.shape[1::-1])
        pixels = cl.ImageFormat(
            getattr(cl.channel_order, order), getattr(cl.channel_type, channel_type)
        )
        create = getattr(cl, "create_image", cl.Image)
        self.memory = create(context, getattr(cl.mem_flags, access), pixels, self.area["region"])
        cl.enqueue_copy(queue, self.memory, self.source, **self.area)

    def after_launch(self):
        if self.access != "READ_ONLY":
            cl.enqueue_copy(queue, self.source, self.memory, **self.area)
        queue.finish()`,

  sampler: `
def sampler(normalized, address, filtering):
    modes = getattr(cl.addressing_mode, address), getattr(cl.filter_mode, filtering)
    return cl.Sampler(context, normalized, *modes)`,

  define: `
def define(name, value):
    return f"-D{name}={value:.17g}"`,

  Program: `
class Program:
    def __init__(self, source, options):
        program = cl.Program(context, source).build(options)
        self.kernels = {kernel.function_name: kernel for kernel in program.all_kernels()}

    def launch(self, name, *arguments, groups=(), total=(), threads=(), offset=()):
        """The grid is given in groups or as its total of threads. The driver can choose threads."""
        # PoCL renames a kernel that has the name of a built-in function, such as rotate.
        kernel = self.kernels[name if name in self.kernels else "_cl_" + name]
        for index, argument in enumerate(arguments):
            kernel.set_arg(index, getattr(argument, "memory", argument))
        groups, total, threads, offset = (
            [size_of(size) for size in sizes] for sizes in (groups, total, threads, offset)
        )
        total = total or [count * size for count, size in zip(groups, threads)]
        cl.enqueue_nd_range_kernel(queue, kernel, total, threads or None, offset or None)
        for argument in arguments:
            if hasattr(argument, "after_launch"):
                argument.after_launch()`,

  upload: `
def upload(*arrays):
    for array in arrays:
        array.send()`,

  download: `
def download(*arrays):
    for array in arrays:
        array.fetch()`,

  show: `
def show(*arrays):
    for array in arrays:
        shape = "".join(f"[{extent}]" for extent in array.result.shape)
        start = " ".join(str(value) for value in array.result.flat[:8])
        print(f"{array.name}{shape}  {start}{' ...' if array.result.size > 8 else ''}")`,

  save: `
def save(folder, *arrays):
    for array in arrays:
        array.result.tofile(folder / f"{array.name}.bin")`,
};
