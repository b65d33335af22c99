import type { Build } from '../../core/device.ts';
import { RunFailure } from '../../core/diagnostics.ts';
import { DEFAULT_LIMITS, overLimit } from '../../core/limits.ts';
import { Simulator, writtenPtx, type CompiledPtx } from '../../ptx/simulator.ts';
import { askServer, post, serveRuns } from '../worker-side.ts';

let latest: { source: string; compiled: CompiledPtx } | undefined;
let room = 0;

/** The server only compiles, and is not asked again until the source changes. */
async function compile(build: Build): Promise<CompiledPtx> {
  const { files, flags, defines } = build;
  const kernelNames = build.kernelNames.filter((name) => name.includes('<'));
  const source = JSON.stringify([files, flags, defines, kernelNames]);
  if (latest?.source !== source) {
    const {
      outcome = 'host-error',
      diagnostics,
      code,
    } = await askServer({ files, flags, emitPtx: { defines, kernelNames } });
    if (!code) throw new RunFailure(outcome === 'ok' ? 'host-error' : outcome, diagnostics);
    latest = { source, compiled: { ...code, diagnostics } };
  }
  return latest.compiled;
}

const simulator = new Simulator({
  compile: async (build) => writtenPtx(build) ?? compile(build),
  onProgress: (share) => post({ type: 'progress', share }),
  print(stream, text) {
    if (room > 0) post({ type: 'output', stream, text: text.slice(0, room) });
    room -= text.length;
    if (room < 0) throw overLimit('outputBytes', DEFAULT_LIMITS, 'The kernel printed too much.');
  },
});

serveRuns(async () => {
  room = DEFAULT_LIMITS.outputBytes;
  return simulator;
});
