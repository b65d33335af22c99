import type { Argument } from '../core/device.ts';
import { launchError } from '../core/diagnostics.ts';
import { didYouMean, formatBytes } from '../core/wording.ts';
import { qualifiedName } from './demangle.ts';
import { variableBytes, type Variable } from './parse/syntax.ts';

/** What a card and the simulator do alike with a launch's symbols and arguments. */

/** The variable that `symbols.NAME` sets. Throws if there is none, or if it is too small. */
export function findSymbol(variables: readonly Variable[], name: string, bytes: number): Variable {
  const candidates = variables.filter(({ space }) => space !== 'shared');
  const names = candidates.map((variable) => qualifiedName(variable.name));
  const variable = candidates[names.indexOf(name)];
  const field = `symbols.${name}`;
  if (!variable) {
    const message = `the source has no __constant__ or __device__ variable ${name}.`;
    throw launchError(field, message + didYouMean(name, names));
  }
  if (bytes <= variableBytes(variable)) return variable;
  throw launchError(
    field,
    `${name} holds ${formatBytes(variableBytes(variable))}, but its buffer has ${formatBytes(bytes)}.`,
  );
}

export function argumentBytes(
  argument: Argument,
  addressOf: (buffer: string) => bigint,
): Uint8Array {
  const bytes = argument.kind === 'value' ? argument.bytes.slice() : new Uint8Array(8);
  const own = argument.kind === 'buffer' ? [{ offset: 0, buffer: argument.buffer }] : [];
  for (const { offset, buffer } of argument.kind === 'value' ? argument.pointers : own) {
    new DataView(bytes.buffer).setBigUint64(offset, addressOf(buffer), true);
  }
  return bytes;
}
