import { RunFailure } from '../../core/diagnostics.ts';
import type { Playground } from '../../core/playground.ts';
import { RunRecord } from '../../core/result.ts';
import type { Kernel } from '../../core/signature.ts';
import type { Target } from '../../core/standalone/targets.ts';
import type { AppState } from '../state/app.svelte.ts';

export interface Order {
  playground: Playground;
  /** Undefined for WGSL in a browser that cannot compile it. */
  kernels: Kernel[] | undefined;
  target: Target;
}

export interface Prepared {
  /** What is downloaded: the program, or an archive where there are several files. */
  name: string;
  content: string | Uint8Array;
  program: string;
  names: string[];
}

/** Rejects with an error that says why there is no export. */
export async function prepareExport(
  app: AppState,
  target: Target,
  signal: AbortSignal,
): Promise<Prepared> {
  const kernels = await compile(app, signal);
  signal.throwIfAborted();
  const order: Order = { playground: app.workspace.playground(), kernels, target };
  const worker = new Worker(new URL('./export-worker.ts', import.meta.url), { type: 'module' });
  return new Promise<Prepared>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(new Error('The export was stopped.')));
    worker.onerror = () =>
      reject(new Error('The exporter did not load. Check the connection, and try again.'));
    worker.onmessage = ({ data }: MessageEvent<Prepared | string>) =>
      typeof data === 'string' ? reject(new Error(data)) : resolve(data);
    worker.postMessage(order);
  }).finally(() => worker.terminate());
}

/** An export needs the signatures of the source as it is now, and a launch that has followed them. */
async function compile(
  { workspace, devices, runs }: AppState,
  signal: AbortSignal,
): Promise<Kernel[] | undefined> {
  await runs.inspect();
  const { files, language } = workspace;
  const record = new RunRecord();
  const request = {
    ...workspace.playgroundFor('compile'),
    device: devices.selected(language)?.id,
    compileOnly: true,
  };
  await devices.executor(language).run(request, { signal, sink: (event) => record.add(event) });
  const { outcome = 'host-error', diagnostics, kernels = [] } = record;
  if (outcome === 'unsupported' && language === 'wgsl') return undefined;
  if (outcome !== 'ok') {
    const { message } = new RunFailure(outcome, diagnostics);
    throw new Error(
      outcome === 'compile-error' ? `The source does not compile: ${message}` : message,
    );
  }
  workspace.adoptKernels(kernels, files);
  return kernels;
}
