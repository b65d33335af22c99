import type { BufferContents } from '../result.ts';

/** A buffer of structs, which a result holds as a buffer for each field. */
export interface Structs {
  shape: number[];
  /** Named without the buffer's own name. */
  fields: BufferContents[];
}

/** The fields of the buffer of structs called `name`, if there is one. */
export function structAmong(buffers: readonly BufferContents[], name: string): Structs | undefined {
  const fields = buffers
    .filter((each) => each.name.startsWith(`${name}.`))
    .map((each) => ({ ...each, name: each.name.slice(name.length + 1) }));
  const [first] = fields;
  if (!first) return undefined;
  // A field that is an array has further axes.
  const parting = first.shape.findIndex((extent, axis) =>
    fields.some(({ shape }) => shape[axis] !== extent),
  );
  return { shape: parting < 0 ? first.shape : first.shape.slice(0, parting), fields };
}
