import { findDataFile } from '../data/files.ts';
import { openData, type Contents } from '../data/open.ts';
import { channelsIn, pictureShape, pixelsAs } from '../data/picture.ts';
import { DataError, formatShape, pickColumns, storeAs, type Values } from '../data/values.ts';
import { diagnostic, failure, type Diagnostic, type Severity } from '../diagnostics.ts';
import { overLimit, type Limits } from '../limits.ts';
import type { PlaygroundFile } from '../playground.ts';
import { elementCount, sizeOf, type ScalarType } from '../scalar.ts';
import type { Kernel, ValueType } from '../signature.ts';
import { own } from '../validation.ts';
import { formatBytes, formatCount, plural } from '../wording.ts';
import type { BufferSpec, Launch } from './schema.ts';
import type { FileShape, FileShapes } from './scope.ts';
import { matchColumns } from './struct-columns.ts';
import { chooseLayout, readField, structsTaking, type StructLayout } from './structs.ts';

export type Load = () => Uint8Array;

/** What a launch takes from outside itself: its data files, and the layouts of its structs. */
export class LaunchData implements FileShapes {
  private readonly opened = new Map<string, BufferFile>();
  private structs: Map<string, ValueType[]> | undefined;

  constructor(
    private readonly launch: Launch,
    private readonly files: readonly PlaygroundFile[],
    private readonly limits: Limits,
  ) {}

  /** What was skipped or assumed in the files that have been read. */
  get diagnostics(): Diagnostic[] {
    return [...this.opened.values()].flatMap((file) => file.diagnostics);
  }

  /** Structs have no layout before this. */
  useKernels(kernels: readonly Kernel[]): this {
    this.structs = structsTaking(this.launch, kernels);
    return this;
  }

  layout(buffer: string): StructLayout {
    return chooseLayout(buffer, this.structs?.get(buffer));
  }

  shapeOf(buffer: string): FileShape {
    return this.fileOf(buffer).shape(() => {
      if (this.structs) return this.layout(buffer).size;
      throw new DataError(
        'its length in structs is known only after compiling, too late for a define.',
      );
    });
  }

  /** For a buffer that names a file. */
  fileOf(buffer: string): BufferFile {
    let file = this.opened.get(buffer);
    if (!file) {
      const spec = own(this.launch.buffers, buffer)!;
      file = new BufferFile(
        buffer,
        spec,
        findDataFile(this.files, buffer, spec.file!),
        this.limits,
      );
      this.opened.set(buffer, file);
    }
    return file;
  }
}

/** A file as one buffer reads it. It is parsed once, and converted when its bytes are wanted. */
class BufferFile {
  private readonly field: string;
  private readonly contents: Contents;
  private readonly notes = new Set<string>();
  private warning: string | undefined;
  private parsed: Values | undefined;

  constructor(
    private readonly buffer: string,
    private readonly spec: BufferSpec,
    private readonly file: PlaygroundFile,
    limits: Limits,
  ) {
    this.field = `buffers.${buffer}.file`;
    const contents = this.explained(() => openData(file, spec));
    this.contents = contents;
    if (contents.kind === 'raw' && contents.isGuess) this.notes.add('It was read as raw bytes.');
    if (contents.kind !== 'numbers' && spec.columns)
      this.refuse('it has no columns to choose from.');
    if (contents.kind !== 'picture') return;
    const { width, height, depth, notes } = contents.picture;
    const size = (width * height * 4 * depth) / 8;
    if (size > limits.dataBytes) {
      const what = `${file.name} is ${formatCount(width)} by ${formatCount(height)} pixels, which unpack to ${formatBytes(size)}.`;
      throw overLimit('dataBytes', limits, what, { field: this.field });
    }
    if (spec.type === 'struct') this.refuse('an image cannot fill structs. Use u8, u32 or f32.');
    for (const note of notes) this.notes.add(note);
  }

  get diagnostics(): Diagnostic[] {
    const { field, file, notes, warning } = this;
    const about = (severity: Severity, text: string): Diagnostic =>
      diagnostic(severity, 'data-file', `${file.name}: ${text}`, { field });
    return [
      ...(notes.size > 0 ? [about('note', [...notes].join(' '))] : []),
      ...(warning ? [about('warning', warning)] : []),
    ];
  }

