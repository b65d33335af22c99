import { DataError, quote, type Column, type Dataset } from '../data/values.ts';
import { elementCount } from '../scalar.ts';
import { own } from '../validation.ts';
import { listNames, plural } from '../wording.ts';
import type { BufferSpec, FieldSpec } from './schema.ts';
import { COMPONENTS, fieldShape, type StructField, type StructLayout } from './structs.ts';

/** Which columns of a table fill which fields of a struct. */

export interface Matching {
  /** By the field's path. An array has a column for each of its values. */
  columns: Map<string, Column[]>;
  notes: string[];
}

/** What the launch says of a field, the nearest first: of `pos.x`, then of `pos`. */
export function fieldSpecs({ fields }: BufferSpec, path: string): [key: string, FieldSpec][] {
  const parts = path.split('.');
  return parts.flatMap((_, dropped): [string, FieldSpec][] => {
    const key = parts.slice(0, parts.length - dropped).join('.');
    const spec = own(fields, key);
    return spec ? [[key, spec]] : [];
  });
}

/** `pos.x`, `pos_x`, `PosX` and `pos x (m)` are one name. */
function plain(name: string): string {
  const withoutUnit = /[)\]]$/.test(name) ? name.replace(/\s[([].*/s, '') : name;
  return withoutUnit.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}

const valuesIn = (field: StructField): number => elementCount(fieldShape([], field));

export function matchColumns(spec: BufferSpec, layout: StructLayout, dataset: Dataset): Matching {
  const wanted = layout.fields.filter(({ path }) =>
    fieldSpecs(spec, path).every(([, { fill }]) => fill === undefined),
  );
  const names = spec.columns ? [] : (dataset.names ?? []);
  const columns = new Map<string, Column[]>();
  for (const field of wanted) {
    const given = own(spec.fields, field.path)?.column;
    const found = given === undefined ? byName(field, layout, names) : [given].flat();
    if (found.length > 0 && found.length !== valuesIn(field)) {
      const holds = plural(valuesIn(field), 'value');
      throw new DataError(
        `${field.path} holds ${holds}, but has ${plural(found.length, 'column')}.`,
      );
    }
    if (found.length > 0) columns.set(field.path, found);
  }
  if (columns.size === 0 && wanted.length > 0) return inOrder(spec, layout, wanted, dataset);

  const absent = wanted.filter(({ path }) => !columns.has(path)).map(({ path }) => path);
  const used = new Set([...columns.values()].flat());
  const isByName = [...used].every((column) => typeof column === 'string');
  const unused = isByName ? names.filter((name) => name && !used.has(name)) : [];
  const starts = spec.fill === undefined ? 'start at 0' : "take the buffer's fill";
  const notes = [
    ...(absent.length > 0 ? [`Fields with no column ${starts}: ${listNames(absent)}.`] : []),
    ...(unused.length > 0 ? [`No field takes ${listNames(unused.map(quote))}.`] : []),
  ];
  return { columns, notes };
}

function byName(field: StructField, { fields }: StructLayout, names: readonly string[]): string[] {
  const { path } = field;
  const find = (wanted: string): string | undefined =>
    names.find((name) => name === wanted) ??
    names.find(
      // Of two fields such as m and M, each keeps its own column.
      (name) => plain(name) === plain(wanted) && !fields.some((other) => other.path === name),
    );
  if (field.axes.length > 0) {
    const numbered = (first: number): string[] =>
      Array.from({ length: valuesIn(field) }, (_, at) => find(`${path}${first + at}`) ?? []).flat();
    return numbered(find(`${path}0`) ? 0 : 1);
  }
  const parts = path.split('.');
  const last = parts.pop()!;
  const component = parts.length > 0 ? COMPONENTS.indexOf(last) : -1;
  const isOnlyOne = fields.filter((other) => other.path.split('.').at(-1) === last).length === 1;
  const found =
    find(path) ??
    (component >= 0 && find(`${parts.join('.')}0`)
      ? find(`${parts.join('.')}${component}`)
      : undefined) ??
    (isOnlyOne ? find(last) : undefined);
  return found === undefined ? [] : [found];
}

/** With no names to go by, the columns are the fields in their order. */
function inOrder(
  spec: BufferSpec,
  { name }: StructLayout,
  wanted: readonly StructField[],
  dataset: Dataset,
): Matching {
  const needed = wanted.reduce((total, field) => total + valuesIn(field), 0);
  const paths = listNames(wanted.map(({ path }) => path));
  if (dataset.names && !spec.columns) {
    throw new DataError(
      `its columns (${listNames(dataset.names.map(quote))}) are not named like the fields of ${name} (${paths}). List them in the fields' order, with "columns".`,
    );
  }
  const available = spec.columns ?? dataset.columnNumbers();
  if (available.length !== needed) {
    throw new DataError(
      `it gives ${plural(available.length, 'column')}, but ${name} takes ${needed}: ${paths}. Add a header, or give each field its "column".`,
    );
  }
  const rest = [...available];
  return {
    columns: new Map(wanted.map((field) => [field.path, rest.splice(0, valuesIn(field))])),
    notes: spec.columns ? [] : [`It has no header, so its columns were read as ${paths}.`],
  };
}
