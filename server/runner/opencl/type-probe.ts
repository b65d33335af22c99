import type { ValueType } from '../../../core/signature.ts';
import { BUILTIN_TYPES } from './builtin-types.ts';
import type { DeclaredField } from './structs.ts';

export const PROBE_KERNEL = 'lanewise_type_probe';

const BUILTINS = [...BUILTIN_TYPES.values()];
const DEEPEST_STRUCT = 8;

type Reading = (answers: Uint32Array) => ValueType;

/**
 * Asks the compiler what typedefs and structs really are, with a kernel that stores their sizes,
 * offsets and kinds. Macros, padding and attributes then come out as the user's kernel sees them.
 */
export class TypeProbe {
  private readonly questions: string[] = [];
  private readonly readings = new Map<string, Reading>();

  constructor(
    private readonly structs: ReadonlyMap<string, DeclaredField[]>,
    private readonly supportsDouble: boolean,
  ) {}

  get size(): number {
    return this.questions.length;
  }

  add(typeName: string, depth = 0): Reading {
    const builtin = BUILTIN_TYPES.get(typeName);
    if (builtin) return () => builtin;
    let reading = this.readings.get(typeName);
    if (!reading) {
      const fields = depth < DEEPEST_STRUCT ? this.structs.get(typeName) : undefined;
      reading = fields ? this.struct(typeName, fields, depth) : this.leaf(typeName);
      this.readings.set(typeName, reading);
    }
    return reading;
  }

  source(): string {
    const stores = this.questions.map((question, at) => `  lanewise_out[${at}] = ${question};\n`);
    const double = this.supportsDouble ? '#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n' : '';
    return `${double}__kernel void ${PROBE_KERNEL}(__global uint *lanewise_out) {\n${stores.join('')}}\n`;
  }

  private ask(question: string): (answers: Uint32Array) => number {
    const index = this.questions.push(question) - 1;
    return (answers) => answers[index]!;
  }

  private leaf(name: string): Reading {
    const size = this.ask(`sizeof(${name})`);
    const tests = BUILTINS.map((type, index) => {
      const [scalar, width] = [/^\D+/.exec(type.name)![0], /\d*$/.exec(type.name)![0]];
      const isDeclared = scalar === 'half' ? !width : scalar !== 'double' || this.supportsDouble;
      return isDeclared ? `__builtin_types_compatible_p(${name}, ${type.name}) ? ${index} : ` : '';
    });
    const kind = this.ask(`${tests.join('')}${BUILTINS.length}`);
    return (answers) => ({
      ...(BUILTINS[kind(answers)] ?? { kind: 'opaque' }),
      name,
      size: size(answers),
    });
  }

  private struct(name: string, fields: DeclaredField[], depth: number): Reading {
    const size = this.ask(`sizeof(${name})`);
    const members = fields.map((field) => ({
      name: field.name,
      offset: this.ask(`__builtin_offsetof(${name}, ${field.name})`),
      element: this.add(field.typeName, depth + 1),
      sizes: Array.from({ length: field.axes }, (_, axis) =>
        this.ask(`sizeof(((${name} *)0)->${field.name}${'[0]'.repeat(axis)})`),
      ),
    }));
    return (answers) => ({
      kind: 'struct',
      name,
      size: size(answers),
      fields: members.map((member) => ({
        name: member.name,
        offset: member.offset(answers),
        type: member.sizes.reduceRight(
          (element, bytes) => arrayOf(element, bytes(answers)),
          member.element(answers),
        ),
      })),
    });
  }
}

function arrayOf(element: ValueType, size: number): ValueType {
  const stride = element.size;
  const count = stride === 0 ? 0 : size / stride;
  return { kind: 'array', name: `${element.name}[${count}]`, size, element, count, stride };
}
