import { createInterface } from 'node:readline/promises';
import { stripVTControlCharacters } from 'node:util';

const { stderr, stdin } = process;

export function note(message: string): void {
  stderr.write(`${message}\n`);
}

/** Names a task and its time. A terminal also shows the task's latest line of output. */
export async function withProgress<T>(
  title: string,
  task: (onLine: (line: string) => void) => Promise<T>,
): Promise<T> {
  const startedAt = performance.now();
  const seconds = (): string => `${((performance.now() - startedAt) / 1000).toFixed(0)} s`;
  let latest = '';
  const show = (): void => {
    const status = `  ${seconds()} so far  ${latest}`
      .trimEnd()
      .slice(0, (stderr.columns || 80) - 1);
    stderr.write(stderr.isTTY ? `\r\x1b[K${status}` : `${status}\n`);
  };
  note(`${title}…`);
  const timer = setInterval(show, stderr.isTTY ? 200 : 15_000);
  let verdict = 'failed after';
  try {
    const result = await task((line) => (latest = stripVTControlCharacters(line).trim()));
    verdict = 'done in';
    return result;
  } finally {
    clearInterval(timer);
    note(`${stderr.isTTY ? '\r\x1b[K' : ''}  ${verdict} ${seconds()}`);
  }
}

/** With nobody to ask, the answer is no. */
export async function confirm(question: string): Promise<boolean> {
  if (!stdin.isTTY) return false;
  const terminal = createInterface({ input: stdin, output: stderr });
  try {
    return /^y/i.test(await terminal.question(`${question} [y/N] `));
  } finally {
    terminal.close();
  }
}
