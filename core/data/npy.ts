import { elementCount, SCALAR_TYPES, sizeOf, viewAs, type ScalarType } from '../scalar.ts';
import { formatBytes } from '../wording.ts';
import { z } from '../zod.ts';
import {
  countTo,
  DataError,
  elementSpot,
  findColumn,
  formatShape,
  quote,
  unnamed,
  type Column,
  type Dataset,
  type Values,
} from './values.ts';

/** NumPy's format: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html */

type Descr = string | [name: string, type: Descr, shape?: number[] | undefined][];

const extents = z.array(z.int().nonnegative()).max(16);
const descrSchema: z.ZodType<Descr> = z.lazy(() =>
  z.union([z.string(), z.array(z.tuple([z.string(), descrSchema, extents.optional()]))]),
);
const headerSchema = z.object({ descr: descrSchema, fortran_order: z.boolean(), shape: extents });
type Header = z.infer<typeof headerSchema>;

/** One number in each element. Only a structured array has several. */
interface Member {
  name: string;
  dtype: string;
  offset: number;
}

const LONGEST_HEADER = 65_536;
const MOST_MEMBERS = 10_000;
const REFUSED: Record<string, string> = {
  O: 'Python objects. Save numbers, as with a.astype("float32")',
  c: 'complex numbers. Save them as pairs, with np.stack([a.real, a.imag], -1)',
  U: 'text. Save numbers, as with a.astype("float32")',
  S: 'text. Save numbers, as with a.astype("float32")',
  M: 'dates. Save them as numbers, with a.astype("int64")',
  m: 'durations. Save them as numbers, with a.astype("int64")',
};

export function openNpy(file: Uint8Array): Dataset {
  const { header, body } = readHeader(file);
  const { descr, shape: given } = header;
  const shape = given.length > 0 ? given : [1];
  const members: Member[] = [];
  if (typeof descr === 'string') scalarTypeOf(descr);
  const size = addMembers(descr, '', 0, members);
  const needed = elementCount(shape) * size;
  if (needed === 0) throw new DataError(`it is empty: its shape is ${formatShape(shape)}.`);
  if (body.length < needed) {
    throw new DataError(
      `it is cut short: its shape ${formatShape(shape)} needs ${formatBytes(needed)}, and it has ${formatBytes(body.length)}.`,
    );
  }
  const notes = body.length > needed ? ['Only its first array was read; more follows it.'] : [];
  const column = ({ dtype, offset }: Member): NonNullable<Values['stored']> =>
    gather(body.subarray(offset), dtype, size, { ...header, shape });

  if (typeof descr === 'string') {
    const stored = column(members[0]!);
    const elements = viewAs(stored.type, stored.bytes);
    const at: Values['at'] = (index) => elements[index]!;
    return unnamed({ shape, stored, notes, at, spot: (index) => elementSpot(shape, index) });
  }
  const names = members.map(({ name }) => name);
  return {
    names,
    columnNumbers: () => countTo(names.length),
    read(chosen: readonly Column[] = names) {
      const picked = chosen.map((each) => members[findColumn(each, names, names.length)]!);
      const columns = picked.map(column).map(({ type, bytes }) => viewAs(type, bytes));
      const row = (index: number): number => Math.floor(index / picked.length);
      return {
        shape: [elementCount(shape), picked.length],
        at: (index) => columns[index % picked.length]![row(index)]!,
        spot: (index) => ({
          text: `${elementSpot(shape, row(index)).text}, field ${quote(picked[index % picked.length]!.name)}`,
        }),
        notes,
      };
    },
  };
}

