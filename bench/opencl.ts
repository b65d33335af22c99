import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { RunRequest } from '../core/playground.ts';
import type { Workbench } from '../e2e/testing/browser.ts';
import type { Client } from '../e2e/testing/socket.ts';
import { SYSTEM_PYTHON } from '../scripts/dev-parts.ts';
import { ROOT } from '../server/paths.ts';
import type { OpenClDriver } from '../server/toolchain/opencl.ts';
import { pressRun, requireOk, timed, type Contender } from './harness.ts';

const N = 50_000;
let sources = 0;

/** A constant in the code makes each source new to every cache. */
function freshKernel(): { text: string; offset: number } {
  const offset = ++sources;
  const text = `kernel void add(global const float *a, global const float *b, global float *c, int n) {
  int i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i] + ${offset};
}`;
  return { text, offset };
}

function launchFor(offset: number): unknown {
  return {
    constants: { n: N },
    buffers: {
      a: { type: 'f32', shape: ['n'], fill: 'i * 0.5' },
      b: { type: 'f32', shape: ['n'], fill: 2 },
      c: { type: 'f32', shape: ['n'], expect: `a[i] + b[i] + ${offset}` },
    },
    steps: [{ kernel: 'add', groups: ['cdiv(n, 256)'], threads: [256] }],
  };
}

function requestFor(device: string): RunRequest {
  const { text, offset } = freshKernel();
  return { files: [{ name: 'add.cl', text }], launch: launchFor(offset), device };
}

export function coldPyOpenCl({ icd }: OpenClDriver): Contender {
  return async () => {
    const { text, offset } = freshKernel();
    const cache = mkdtempSync(join(tmpdir(), 'lanewise-bench-'));
    const env = { ...process.env, OCL_ICD_VENDORS: icd, XDG_CACHE_HOME: cache };
    const args = [join(ROOT, 'bench/peer.py'), text, String(N), String(offset)];
    try {
      return await timed(() => promisify(execFile)(SYSTEM_PYTHON, args, { env }));
    } finally {
      rmSync(cache, { recursive: true });
    }
  };
}

export function overSocket(client: Client, device: string): Contender {
  return () => timed(async () => requireOk((await client.run(requestFor(device))).outcome));
}

export function overHttp(url: string, device: string): Contender {
  return () =>
    timed(async () => {
      const body = JSON.stringify(requestFor(device));
      const response = await fetch(`${url}/api/run`, { method: 'POST', body });
      requireOk(((await response.json()) as { outcome: string }).outcome);
    });
}

/** Run is pressed straight after the paste, before the page has compiled anything in the background. */
export function inPage(workbench: Workbench, device: string): Contender {
  return async () => {
    const { text, offset } = freshKernel();
    await workbench.field('Device').selectOption(device);
    await workbench.pasteLaunch(launchFor(offset));
    await workbench.page.waitForTimeout(1500);
    await workbench.pasteCode(text);
    return pressRun(workbench);
  };
}
