import { seedFor } from '../expression/random.ts';
import type { Buffers, PlannedBuffer } from '../launch/buffers.ts';
import type { LaunchData } from '../launch/data.ts';
import type { BufferSpec, FieldSpec, Launch, Quantity } from '../launch/schema.ts';
import { fieldSpecs } from '../launch/struct-columns.ts';
import { offsetsOf } from '../launch/structs.ts';
import { elementCount, formatScalar, viewAs, type Scalar } from '../scalar.ts';
import { numberDraws } from './draws.ts';
import { contains, number, POSITIONS, type Formula } from './formula.ts';
import type { LaunchFormulas } from './launch-formulas.ts';
import type { OutlineArray, OutlineBuffer, Values } from './outline.ts';

const VARIABLES = Object.fromEntries(
  POSITIONS.map((name): [string, Formula] => [name, { kind: 'position', name }]),
);

export function outlineBuffers(
  launch: Launch,
  buffers: Buffers,
  data: LaunchData,
  formulas: LaunchFormulas,
): OutlineBuffer[] {
  return Object.entries(launch.buffers ?? {}).map(([name, spec]): OutlineBuffer => {
    const buffer = buffers.get(name)!;
    const shape = formulas.shape(name);
    if (spec.type !== 'struct') {
      const { view } = spec;
      const isPicture = (view === 'image' || view === 'heatmap') && shape.length > 1;
      return {
        ...outlineArray(buffer, shape, spec, [], formulas),
        ...(isPicture && { picture: view }),
      };
    }
    const layout = data.layout(name);
    const fields = layout.fields.map((field, index) => {
      const extents = [...shape, ...field.axes.map(({ count }) => number(count))];
      const own = fieldSpecs(spec, field.path).map(([, each]) => each);
      const array = outlineArray(buffer.parts[index]!.shown, extents, spec, own, formulas);
      return { ...array, offsets: offsetsOf(field) };
    });
    return { name, type: 'u8', shape: [...shape, number(layout.size)], fields };
  });
}

/** `own` is what the launch says of this field alone, the nearest first. */
function outlineArray(
  array: PlannedBuffer,
  shape: Formula[],
  spec: BufferSpec,
  own: FieldSpec[],
  formulas: LaunchFormulas,
): OutlineArray {
  const { name, type, expectation } = array;
  const nearest = <Key extends keyof FieldSpec>(key: Key): FieldSpec[Key] =>
    own.find((each) => each[key] !== undefined)?.[key];
  const outline: OutlineArray = { name, type, shape };
  const fill = nearest('fill') ?? (spec.file ? undefined : spec.fill);
  if (fill !== undefined) {
    const initial = (index: number): Scalar => viewAs(type, array.initial())[index]!;
    outline.fill = valuesOf(array, fill, `buffers.${name}.fill`, initial, formulas);
  } else if (spec.file && array.load) {
    outline.fill = { kind: 'bytes', bytes: array.initial(), source: spec.file };
  }
  if (expectation) {
    const { element, field } = expectation;
    const tolerance = (key: 'rtol' | 'atol'): Formula =>
      formulas.read(nearest(key) ?? spec[key] ?? expectation[key], `buffers.${name}.${key}`);
    const values = valuesOf(array, nearest('expect') ?? spec.expect!, field, element, formulas);
    outline.expect = { values, rtol: tolerance('rtol'), atol: tolerance('atol') };
  }
  return outline;
}

function valuesOf(
  { name, type, shape }: PlannedBuffer,
  source: Quantity | Quantity[],
  field: string,
  element: (index: number) => Scalar,
  formulas: LaunchFormulas,
): Values {
  const locals = { variables: VARIABLES, seed: seedFor(name) };
  const read = (each: Quantity): Formula => formulas.stored(each, type, field, locals);
  if (!Array.isArray(source)) return { kind: 'formula', formula: numberDraws(read(source), field) };
  const items = source.map(read);
  const isSpecial = ({ kind }: Formula): boolean => ['position', 'random', 'exact'].includes(kind);
  if (!items.some((item) => contains(item, isSpecial))) return { kind: 'list', items };
  // A list has one type and no `i`, so these are worked out now.
  const stored = Array.from({ length: elementCount(shape) }, (_, index): Formula => {
    const value = element(index);
    return typeof value === 'bigint'
      ? { kind: 'exact', value }
      : number(Number(formatScalar(type, value)));
  });
  return { kind: 'list', items: stored };
}
