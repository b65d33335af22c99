import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { LANEWISE } from './server.ts';

export interface Finished {
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs the real command, from a folder that is not the project's. */
export function lanewise(args: string[], env: NodeJS.ProcessEnv = {}): Promise<Finished> {
  const options = { cwd: tmpdir(), env: { ...process.env, ...env }, maxBuffer: 1 << 28 };
  return new Promise((resolve) => {
    execFile(process.execPath, [LANEWISE, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error ? Number(error.code) : 0, stdout, stderr }),
    );
  });
}
