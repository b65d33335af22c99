import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readGallery, type Example } from '../core/gallery.ts';
import { ROOT } from '../server/paths.ts';

export const EXAMPLES_DIR = join(ROOT, 'kernels/examples');
export const THUMBNAILS_DIR = join(ROOT, 'kernels/thumbnails');

export function readExamples(): Example[] {
  return readGallery(
    readdirSync(EXAMPLES_DIR).map((name) => {
      const bytes = readFileSync(join(EXAMPLES_DIR, name));
      return isUtf8(bytes)
        ? { name, text: bytes.toString() }
        : { name, base64: bytes.toString('base64') };
    }),
  );
}

/** A filter that leaves one version of each example. */
export function isFirstVersion({ name }: Example, index: number, all: Example[]): boolean {
  return all[index - 1]?.name !== name;
}

/** The simulator has no images. */
export function runsOnSimulator({ language, topics }: Example): boolean {
  return language !== 'wgsl' && !topics.includes('textures');
}

/** Where the first version of an example runs on any host. */
export function usualDevice(example: Example): 'sim' | 'opencl' {
  return runsOnSimulator(example) ? 'sim' : 'opencl';
}
