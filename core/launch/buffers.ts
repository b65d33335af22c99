import type { DeviceInfo } from '../device.ts';
import { failure, launchError } from '../diagnostics.ts';
import type { Scope } from '../expression/compile.ts';
import { overLimit, type Limits } from '../limits.ts';
import { elementCount, isFloat, sizeOf, viewAs, type ScalarType } from '../scalar.ts';
import { formatBytes } from '../wording.ts';
import type { BufferSpec, Launch } from './schema.ts';
import { evaluate } from './scope.ts';
import { compileElements, type BufferLayout, type ElementSource } from './values.ts';

export interface Expectation {
  element: ElementSource;
  rtol: number;
  atol: number;
}

const DEFAULT_TOLERANCES: Partial<Record<ScalarType, { rtol: number; atol: number }>> = {
  f16: { rtol: 1e-2, atol: 1e-3 },
  f32: { rtol: 1e-5, atol: 1e-5 },
  f64: { rtol: 1e-10, atol: 1e-12 },
};

/** A buffer of the launch. Its expressions are checked at once and evaluated on demand. */
export class PlannedBuffer implements BufferLayout {
  readonly type: ScalarType;
  readonly shape: readonly number[];
  readonly byteLength: number;
  readonly expectation: Expectation | undefined;
  private readonly fill: ElementSource | undefined;
  private filled: Uint8Array | undefined;

  constructor(
    readonly name: string,
    spec: BufferSpec,
    private readonly scope: Scope,
    others: ReadonlyMap<string, PlannedBuffer>,
  ) {
    const field = `buffers.${name}`;
    this.type = spec.type;
    this.shape = scope.shape(name);
    this.byteLength = elementCount(this.shape) * sizeOf(spec.type);
    if (spec.fill !== undefined) {
      this.fill = compileElements(this, spec.fill, `${field}.fill`, scope);
    }
    if (spec.expect === undefined) return;

    const tolerance = (kind: 'rtol' | 'atol'): number => {
      const fallback = isFloat(spec.type) ? DEFAULT_TOLERANCES[spec.type]![kind] : 0;
      const value = evaluate(spec[kind] ?? fallback, `${field}.${kind}`, scope);
      if (!(value >= 0)) throw launchError(`${field}.${kind}`, `cannot be ${value}.`);
      return value;
    };
    this.expectation = {
      element: compileElements(this, spec.expect, `${field}.expect`, {
        ...scope,
        values: (other) => viewAs(others.get(other)!.type, others.get(other)!.initial()),
      }),
      rtol: tolerance('rtol'),
      atol: tolerance('atol'),
    };
  }

  /** The bytes that the buffer starts with. */
  initial(): Uint8Array {
    if (this.filled) return this.filled;
    const bytes = this.blank();
    const { fill } = this;
    if (fill) {
      const elements = viewAs(this.type, bytes);
      for (let index = 0; index < elements.length; index++) elements[index] = fill(index);
    }
    return (this.filled = bytes);
  }

  /** Frees the initial bytes. They are worked out again if something asks. */
  forgetInitial(): void {
    this.filled = undefined;
  }

  blank(): Uint8Array {
    try {
      return new Uint8Array(this.byteLength);
    } catch {
      const what = `There is no memory left for a copy of ${this.name} (${formatBytes(this.byteLength)}).`;
      throw overLimit('hostMemory', this.scope.limits, what);
    }
  }
}

export type Buffers = ReadonlyMap<string, PlannedBuffer>;

export function planBuffers(launch: Launch, scope: Scope): Buffers {
  const buffers = new Map<string, PlannedBuffer>();
  for (const [name, spec] of Object.entries(launch.buffers ?? {})) {
    buffers.set(name, new PlannedBuffer(name, spec, scope, buffers));
  }
  return buffers;
}

export function checkMemory(buffers: Buffers, limits: Limits, device: DeviceInfo): void {
  const bySize = [...buffers.values()].sort((a, b) => b.byteLength - a.byteLength);
  const [largest] = bySize;
  if (!largest) return;
  const field = `buffers.${largest.name}.shape`;
  const total = bySize.reduce((sum, buffer) => sum + buffer.byteLength, 0);
  const size = formatBytes(largest.byteLength);
  if (total > limits.deviceMemory) {
    const what = `The buffers need ${formatBytes(total)} of device memory; ${largest.name} takes ${size}.`;
    throw overLimit('deviceMemory', limits, what, { field });
  }
  if (largest.byteLength > device.limits.bufferBytes) {
    const most = formatBytes(device.limits.bufferBytes);
    const message = `${largest.name} is ${size}, but one buffer on ${device.name} holds at most ${most}.`;
    throw failure('limit', 'buffer-size', message, { field });
  }
}
