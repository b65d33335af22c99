import { AT, highWordOf, REGION } from '../machine/memory.ts';
import { i32, TYPE, type Code, type FunctionWriter } from './encode.ts';

/** Where a high word's region is in the table. The entry after the last is empty, so any address fails there. */
export function regionEntry(writer: FunctionWriter, high: Code, firstAllowed: number): Code {
  const index = writer.keep(i32.sub(high, i32.constant(highWordOf(firstAllowed))), TYPE.i32);
  const last = i32.constant(REGION.count - firstAllowed);
  const region = i32.add(i32.select(index, last, i32.ltU(index, last)), i32.constant(firstAllowed));
  return writer.keep(i32.shl(region, i32.constant(4)), TYPE.i32);
}

export const regionStart = (entry: Code): Code => i32.load(entry, AT.regions);

/** An aligned access of this size fits at any offset below it. */
export const regionLimit = (entry: Code, bytes: number): Code =>
  i32.and(i32.load(entry, AT.regions + 4), i32.constant(-bytes));
