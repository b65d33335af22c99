import { failure } from '../core/diagnostics.ts';
import { formatBytes } from '../core/wording.ts';
import { MOST_LOCAL_BYTES } from './machine/card.ts';
import { interpreter } from './machine/interpreter.ts';
import type { Tier } from './machine/launch.ts';
import { MOST_UNIFORMS, type Memory } from './machine/memory.ts';
import { interpretAtFirst, isSmall, type LaunchSize } from './machine/tier-up.ts';
import type { Module } from './parse/syntax.ts';
import { CallGraph } from './program/call-graph.ts';
import { decodeKernel } from './program/decode.ts';
import type { Program } from './program/ir.ts';
import { ModuleLayout, type RegionOfVariable } from './program/module-layout.ts';
import { generateCode } from './wasm/compile.ts';
import { findFusedMultiplyAdd } from './wasm/fusion.ts';

/** `wasm-portable` is what an engine without a fused multiply-add runs. `wasm-marking` also marks what it touches. */
export type TierName = 'interpreter' | 'wasm' | 'wasm-portable' | 'wasm-marking';

const MOST_REGISTERS = 1 << 17;

/** A module's kernels, each decoded and compiled when it is first needed. */
export class Executable {
  readonly layout: ModuleLayout;
  private readonly calls: CallGraph;
  private readonly programs = new Map<string, Program>();
  private readonly compiled = new Map<Program, (memory: Memory) => Tier>();

  constructor(
    module: Module,
    private readonly tier: TierName,
    regionOf?: RegionOfVariable,
    /** An analysis's rewrite of each kernel. */
    private readonly prepare?: (program: Program) => void,
  ) {
    if (module.addressBits !== 64)
      throw failure('unsupported', 'ptx', 'The simulator needs PTX with .address_size 64.');
    this.layout = new ModuleLayout(module, regionOf);
    this.calls = new CallGraph(this.layout);
  }

  program(symbol: string): Program {
    const program = this.programs.get(symbol) ?? decodeKernel(this.layout, this.calls, symbol);
    if (program.localBytes > MOST_LOCAL_BYTES) {
      const message = `Each thread needs ${formatBytes(program.localBytes)} of local memory, and a card allows ${formatBytes(MOST_LOCAL_BYTES)}.`;
      throw failure('launch-error', 'local-memory', message);
    }
    if (program.uniforms.length > MOST_UNIFORMS || program.registers > MOST_REGISTERS) {
      throw failure(
        'limit',
        'code-size',
        'The kernel has too many constants or registers for the simulator.',
      );
    }
    if (!this.programs.has(symbol)) this.prepare?.(program);
    this.programs.set(symbol, program);
    return program;
  }

  /** `first` is the kernel's first launch. Where that is small, its code is generated only if it runs for long. */
  async tierFor(program: Program, memory: Memory, first?: LaunchSize): Promise<Tier> {
    if (this.tier === 'interpreter') return interpreter(program);
    const generate = (): Tier => this.codeOf(program)(memory);
    const mayWait = first && isSmall(first) && !this.compiled.has(program);
    return mayWait ? interpretAtFirst(program, generate) : generate();
  }

  private codeOf(program: Program): (memory: Memory) => Tier {
    if (!this.compiled.has(program)) {
      const fused = this.tier === 'wasm-portable' ? undefined : findFusedMultiplyAdd();
      this.compiled.set(program, generateCode(program, fused, this.tier === 'wasm-marking'));
    }
    return this.compiled.get(program)!;
  }
}
