import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { validate } from '@readme/openapi-parser';
import Ajv from 'ajv/dist/2020.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { SYSTEM_PYTHON, SYSTEM_RSCRIPT } from '../scripts/dev-parts.ts';
import { ROOT } from '../server/paths.ts';
import { casesIn, Scratch } from './testing/files.ts';
import { source } from './testing/host.ts';
import { IMAGE_CASES } from './testing/image-cases.ts';
import { startServer } from './testing/server.ts';

const scratch = new Scratch();
let server, description, ajv;
beforeAll(async () => {
  server = await startServer();
  description = await (await fetch(`${server.url}/api/openapi.json`)).json();
  // An answer may gain fields in a later release, but none may go undescribed in this one.
  const closed = JSON.parse(JSON.stringify(description), (_, value) =>
    value?.type === 'object' && value.properties
      ? { additionalProperties: false, ...value }
      : value,
  );
  ajv = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: true }).addSchema(
    closed,
    'api',
  );
});
afterAll(async () => {
  scratch.remove();
  await server.stop();
});

function problems(value, { $ref }) {
  return ajv.validate(`api${$ref}`, value) ? [] : ajv.errors;
}

/** Calls a route, and holds the answer against what the description says of its status. */
async function call(route, { path = route, body = undefined, headers = {} } = {}) {
  const method = body === undefined ? 'get' : 'post';
  const response = await fetch(server.url + path, { method, headers, body: JSON.stringify(body) });
  const answer = await response.json();
  const { responses, requestBody } = description.paths[route][method];
  expect(Object.keys(responses)).toContain(String(response.status));
  expect(problems(answer, responses[response.status].content['application/json'].schema)).toEqual(
    [],
  );
  if (body && response.ok) {
    expect(problems(body, requestBody.content['application/json'].schema)).toEqual([]);
  }
  return { status: response.status, ...answer };
}

describe('the OpenAPI description', () => {
  test('is valid', async () => {
    expect(description.openapi).toMatch(/^3\.1/);
    expect(await validate(structuredClone(description))).toMatchObject({ valid: true });
  });

  test('fits what the server answers', async () => {
    await call('/api/health');
    expect((await call('/api/devices')).devices).not.toEqual([]);
    const [, { cl, launch }] = IMAGE_CASES;
    const cuda = 'struct P { float2 v; }; __global__ void k(float *out, P p) { *out = p.v.x / 0; }';
    const wrong = {
      buffers: { out: { type: 'f32', expect: [1] } },
      steps: [{ kernel: 'k', groups: [1], threads: [1], args: { p: { v: [1, 2] } } }],
    };
    for (const [body, outcome] of [
      [source('k.cl', cl, launch, { repeat: 1, maxValues: 2 }), 'ok'],
      [source('k.cu', cuda), 'ok'],
      [source('k.cu', cuda, wrong), 'mismatch'],
      [
        source('k.cu', cuda, undefined, { emitPtx: { defines: {}, kernelNames: [], listFor: 80 } }),
        'ok',
      ],
      [source('k.cu', '__global__ void k() { nope; }'), 'compile-error'],
      [source('k.txt', ''), 'unsupported'],
    ]) {
      expect((await call('/api/run', { body })).outcome).toBe(outcome);
    }
    expect((await call('/api/run', { body: { files: [] } })).status).toBe(400);
    expect(
      (await call('/api/devices', { headers: { Origin: 'http://elsewhere.test' } })).status,
    ).toBe(403);
  });

  test('fits what it answers about links', async () => {
    const body = { ...source('k.cu', '__global__ void k(int *out) { *out = 1; }'), title: 'One' };
    const { id } = await call('/api/links', { body });
    const link = await call('/api/links/{id}', { path: `/api/links/${id}` });
    expect(link).toMatchObject({ status: 200, title: 'One' });
    const rerun = await fetch(`${server.url}/api/run`, {
      method: 'POST',
      body: JSON.stringify(link),
    });
    expect((await rerun.json()).outcome).toBe('ok');
    expect((await call('/api/links/{id}/code', { path: `/api/links/${id}/code` })).status).toBe(
      200,
    );
    expect((await call('/api/links/{id}', { path: '/api/links/abc' })).status).toBe(404);
    expect((await call('/api/links', { body: { ...body, parent: '?' } })).status).toBe(400);
  });

  test('takes every launch of the project, and not a wrong one', () => {
    const schema = { $ref: '#/components/schemas/Launch' };
    const launches = casesIn('kernels/examples', '.cl').filter(({ launch }) => launch);
    expect(launches).not.toEqual([]);
    for (const { name, launch } of launches) expect(problems(launch, schema), name).toEqual([]);
    const misspelt = { steps: [{ repeat: 2, steps: [{ kernel: 'k', thread: [1] }] }] };
    expect(problems(misspelt, schema)).not.toEqual([]);
  });
});

describe('the examples in docs/api.md', () => {
  const text = readFileSync(join(ROOT, 'docs/api.md'), 'utf8');

  async function runExample(language, program, more = '') {
    const [, code] = new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``).exec(text);
    const script = scratch.write(
      language,
      code.replaceAll('http://localhost:3232', server.url) + more,
    );
    const env = { ...process.env, no_proxy: '*' };
    return (await promisify(execFile)(program, [script], { env })).stdout;
  }

  test('curl', async () => {
    expect(JSON.parse(await runExample('sh', 'sh')).buffers.out.values[0]).toBe(7);
  });

  test('Python', async () => {
    expect(await runExample('python', SYSTEM_PYTHON)).toBe('[2, 5, -8]\n');
  });

  test("R's distance matrix equals its own dist()", async () => {
    const more = `d <- gpu_dist(as.matrix(quakes[1:300, ]) / 7)
      cat(length(d), max(abs(d / dist(quakes[1:300, ] / 7) - 1)) < 1e-15)`;
    expect(await runExample('r', SYSTEM_RSCRIPT, more)).toBe('[1] TRUE\n44850 TRUE');
  });
});
