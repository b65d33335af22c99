import { components } from './call-graph.ts';
import type { Block } from './ir.ts';

/**
 * The blocks that `entry` reaches, each after all that lead to it, and each loop in one piece.
 * Compilers put a rare path last, where lanes that took it would never rejoin the others.
 */
export function orderBlocks(entry: Block, loop?: ReadonlySet<Block>): Block[] {
  // Within a loop, the edges back to its header are left out, which uncovers the loops inside it.
  const next = (block: Block): Block[] =>
    loop ? block.successors.filter((each) => each !== entry && loop.has(each)) : block.successors;
  return components([entry], next)
    .reverse()
    .flatMap((members) =>
      members.length === 1 ? members : orderBlocks(members[0]!, new Set(members)),
    );
}