  shape(structSize: () => number): FileShape {
    const { contents, spec } = this;
    return this.explained(() => {
      if (contents.kind === 'picture') {
        return { shape: pictureShape(contents.picture, spec.type as ScalarType), isPicture: true };
      }
      if (contents.kind === 'raw') {
        const size = spec.type === 'struct' ? structSize() : sizeOf(spec.type);
        return { shape: [this.rawCount(contents.bytes, size)] };
      }
      if (spec.type !== 'struct') return { shape: this.values(spec.columns).shape };
      return { shape: this.values([]).shape.slice(0, 1) };
    });
  }

  /** Checks at once that the file fits the shape. */
  loader(type: ScalarType, shape: readonly number[]): Load {
    const { contents } = this;
    if (contents.kind === 'picture') {
      const { picture } = contents;
      this.explained(() => channelsIn(picture, shape));
      return () => this.explained(() => pixelsAs(picture, type, shape));
    }
    this.checkShape(this.shape(() => 1).shape, shape, 'value');
    if (contents.kind === 'raw') return () => contents.bytes;
    return () => this.explained(() => storeAs(type, this.values(this.spec.columns)));
  }

  /** By the path of each field that the file fills. */
  fieldLoaders(layout: StructLayout, shape: readonly number[]): Map<string, Load> {
    const { contents } = this;
    this.checkShape(this.shape(() => layout.size).shape, shape, 'struct');
    if (contents.kind !== 'numbers') {
      const { bytes } = contents as Extract<Contents, { kind: 'raw' }>;
      return new Map(
        layout.fields.map((field) => [field.path, () => readField(bytes, layout.size, field)]),
      );
    }
    return this.explained(() => {
      const { columns, notes } = matchColumns(this.spec, layout, contents.dataset);
      const values = contents.dataset.read([...columns.values()].flat());
      for (const note of [...values.notes, ...notes]) this.notes.add(note);
      let next = 0;
      return new Map(
        [...columns].map(([path, each]): [string, Load] => {
          const { type } = layout.fields.find((field) => field.path === path)!;
          const own = pickColumns(
            values,
            each.map(() => next++),
          );
          return [path, () => this.explained(() => storeAs(type, own))];
        }),
      );
    });
  }

  private values(columns: BufferSpec['columns']): Values {
    if (this.parsed) return this.parsed;
    const { dataset } = this.contents as Extract<Contents, { kind: 'numbers' }>;
    const values = dataset.read(columns);
    for (const note of values.notes) this.notes.add(note);
    const isList = columns?.length === 1;
    return (this.parsed = isList ? { ...values, shape: values.shape.slice(0, 1) } : values);
  }

  private rawCount({ length }: Uint8Array, size: number): number {
    if (length === 0) throw new DataError('it is empty.');
    if (length % size === 0) return length / size;
    throw new DataError(
      `its ${plural(length, 'byte')} are not a whole number of ${this.spec.type} elements, which take ${size} each. Is that its type?`,
    );
  }

  private checkShape(held: readonly number[], shape: readonly number[], noun: string): void {
    const [count, room] = [elementCount(held), elementCount(shape)];
    if (count !== room) {
      const has = plural(count, noun) + (held.length > 1 ? ` as ${formatShape(held)}` : '');
      this.refuse(
        `it has ${has}, but the shape ${formatShape(shape)} holds ${formatCount(room)}. Leave the shape out, or size it with len(${this.buffer}), rows(${this.buffer}) and cols(${this.buffer}).`,
      );
    }
    const isTurned = held.length === 2 && shape.length === 2 && held[0] === shape[1];
    if (isTurned && held[0] !== held[1] && !held.includes(1)) {
      this.warning = `It is ${formatShape(held)} and the shape is ${formatShape(shape)}. Its values keep their order: they are not transposed.`;
    }
  }

  private refuse(message: string): never {
    throw this.failure(new DataError(message));
  }

  private explained<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      throw error instanceof DataError ? this.failure(error) : error;
    }
  }

  private failure({ message, spot }: DataError): Error {
    const { field, file } = this;
    const place = spot?.line ? { field, file: file.name, line: spot.line } : { field };
    const where = spot ? `${file.name}, ${spot.text}` : file.name;
    return failure('launch-error', 'data-file', `${where}: ${message}`, place);
  }
}
