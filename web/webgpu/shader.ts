import type { Build, Program } from '../../core/device.ts';
import { diagnostic, failure, RunFailure, type Diagnostic } from '../../core/diagnostics.ts';
import { positionAt, type SourceFile } from '../../core/source/files.ts';
import { messageOf } from '../../core/wording.ts';
import { Pipeline } from './pipeline.ts';
import { reflect, wgslModule, type Reflection } from '../../core/wgsl/reflect.ts';

export interface Shader extends Program {
  /** A string says why there is none. It matters only if that kernel is launched. */
  pipelines: Map<string, Pipeline | string>;
}

/** The browser's message, without the trail of calls that follows it. */
export function firstParagraph(error: unknown): string {
  return (error instanceof GPUError ? error.message : messageOf(error))
    .split(/\n\s*(?:- While|\n)/)[0]!
    .trim();
}

export async function buildShader(gpu: GPUDevice, build: Build): Promise<Shader> {
  const { files, code } = wgslModule(build.files);
  gpu.pushErrorScope('validation');
  const module = gpu.createShaderModule({ code });
  const [{ messages }] = await Promise.all([module.getCompilationInfo(), gpu.popErrorScope()]);
  const diagnostics = describeMessages(messages, files);
  if (diagnostics.some(({ severity }) => severity === 'error'))
    throw new RunFailure('compile-error', diagnostics);

  let reflection: Reflection;
  try {
    reflection = reflect(code, build.defines);
  } catch (error) {
    throw failure(
      'unsupported',
      'reflection',
      `The source compiles, but its bindings cannot be read: ${messageOf(error)}`,
    );
  }
  const { entryPoints, constants } = reflection;
  const pipelines = new Map<string, Pipeline | string>();
  for (const entryPoint of entryPoints) {
    const { name } = entryPoint.signature;
    const pipeline = new Pipeline(gpu, entryPoint, { module, entryPoint: name, constants });
    pipelines.set(name, await pipeline.compile().then(() => pipeline, firstParagraph));
  }
  return { kernels: entryPoints.map(({ signature }) => signature), diagnostics, pipelines };
}

function describeMessages(
  messages: readonly GPUCompilationMessage[],
  files: SourceFile[],
): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  for (const { type, message, lineNum, offset } of messages) {
    const place = lineNum > 0 ? placeOf(offset, files) : undefined;
    const previous = diagnostics.at(-1);
    if (type === 'info' && previous) {
      previous.related.push({ file: place?.file ?? null, line: place?.line ?? null, message });
    } else
      diagnostics.push(diagnostic(type === 'info' ? 'note' : type, 'compiler', message, place));
  }
  return diagnostics;
}

function placeOf(
  offset: number,
  files: SourceFile[],
): { file: string; line: number; column: number } | undefined {
  let rest = offset;
  for (const { name, text } of files) {
    if (rest <= text.length) return { file: name, ...positionAt(text, rest) };
    rest -= text.length + 1;
  }
  return undefined;
}
