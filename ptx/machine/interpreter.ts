import { spare } from '../numeric/formats.ts';
import type { Access, Compute, Op, Program } from '../program/ir.ts';
import type { Tier } from './launch.ts';
import { AT } from './memory.ts';
import type { Warp } from './warp.ts';

/** The reference tier: one op at a time, one lane at a time. */
export function interpreter({ blocks }: Program): Tier {
  return {
    run(warp, pc) {
      const { ops, cost } = blocks[pc]!;
      warp.memory.words[AT.fuel / 4]! -= cost;
      for (const op of ops) perform(op, warp);
      return ~pc;
    },
  };
}

export function perform(op: Op, warp: Warp): void {
  if (op.kind === 'compute') compute(op, warp);
  else if (op.kind === 'effect') op.run(warp, op);
  else access(op, warp);
}

function compute({ primitive: { lane: apply }, inputs, outputs }: Compute, warp: Warp): void {
  const { words } = warp.memory;
  const { active } = warp;
  // An input that the primitive lacks reads register 0, and is ignored.
  const a = warp.indexOf(inputs[0] ?? 0);
  const b = warp.indexOf(inputs[1] ?? 0);
  const c = warp.indexOf(inputs[2] ?? 0);
  const d = warp.indexOf(inputs[3] ?? 0);
  const e = warp.indexOf(inputs[4] ?? 0);
  const f = warp.indexOf(inputs[5] ?? 0);
  const low = warp.indexOf(outputs[0]!);
  const high = outputs.length > 1 ? warp.indexOf(outputs[1]!) : -1;
  for (let lane = 0; lane < 32; lane++) {
    if (((active >>> lane) & 1) === 0) continue;
    words[low + lane] = apply(
      words[a + lane]!,
      words[b + lane]!,
      words[c + lane]!,
      words[d + lane]!,
      words[e + lane]!,
      words[f + lane]!,
    );
    if (high >= 0) words[high + lane] = spare.high;
  }
}

export function resolveAccess(
  op: Access,
  warp: Warp,
  lane: number,
  low: number,
  high: number,
): number {
  return warp.resolveAt(
    op,
    op.space,
    low,
    high,
    lane,
    op.bytes,
    op.kind === 'load' ? 'reads' : 'writes',
  );
}

function access(op: Access, warp: Warp): void {
  const { memory } = warp;
  const [low, high, ...stored] = op.inputs;
  const size = Math.min(op.bytes, 4);
  for (const lane of warp.activeLanes()) {
    const at = resolveAccess(op, warp, lane, warp.get(low!, lane), warp.get(high!, lane));
    for (let index = 0; 4 * index < op.bytes; index++) {
      if (op.kind === 'load') warp.set(op.outputs[index]!, lane, memory.read(at + 4 * index, size));
      else memory.write(at + 4 * index, size, warp.get(stored[index]!, lane));
    }
  }
}
