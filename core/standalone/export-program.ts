import type { Job } from '../job.ts';
import type { Playground } from '../playground.ts';
import type { Kernel } from '../signature.ts';
import { extensionOf, LANGUAGES } from '../source/language.ts';
import { listNames } from '../wording.ts';
import { CudaWriter } from './cuda.ts';
import { HtmlWriter } from './html.ts';
import { makeOutline } from './make-outline.ts';
import { OpenClWriter } from './opencl.ts';
import type { Outline } from './outline.ts';
import { PythonWriter } from './python.ts';
import { cannotExport, TARGETS, targetsFor, type Target } from './targets.ts';
import type { ExportedFile, Writer } from './writer.ts';

export interface Export {
  /** For a folder or an archive of the files. */
  name: string;
  /** The program first, then the sources and data that it reads. */
  files: ExportedFile[];
}

const WRITERS: Record<Target, new (outline: Outline) => Writer> = {
  cuda: CudaWriter,
  opencl: OpenClWriter,
  pyopencl: PythonWriter,
  html: HtmlWriter,
};

/** What can be told without compiling. */
export function checkTarget({ language, files }: Job, target: Target): void {
  const { name } = files[0]!;
  if (extensionOf(name) === '.ptx') {
    throw cannotExport(
      `${name} is PTX, which a CUDA program cannot call by name. Export its source instead.`,
    );
  }
  if (TARGETS[target].language === language) return;
  const fitting = listNames(targetsFor(language), 'or');
  throw cannotExport(
    `${name} is ${LANGUAGES[language].label}, and an export does not translate it. Export it as ${fitting}.`,
  );
}

/** A playground as a program that runs without Lanewise. Throws a `RunFailure` that says why there is none. */
export function exportProgram(
  job: Job,
  kernels: readonly Kernel[],
  target: Target,
  about: Pick<Playground, 'title' | 'notes'> = {},
): Export {
  checkTarget(job, target);
  const outline = makeOutline(job, kernels, about);
  return { name: `${outline.stem}-${target}`, files: new WRITERS[target](outline).files() };
}