function readHeader(file: Uint8Array): { header: Header; body: Uint8Array } {
  if (file.length < 12) throw new DataError('it is cut short inside its header.');
  const version = file[6]!;
  if (version < 1 || version > 3) {
    throw new DataError(`it is in version ${version} of NumPy's format; 1 to 3 can be read.`);
  }
  const view = new DataView(file.buffer, file.byteOffset);
  const start = version === 1 ? 10 : 12;
  const length = version === 1 ? view.getUint16(8, true) : view.getUint32(8, true);
  if (start + length > file.length) throw new DataError('it is cut short inside its header.');
  const bytes = file.subarray(start, start + Math.min(length, LONGEST_HEADER));
  const literal = new TextDecoder(version === 3 ? 'utf-8' : 'latin1').decode(bytes);
  try {
    const header = headerSchema.parse(JSON.parse(pythonAsJson(literal)));
    return { header, body: file.subarray(start + length) };
  } catch {
    throw new DataError(`its header cannot be read: ${quote(literal.trim())}.`);
  }
}

function pythonAsJson(literal: string): string {
  const plain: Record<string, string> = { '(': '[', ')': ']', True: 'true', False: 'false' };
  // Python 2 wrote its long integers with an L.
  return literal.replace(/'([^']*)'|"[^"]*"|[()]|True|False|,(?= ?[)}\]])|(?<=\d)L/g, (token) =>
    /^['"]/.test(token) ? JSON.stringify(token.slice(1, -1)) : (plain[token] ?? ''),
  );
}

/** Gives the offset after the type. */
function addMembers(descr: Descr, name: string, offset: number, members: Member[]): number {
  if (typeof descr === 'string') {
    const [, kind, digits = '8'] = /^[<>|=]?(\w)(\d+)?/.exec(descr) ?? [];
    // Objects make the whole array a pickle. Other fields matter only if they are read.
    if (kind === 'O') scalarTypeOf(descr);
    if (kind !== 'V') members.push({ name, dtype: descr, offset });
    return offset + Number(digits) * (kind === 'U' ? 4 : 1);
  }
  let end = offset;
  for (const [field, type, shape] of descr) {
    const path = name ? `${name}.${field}` : field;
    for (let index = 0, count = elementCount(shape ?? []); index < count; index++) {
      const before = members.length;
      end = addMembers(type, shape ? `${path}[${index}]` : path, end, members);
      if (members.length > MOST_MEMBERS || (shape && members.length === before)) {
        throw new DataError('its elements have too many fields. Save a plain array.');
      }
    }
  }
  return end;
}

function scalarTypeOf(dtype: string): ScalarType {
  const [, kind = '', size] = /^[<>|=]?(\w)(\d*)/.exec(dtype) ?? [];
  const name = `${kind === 'b' ? 'u' : kind}${Number(size) * 8}`;
  const type = SCALAR_TYPES.find((each) => each === name);
  if (type) return type;
  const holds = REFUSED[kind] ?? `the type ${quote(dtype)}. Save it with a.astype("float64")`;
  throw new DataError(`it holds ${holds}.`);
}

/** One member of every element, little-endian and in row-major order. */
function gather(
  body: Uint8Array,
  dtype: string,
  stride: number,
  { shape, fortran_order: isFortran }: Header,
): NonNullable<Values['stored']> {
  const type = scalarTypeOf(dtype);
  const size = sizeOf(type);
  const bytes = new Uint8Array(elementCount(shape) * size);
  const isBigEndian = dtype.startsWith('>');
  if (!isFortran && !isBigEndian && stride === size) {
    bytes.set(body.subarray(0, bytes.length));
    return { type, bytes };
  }
  const steps = shape.map(
    (_, axis) => stride * elementCount(isFortran ? shape.slice(0, axis) : shape.slice(axis + 1)),
  );
  let to = 0;
  const copy = (axis: number, from: number): void => {
    for (let index = 0, at = from; index < shape[axis]!; index++, at += steps[axis]!) {
      if (axis < shape.length - 1) copy(axis + 1, at);
      else
        for (let byte = 0; byte < size; byte++)
          bytes[to++] = body[at + (isBigEndian ? size - 1 - byte : byte)]!;
    }
  };
  copy(0, 0);
  return { type, bytes };
}
