import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { parseCompilerLog, withAnError } from '../../core/compiler-log.ts';
import { failure, RunFailure, type Diagnostic } from '../../core/diagnostics.ts';
import { macroFlags } from '../../core/flags.ts';
import type { Job } from '../../core/job.ts';
import type { SourceFile } from '../../core/source/files.ts';
import { codeOnly } from '../../core/source/scan.ts';
import { NVRTC_PROGRAM } from '../paths.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { suits, type Card, type CudaToolkit } from '../toolchain/cuda.ts';
import { fixFor, nvrtcFor } from '../toolchain/parts.ts';
import type { Toolchain } from '../toolchain/toolchain.ts';
import type { CudaOutput, CudaRequest } from './cuda-request.ts';
import { disassemble } from './disassemble.ts';
import { compileOnce, type Attempt, type Translation } from './one-shot.ts';
import { INSTANCES_FILE, nvcc, nvrtc } from './nvidia.ts';

const CACHE_BYTES = 128 * 1024 ** 2;
const ARCHITECTURE_WITHOUT_CARD = 80;

/** NVRTC has no host compiler and no C++ library; nvcc has both. */
const NEEDS_NVCC = /JIT mode|(?:cannot|could not) open source file "(?:[\w/]+|thrust\/.*)"/;

/**
 * Compiles CUDA, each time in a fresh sandbox that runs nothing else. That is what makes its
 * output safe to keep for the next person who sends the same source.
 */
export class CudaCompiler {
  private readonly cache = new LRUCache<string, CudaOutput>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ code, diagnostics }) => code.length + JSON.stringify(diagnostics).length,
  });

  constructor(
    private readonly toolchain: Toolchain,
    private readonly sandbox: Sandbox,
  ) {}

  /** Why nothing can be compiled for this card, or undefined if it can. */
  problem(card?: Card): string | undefined {
    const { withNvrtc, withNvcc } = this.toolkitsFor(card);
    if (withNvrtc ?? withNvcc) return undefined;
    const which = card ? ' that suits its card and driver' : '';
    return `This host has no CUDA compiler${which}. ${fixFor(nvrtcFor(card ? [card] : []))}`;
  }

  async compile(
    job: Pick<Job, 'files' | 'flags' | 'limits'>,
    request: CudaRequest,
    card: Card | undefined,
    signal: AbortSignal,
  ): Promise<CudaOutput> {
    const translation: Translation = {
      files: job.files,
      flags: [...job.flags, ...macroFlags(request.defines)],
      instances: templateInstances(request.kernelNames, job.files),
      output: request.output,
      architecture: card?.architecture ?? ARCHITECTURE_WITHOUT_CARD,
    };
    // The toolchain is fixed for the life of this cache.
    const key = createHash('sha256')
      .update(JSON.stringify([translation, card]))
      .digest('hex');
    try {
      const output = this.cache.get(key) ?? (await this.translate(translation, job, card, signal));
      this.cache.set(key, output);
      return output;
    } catch (error) {
      if (!(error instanceof RunFailure)) throw error;
      const { outcome, diagnostics } = error;
      return { outcome, diagnostics, instances: {}, code: new Uint8Array() };
    }
  }

  /** Undefined where there is no nvdisasm. */
  async disassemble(cubin: Uint8Array, signal: AbortSignal): Promise<string | undefined> {
    const { nvdisasm } = this.toolchain;
    return nvdisasm && disassemble(nvdisasm, cubin, this.sandbox, signal);
  }

  private toolkitsFor(card?: Card): Record<'withNvrtc' | 'withNvcc', CudaToolkit | undefined> {
    const fit = this.toolchain.cudaToolkits.filter(({ version }) => !card || suits(version, card));
    return {
      withNvrtc: existsSync(NVRTC_PROGRAM) ? fit.find((toolkit) => toolkit.nvrtc) : undefined,
      withNvcc: fit.find((toolkit) => toolkit.nvcc),
    };
  }

  private async translate(
    translation: Translation,
    { limits }: Pick<Job, 'limits'>,
    card: Card | undefined,
    signal: AbortSignal,
  ): Promise<CudaOutput> {
    const { withNvrtc, withNvcc } = this.toolkitsFor(card);
    const context = { sandbox: this.sandbox, limits, signal };
    let attempt: Attempt | undefined;
    if (withNvrtc) attempt = await compileOnce(nvrtc(withNvrtc), translation, context);
    if (withNvcc && (!attempt || (!attempt.built && NEEDS_NVCC.test(attempt.log)))) {
      attempt = await compileOnce(nvcc(withNvcc, this.toolchain), translation, context);
    }
    if (!attempt) throw failure('unsupported', 'no-cuda-compiler', this.problem(card)!);

    const { built, log, folder, instances, code } = attempt;
    const instanceErrors = built ? [] : describeBadInstances(log, translation.instances);
    if (instanceErrors.length > 0) throw new RunFailure('launch-error', instanceErrors);
    const diagnostics = parseCompilerLog(log, translation.files, folder);
    const report =
      translation.output === 'cubin'
        ? log.match(/^(?:ptxas| +\d+ bytes).*/gm)?.join('\n')
        : undefined;
    if (built) return { outcome: 'ok', diagnostics, instances, code, log: report };
    const errors = withAnError(diagnostics, log.replaceAll(`${folder}/`, ''));
    return { outcome: 'compile-error', diagnostics: errors, instances, code };
  }
}

/** A name whose template is not in the source is left for the launch check, which suggests others. */
function templateInstances(names: readonly string[], files: readonly SourceFile[]): string[] {
  const bases = names.map((name) => /^(?:\w+::)*(\w+)\s*<[\w\s<>,:.*+\-/()]*>$/.exec(name)?.[1]);
  if (!bases.some(Boolean)) return [];
  const words = new Set(files.flatMap(({ text }) => codeOnly(text).match(/\w+/g) ?? []));
  return names.filter((_, index) => words.has(bases[index] ?? ''));
}

/** Where every error is in the instances' names, the launch is at fault and the source is not. */
function describeBadInstances(log: string, instances: readonly string[]): Diagnostic[] {
  const errors = [...log.matchAll(/^(.*?)\(\d+\): (?:catastrophic )?error: (.*)/gm)];
  const isInName = (path = ''): boolean => path === '__nv_name_map' || path === INSTANCES_FILE;
  if (errors.length === 0 || !errors.every(([, path]) => isInName(path))) return [];
  const message = `steps: the compiler cannot make ${instances.join(' or ')}: ${errors[0]![2]}.`;
  return failure('launch-error', 'template-instance', message, { field: 'steps' }).diagnostics;
}
