import { launchError, type Warn } from '../diagnostics.ts';
import { compileExpression, type Scope } from '../expression/compile.ts';
import { overLimit, type Limits } from '../limits.ts';
import { own } from '../validation.ts';
import { neededFor } from './names.ts';
import type { Launch, Quantity } from './schema.ts';

export interface FileShape {
  shape: readonly number[];
  isPicture?: boolean;
}

/** The shape that each buffer's file supplies. */
export interface FileShapes {
  shapeOf(buffer: string): FileShape;
}

const NO_FILES: FileShapes = {
  shapeOf(buffer) {
    throw launchError(`buffers.${buffer}.file`, 'the file has not been read.', 'no-data-file');
  },
};

/** A launch's constants and shapes. They may refer to each other in any order. */
export function launchScope(launch: Launch, limits: Limits, warn: Warn, files = NO_FILES): Scope {
  const pending: string[] = [];

  function memoized<T>(compute: (name: string, field: string) => T): typeof compute {
    const known = new Map<string, T>();
    return (name, field) => {
      if (known.has(name)) return known.get(name)!;
      if (pending.includes(field)) {
        const cycle = [...pending.slice(pending.indexOf(field)), field].join(' → ');
        throw launchError(field, `depends on itself (${cycle}).`);
      }
      if (pending.length > limits.expressionDepth) {
        const what = `${field}: constants refer to each other too deeply.`;
        throw overLimit('expressionDepth', limits, what, { field });
      }
      pending.push(field);
      try {
        known.set(name, compute(name, field));
      } finally {
        pending.pop();
      }
      return known.get(name)!;
    };
  }

  const constant = memoized((name, field) => {
    const source = own(launch.constants, name) ?? own(launch.defines, name)!;
    return compileExpression(source, field, scope)();
  });

  const shape = memoized((name, field) => {
    const { shape: extents, fill, expect, file } = own(launch.buffers, name)!;
    if (!extents && file) return files.shapeOf(name).shape;
    const listed = [fill, expect].find(Array.isArray);
    if (!extents && listed?.length) return [listed.length];
    if (!extents) throw launchError(field, 'is missing; give the sizes, such as ["n"].');
    return extents.map((extent, axis) =>
      wholeNumber(evaluate(extent, `${field}[${axis}]`, scope), 1, `${field}[${axis}]`, warn),
    );
  });

  /** What a buffer's shape is made from measures its file, as `n` does in `"n": "rows(a)"` with `["n", 3]`. */
  const isShaping = (buffer: string): boolean => {
    const asker = pending.at(-1)?.split('.')[1];
    return !!asker && neededFor(own(launch.buffers, buffer)!.shape, launch).has(asker);
  };

  const scope: Scope = {
    limits,
    constantNames: Object.keys({ ...launch.constants, ...launch.defines }),
    constant(name) {
      if (own(launch.constants, name) !== undefined) return constant(name, `constants.${name}`);
      if (own(launch.defines, name) !== undefined) return constant(name, `defines.${name}`);
      return undefined;
    },
    isBuffer: (name) => own(launch.buffers, name) !== undefined,
    shape: (name) => shape(name, `buffers.${name}.shape`),
    measured(name, measure) {
      if (!own(launch.buffers, name)!.file) return scope.shape(name);
      const supplied = files.shapeOf(name);
      if (supplied.isPicture && measure !== 'len') return supplied.shape.slice(0, 2);
      return isShaping(name) ? supplied.shape : scope.shape(name);
    },
  };
  return scope;
}

export function evaluate(source: Quantity, field: string, scope: Scope): number {
  return compileExpression(source, field, scope)();
}

/** Sizes truncate like any integer, but a lost fraction usually means a missing `cdiv`. */
export function wholeNumber(value: number, least: number, field: string, warn: Warn): number {
  const whole = Math.trunc(value);
  if (!Number.isFinite(value) || whole < least) {
    throw launchError(field, `must be a whole number of at least ${least}, but it is ${value}.`);
  }
  if (whole !== value) {
    warn(field, 'truncated', `${value} was cut to ${whole}. cdiv(a, b) divides and rounds up.`);
  }
  return whole;
}

export function evaluateDefines(launch: Launch, scope: Scope): Record<string, number> {
  const entries = Object.entries(launch.defines ?? {}).map(([name, source]): [string, number] => {
    const field = `defines.${name}`;
    const value = evaluate(source, field, scope);
    if (!Number.isFinite(value)) throw launchError(field, `must be finite, but it is ${value}.`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}
