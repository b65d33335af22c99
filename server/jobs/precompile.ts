import type { Precompiled } from '../../core/links/link.ts';
import type { Playground } from '../../core/playground.ts';
import { compilesToPtx } from '../../core/source/language.ts';
import { joinBuilds, type CudaOutput, type CudaRequest } from '../compilers/cuda-request.ts';
import type { Host } from './host.ts';
import type { Requester } from './queue.ts';

/**
 * Both builds of a playground's PTX, or undefined if it does not compile here. A runner works out the
 * launch's defines, but the code is taken from the server's compiler and not from that runner.
 */
export async function precompile(
  host: Host,
  playground: Playground,
  requester: Requester,
  signal: AbortSignal,
): Promise<Precompiled | undefined> {
  if (!compilesToPtx(playground.files[0]!.name)) return undefined;
  const builds = new Map<CudaRequest['output'], [CudaRequest, CudaOutput]>();
  await host.run(
    { ...playground, device: 'sim', compileOnly: true },
    {
      requester,
      signal,
      sink: () => undefined,
      onBuild: (request, output) => builds.set(request.output, [request, output]),
    },
  );
  const [debug, optimised] = [builds.get('debug'), builds.get('ptx')];
  if (debug?.[1].outcome !== 'ok' || optimised?.[1].outcome !== 'ok') return undefined;
  const { diagnostics, ...code } = joinBuilds([debug[1], optimised[1]]);
  const { defines, kernelNames } = optimised[0];
  return { defines, kernelNames, code, diagnostics };
}
