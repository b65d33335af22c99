import { readFileSync } from 'node:fs';
import { RunFailure } from '../../diagnostics.ts';
import { planBuffers } from '../../launch/buffers.ts';
import { LaunchData } from '../../launch/data.ts';
import { parseLaunch } from '../../launch/schema.ts';
import { launchScope } from '../../launch/scope.ts';
import { DEFAULT_LIMITS } from '../../limits.ts';
import { viewAs } from '../../scalar.ts';

export const FIXTURES = JSON.parse(readFileSync(new URL('fixtures.json', import.meta.url), 'utf8'));

export const fromBase64 = (text) => new Uint8Array(Buffer.from(text, 'base64'));

export function fileOf(name, content) {
  return typeof content === 'string'
    ? { name, text: content }
    : { name, base64: Buffer.from(content).toString('base64') };
}

/** Reads a file into a buffer called a. Only a `RunFailure` becomes `error`. */
export function read(name, content, spec = {}, limits = DEFAULT_LIMITS) {
  const buffers = { a: { type: 'f64', file: name, ...spec } };
  try {
    const launch = parseLaunch({ buffers, steps: [{ kernel: 'k' }] });
    const data = new LaunchData(launch, [fileOf(name, content)], limits);
    const scope = launchScope(launch, limits, () => {}, data);
    const buffer = planBuffers(launch, scope, data).get('a');
    const bytes = buffer.initial();
    const notes = data.diagnostics.map(({ message }) => message).join(' ');
    return { shape: buffer.shape, bytes, values: Array.from(viewAs(buffer.type, bytes)), notes };
  } catch (error) {
    if (!(error instanceof RunFailure)) throw error;
    return { error: error.message, outcome: error.outcome };
  }
}
