import { zipSync } from 'fflate';
import { RunFailure } from '../../core/diagnostics.ts';
import { prepareJob } from '../../core/job.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { exportProgram } from '../../core/standalone/export-program.ts';
import { readWgslKernels } from '../../core/standalone/wgsl-kernels.ts';
import { messageOf } from '../../core/wording.ts';
import type { Order, Prepared } from './prepare.ts';

/** Reading a large data file takes seconds, so exports are made off the page's thread. */

function prepare({ playground, kernels, target }: Order): Prepared {
  const job = prepareJob(playground, DEFAULT_LIMITS);
  const { name, files } = exportProgram(job, kernels ?? readWgslKernels(job), target, playground);
  const [program, ...others] = files;
  const about = { program: String(program!.content), names: files.map((file) => file.name) };
  if (others.length === 0) return { ...about, name: program!.name, content: program!.content };
  const encoder = new TextEncoder();
  const entries = files.map(({ name: path, content }) => {
    return [
      `${name}/${path}`,
      typeof content === 'string' ? encoder.encode(content) : content,
    ] as const;
  });
  return {
    ...about,
    name: `${name}.zip`,
    content: zipSync(Object.fromEntries(entries), { level: 1 }),
  };
}

addEventListener('message', ({ data }: MessageEvent<Order>) => {
  try {
    postMessage(prepare(data));
  } catch (error) {
    postMessage(
      error instanceof RunFailure ? error.message : `The export failed: ${messageOf(error)}`,
    );
  }
});
