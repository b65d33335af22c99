import type { Call } from './call.ts';
import { CudaError } from './errors.ts';
import { Fields } from './fields.ts';

/** Finds the PTX in what a program hands to the driver: PTX itself, a fat binary or a cubin. */

export type ReadImage = (offset: number, bytes: number) => Promise<Fields>;

const MAGIC = { fatBinary: 0xba55ed50, wrapper: 0x466243b1, elf: 0x464c457f };
const PTX_ENTRY = 1;
const COMPRESSED = 0x2000 | 0x8000;

const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export async function ptxAt(call: Call, address: number): Promise<string> {
  const read: ReadImage = (offset, bytes) => call.read(address + offset, bytes);
  const magic = (await read(0, 4)).unsigned(0);
  if (magic === MAGIC.wrapper) return ptxOfFatBinary(call, await innerReader(call, read));
  return (await ptxOfBinary(call, read, magic)) ?? call.readText(address);
}

export async function ptxOfFile(call: Call, file: Uint8Array): Promise<string> {
  const read: ReadImage = async (offset, bytes) => {
    if (offset + bytes > file.length)
      throw new CudaError('InvalidKernelImage', 'The file is cut short.');
    return new Fields(file.subarray(offset, offset + bytes));
  };
  return (await ptxOfBinary(call, read, (await read(0, 4)).unsigned(0))) ?? decode(file);
}

async function innerReader(call: Call, wrapper: ReadImage): Promise<ReadImage> {
  const address = (await wrapper(8, 8)).word(0);
  return (offset, bytes) => call.read(address + offset, bytes);
}

function ptxOfBinary(call: Call, read: ReadImage, magic: number): Promise<string> | undefined {
  if (magic === MAGIC.fatBinary) return ptxOfFatBinary(call, read);
  return magic === MAGIC.elf ? ptxOfCubin(call, read) : undefined;
}

/** After its header come entries, each with a kind, the sizes of its own header and its code, and flags. */
async function ptxOfFatBinary(call: Call, read: ReadImage): Promise<string> {
  const header = await read(0, 16);
  const start = header.unsigned(4) >>> 16;
  for (let at = start; at < start + header.word(8);) {
    const entry = await read(at, 48);
    const [kind, skip, size] = [entry.unsigned(0) & 0xffff, entry.unsigned(4), entry.word(8)];
    if (skip < 48) throw new CudaError('InvalidKernelImage', 'The fat binary is damaged.');
    if (kind === PTX_ENTRY && !(entry.unsigned(40) & COMPRESSED))
      return decode((await read(at + skip, size)).bytes).replace(/(?<!\0)\0+$/, '');
    at += skip + size;
  }
  throw call.unsupported('a fat binary without uncompressed PTX (build it with --no-compress)');
}

/** A cubin with line information carries the PTX that it was assembled from, a line to each string. */
async function ptxOfCubin(call: Call, read: ReadImage): Promise<string> {
  const header = await read(0, 64);
  const [count, namesIndex] = [header.unsigned(60) & 0xffff, header.unsigned(60) >>> 16];
  if (namesIndex >= count) throw new CudaError('InvalidKernelImage', 'The cubin is damaged.');
  const table = await read(header.word(40), 64 * count);
  const contents = async (index: number): Promise<Uint8Array> =>
    (await read(table.word(64 * index + 24), table.word(64 * index + 32))).bytes;
  const names = await contents(namesIndex);
  for (let index = 0; index < count; index++) {
    const start = table.unsigned(64 * index);
    if (decode(names.subarray(start, names.indexOf(0, start))) === '.nv_debug_ptx_txt')
      return decode(await contents(index)).replaceAll('\0', '\n');
  }
  throw call.unsupported(
    "a card's machine code (load PTX, or a cubin that was built with -lineinfo)",
  );
}
