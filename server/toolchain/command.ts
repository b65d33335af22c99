import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';

const LINES_KEPT = 25;

/** Runs one of set-up's own tools. A failure carries the end of what it printed. */
export async function runTool(
  [program = '', ...args]: string[],
  { onLine, cwd }: { onLine?: (line: string) => void; cwd?: string } = {},
): Promise<void> {
  const child = spawn(program, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const recent: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => {
      if (line.trim() === '') return;
      if (recent.push(line) > LINES_KEPT) recent.shift();
      onLine?.(line);
    });
  }
  const [status] = (await once(child, 'close')) as [number | null];
  if (status !== 0) throw new Error(`${basename(program)} failed:\n${recent.join('\n')}`);
}
