/** Serves the page from Vite with hot reload, and restarts the server when its source changes. */
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import { createServer as createTcpServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'vite';
import { messageOf } from '../core/wording.ts';
import { ROOT } from '../server/paths.ts';
import { buildServer } from './build.ts';

async function freePort(): Promise<number> {
  const probe = createTcpServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

const port = await freePort();
let server: ChildProcess | undefined;

async function restart(): Promise<void> {
  await buildServer();
  if (server?.kill()) await once(server, 'exit');
  const command = [join(ROOT, 'bin/lanewise.js'), 'serve', '--port', String(port)];
  server = spawn(process.execPath, [...command, ...process.argv.slice(2)], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

let restarts = restart();
let pause: NodeJS.Timeout | undefined;
for (const folder of ['core', 'ptx', 'server']) {
  watch(join(ROOT, folder), { recursive: true }, () => {
    clearTimeout(pause);
    pause = setTimeout(() => {
      restarts = restarts.then(restart).catch((error: unknown) => console.error(messageOf(error)));
    }, 100);
  });
}
process.once('exit', () => server?.kill());
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => process.exit());

// The Host header passes through unchanged, so it still agrees with the page's Origin.
const target = { target: `http://127.0.0.1:${port}`, ws: true, changeOrigin: false };
const page = await createServer({
  configFile: join(ROOT, 'vite.config.ts'),
  server: { proxy: { '/api': target, '/ws': target } },
});
await page.listen();
page.printUrls();
