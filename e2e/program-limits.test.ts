import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, afterEach, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../core/limits.ts';
import { Scratch } from './testing/files.ts';
import { firstError, source, useHost, withEnoughTime } from './testing/host.ts';

const MiB = 1024 ** 2;
const run = useHost(() => ({
  limits: {
    ...DEFAULT_LIMITS,
    hostMemory: 400 * MiB,
    deviceMemory: 64 * MiB,
    scratchBytes: 8 * MiB,
    dataBytes: MiB,
    outputBytes: 10_000,
    sourceFiles: 3,
  },
}));
const scratch = new Scratch();
afterAll(() => scratch.remove());

const HEADERS = ['arpa/inet', 'signal', 'stdio', 'stdlib', 'string', 'sys/stat', 'unistd']
  .map((name) => `#include <${name}.h>\n`)
  .join('');
const program = (body, rest = {}) =>
  source('a.c', `${HEADERS}int main() {\n${body}\n}`, undefined, rest);

afterEach(async () => {
  expect(await run(program('printf("%d", access("left", F_OK));'))).toMatchObject({
    outcome: 'ok',
    stdout: '-1',
  });
});

test('forks are refused past a count, and the children end with the program', async () => {
  const result = await run(
    program(
      'int n = 0; for (int id; n < 5000 && (id = fork()) >= 0; n++) if (!id) { setsid(); pause(); }\nprintf("%d", n);',
    ),
  );
  expect(result.outcome).toBe('ok');
  expect(Number(result.stdout)).toBeGreaterThan(10);
  expect(Number(result.stdout)).toBeLessThan(5000);
});

test('a program that never ends keeps its output so far', async () => {
  const result = await withEnoughTime(
    (timeout) => run(program('puts("begun"); pause();', { timeout })),
    ({ stdout }) => stdout !== '',
  );
  expect(result).toMatchObject({ outcome: 'timeout', stdout: 'begun\n', exitCode: null });
});

test.each([
  ['one file', 'FILE *f = fopen("left", "w"); static char b[4096]; while (fwrite(b, 1, 4096, f));'],
  [
    'many files',
    'static char b[1 << 20], name[9]; for (int i = 0; i < 20; i++) { sprintf(name, "/tmp/%d", i); fwrite(b, 1, sizeof b, fopen(name, "w")); }',
  ],
])('a disk filled with %s is a limit', async (_, body) => {
  const result = await run(program(body));
  expect([result.outcome, firstError(result).code]).toEqual(['limit', 'max-scratch']);
});

test('memory without end is a limit', async () => {
  const result = await run(program('for (;;) memset(malloc(64 << 20), 1, 64 << 20);'));
  expect([result.outcome, firstError(result).code]).toEqual(['limit', 'max-host-memory']);
});

test('printing without end is a limit', async () => {
  const result = await run(program('for (;;) puts("again");'));
  expect([result.outcome, result.stdout.length]).toEqual(['limit', 10_000]);
});

test('up to each limit a program runs, and past it is told which', async () => {
  const hungry = `int main(int argc, char **argv) {
      static char page[4096];
      long n = atol(argv[2]);
      if (*argv[1] == 'o') while (n--) putchar('x');
      if (*argv[1] == 'm') for (; n > 0; n -= 1 << 20) memset(malloc(1 << 20), 1, 1 << 20);
      if (*argv[1] == 's') for (FILE *f = fopen("/tmp/a", "w"); n > 0; n -= 4096) fwrite(page, 1, 4096, f);
    }`;
  for (const [use, under, over, code] of [
    ['output', 10_000, 10_001, 'max-output'],
    ['memory', 300 * MiB, 400 * MiB, 'max-host-memory'],
    ['scratch', 7 * MiB, 8 * MiB, 'max-scratch'],
  ]) {
    const using = (n) => run(source('a.c', HEADERS + hungry, undefined, { argv: [use, `${n}`] }));
    expect((await using(under)).outcome, use).toBe('ok');
    expect(firstError(await using(over))?.code).toBe(code);
  }
});

test("it has neither the network nor the host's files", async () => {
  let connections = 0;
  const server = createServer(() => connections++).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const secret = scratch.write('secret', 'hidden');
  const result = await run(
    program(`struct sockaddr_in to = {AF_INET, htons(${server.address().port}), {htonl(INADDR_LOOPBACK)}};
      printf("%d %d", connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to), access("${secret}", F_OK));`),
  );
  server.close();
  expect([result.stdout, connections]).toEqual(['-1 -1', 0]);
});

test('only plain files within the limits come back, and the rest are named', async () => {
  const result = await run(
    program(`mkdir("d", 0777); mkfifo("pipe", 0666); symlink("/proc/self/environ", "link");
      const char *names[] = {"d/1", "d/2", "d/3", "d/4", "a\\nb"};
      for (int i = 0; i < 5; i++) fputs("x", fopen(names[i], "w"));
      ftruncate(fileno(fopen("large", "w")), 2 << 20);`),
  );
  expect(result.files.map(({ name }) => name)).toEqual(['d/1', 'd/2', 'd/3']);
  expect(result.diagnostics).toMatchObject([
    { code: 'files-left', message: expect.stringContaining('a\nb, large and d/4') },
  ]);
});

test('a program that ends its runner is a fault', async () => {
  expect((await run(program('kill(getppid(), SIGKILL); pause();'))).outcome).toBe('fault');
});
