import type { Scope } from '../expression/compile.ts';
import type { Launch, Quantity } from '../launch/schema.ts';
import { compileExact } from '../launch/values.ts';
import { converterTo, isFloat, sizeOf, type ScalarType } from '../scalar.ts';
import { own } from '../validation.ts';
import {
  number,
  operation,
  readFormula,
  valueOf,
  whole,
  type Formula,
  type Names,
} from './formula.ts';
import type { Constant } from './outline.ts';
import { cannotExport } from './targets.ts';

export type Locals = Pick<Names, 'variables' | 'seed'>;

/** Reads a launch's expressions, and notes the constants that they use. */
export class LaunchFormulas {
  private readonly used = new Set<string>();
  private fileMeasures = 0;

  constructor(
    private readonly launch: Launch,
    private readonly scope: Scope,
  ) {}

  read(source: Quantity, field: string, locals: Locals = {}): Formula {
    const { scope } = this;
    return readFormula(source, field, {
      ...locals,
      limits: scope.limits,
      measure: (measure, buffer) => this.measure(measure, buffer),
      constant: (name) => {
        const value = scope.constant(name);
        if (value !== undefined) this.used.add(name);
        return value;
      },
    });
  }

  /** For a value that is stored as `type`, where a long integer keeps all its digits. */
  stored(source: Quantity, type: ScalarType, field: string, locals: Locals): Formula {
    const formula = this.read(source, field, locals);
    const isLiteral = formula.kind !== 'constant' && /^[\s\da-fx-]+$/i.test(String(source));
    if (isFloat(type) || sizeOf(type) < 8 || !isLiteral || valueOf(formula) === undefined)
      return formula;
    const exact = compileExact(source, field, this.scope)();
    const fits = typeof exact === 'bigint' && converterTo(type)(exact) !== undefined;
    return fits ? { kind: 'exact', value: exact } : formula;
  }

  shape(buffer: string): Formula[] {
    const given = own(this.launch.buffers, buffer)!.shape;
    return this.scope.shape(buffer).map((extent, axis) => {
      if (!given) return number(extent);
      return this.unlessFromFile(given[axis]!, `buffers.${buffer}.shape[${axis}]`, extent);
    });
  }

  /** The defines, and the constants that have been read so far. Each follows those that it uses. */
  constants(defines: Record<string, number>): Constant[] {
    const { launch, scope } = this;
    const formulas = new Map<string, Formula>();
    for (const name of Object.keys(defines)) this.used.add(name);
    // A set's iterator also visits what is added on the way.
    for (const name of this.used) {
      const source = own(launch.constants, name) ?? own(launch.defines, name)!;
      formulas.set(name, this.unlessFromFile(source, `constants.${name}`, scope.constant(name)!));
    }

    const ordered = new Map<string, Constant>();
    const visit = (formula: Formula): void => {
      if (formula.kind === 'constant') add(formula.name);
      else if ('operands' in formula) formula.operands.forEach(visit);
    };
    const add = (name: string): void => {
      const formula = formulas.get(name);
      if (!formula || ordered.has(name)) return;
      visit(formula);
      const [value, define] = [scope.constant(name)!, own(defines, name)];
      if (define !== undefined && define !== value) {
        throw cannotExport(
          `${name} is also a constant, with another value. Rename one.`,
          `defines.${name}`,
        );
      }
      ordered.set(name, { name, formula, value, isDefine: define !== undefined });
    };
    scope.constantNames.forEach(add);
    return [...ordered.values()];
  }

  /** A data file is exported as it is now, so what measures it becomes a number. */
  private unlessFromFile(source: Quantity, field: string, value: number): Formula {
    const [measures, used] = [this.fileMeasures, new Set(this.used)];
    const formula = this.read(source, field);
    if (this.fileMeasures === measures) return formula;
    for (const name of this.used) if (!used.has(name)) this.used.delete(name);
    return number(value);
  }

  private measure(measure: string, buffer: string): Formula {
    const fromFile = own(this.launch.buffers, buffer)!.file !== undefined;
    if (fromFile) this.fileMeasures++;
    const extents = fromFile
      ? (this.scope.measured?.(buffer, measure) ?? this.scope.shape(buffer)).map(number)
      : this.shape(buffer).map(whole);
    if (measure === 'len') return extents.reduce((count, extent) => operation('*', count, extent));
    if (extents.length > 1) return extents.at(measure === 'rows' ? -2 : -1)!;
    return measure === 'rows' ? extents[0]! : number(1);
  }
}
