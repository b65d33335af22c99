import { elementCount } from '../../core/scalar.ts';
import type { LaunchFacts, Program } from '../program/ir.ts';
import { interpreter } from './interpreter.ts';
import type { Tier } from './launch.ts';

/** Generating an op's code takes as long as interpreting it for some 400 warps, so at worst a third is added. */
const INTERPRETED_WARPS = 128;

export type LaunchSize = Pick<LaunchFacts, 'groups' | 'threads'>;

export function isSmall({ groups, threads }: LaunchSize): boolean {
  return elementCount(groups) * Math.ceil(elementCount(threads) / 32) <= INTERPRETED_WARPS;
}

/** Becomes the tier that `generate` gives, between two blocks, once the interpreter has had its share. */
export function interpretAtFirst(program: Program, generate: () => Tier): Tier {
  const slow = interpreter(program);
  const costOf = (pc: number): number => program.blocks[pc]!.ops.length + 1;
  let left = INTERPRETED_WARPS * program.blocks.reduce((sum, { pc }) => sum + costOf(pc), 0);
  const tier: Tier = {
    run(warp, pc, limit) {
      left -= costOf(pc);
      return (left >= 0 ? slow : Object.assign(tier, generate())).run(warp, pc, limit);
    },
  };
  return tier;
}
