import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { splitFiles } from '../core/data/files.ts';
import type { Example } from '../core/gallery.ts';
import { DEFAULT_LIMITS } from '../core/limits.ts';
import { compilesToPtx } from '../core/source/language.ts';
import { Host } from '../server/jobs/host.ts';
import { precompile } from '../server/jobs/precompile.ts';
import { WEB_DIR } from '../server/paths.ts';

/** Copies the page to `folder` with the examples' PTX beside it. Gives the examples that did not compile. */
export async function buildSite(folder: string, examples: readonly Example[]): Promise<string[]> {
  rmSync(folder, { recursive: true, force: true });
  cpSync(WEB_DIR, folder, { recursive: true });
  const page = join(folder, 'index.html');
  writeFileSync(
    page,
    readFileSync(page, 'utf8').replace('<title>', '<meta name="lanewise-site" />\n    <title>'),
  );

  const compiled = join(folder, 'compiled');
  mkdirSync(compiled);
  const index: Record<string, string> = {};
  const wanted = examples.filter(({ file }) => compilesToPtx(file));
  const host = await Host.open({ limits: DEFAULT_LIMITS, spares: 1 });
  try {
    for (const { file, playground } of wanted) {
      const requester = { address: 'local', session: file };
      const code = await precompile(host, playground, requester, new AbortController().signal);
      if (!code) continue;
      index[file] = `${file}.json`;
      const entry = { files: splitFiles(playground).sources, flags: playground.flags, ...code };
      writeFileSync(join(compiled, index[file]), JSON.stringify(entry));
    }
  } finally {
    await host.close();
  }
  writeFileSync(join(compiled, 'index.json'), JSON.stringify(index));
  return wanted.map(({ file }) => file).filter((file) => !(file in index));
}
