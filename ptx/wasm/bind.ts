import { perform, resolveAccess } from '../machine/interpreter.ts';
import type { Tier } from '../machine/launch.ts';
import { AT, type Memory } from '../machine/memory.ts';
import type { Warp } from '../machine/warp.ts';
import type { Access, Op } from '../program/ir.ts';

type Exports = Record<'run' | 'runThrough', (a: number, b: number, c: number, d: number) => number>;

/** Makes a tier of generated code. `ops` are those that it calls back for, by their numbers. */
export function bindCode(
  module: WebAssembly.Module,
  ops: readonly Op[],
  memory: Memory,
  entry: number,
): Tier {
  let running: Warp | undefined;
  let goingThrough: readonly Warp[] = [];
  const current = (): Warp => running ?? goingThrough[memory.words[AT.warp / 4]!]!;
  const host = {
    memory: memory.wasm,
    perform: (number: number): void => perform(ops[number]!, current()),
    resolve(number: number, quadOffset: number): void {
      const warp = current();
      for (let slot = 0, at = AT.addresses / 4; slot < 4; slot++, at++) {
        const { words } = memory;
        const lane = quadOffset / 4 + slot;
        const isActive = (warp.active >>> lane) & 1;
        words[at] = isActive
          ? resolveAccess(ops[number] as Access, warp, lane, words[at]!, words[at + 4]!)
          : 0;
      }
    },
  };
  const { exports } = new WebAssembly.Instance(module, { host });
  const { run, runThrough } = exports as Exports;
  return {
    run(warp, pc, limit) {
      running = warp;
      return run(warp.registers, warp.active, pc, limit);
    },
    runThrough(warps) {
      running = undefined;
      goingThrough = warps;
      const { registers } = warps[0]!;
      const apart = warps.length > 1 ? warps[1]!.registers - registers : 0;
      return runThrough(registers, apart, warps.length - 1, entry);
    },
  };
}
