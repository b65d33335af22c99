import { describe, expect, test } from 'vitest';
import { fileOf, FIXTURES, fromBase64 } from '../data/testing/read.ts';
import { splitFiles } from '../data/files.ts';
import { execute } from '../execute/execute.ts';
import { structAmong } from '../data/structs.ts';
import { structsAsCsv, structsAsNpy } from '../export.ts';
import { prepareJob } from '../job.ts';
import { DEFAULT_LIMITS } from '../limits.ts';
import { resultOf, RunRecord } from '../result.ts';
import { pointer, RecordingDevice, scalar } from '../testing/recording-device.ts';
import { bindFile, unbindFile } from './bind-file.ts';
import { emptyShelf, followEdit } from './follow.ts';

const STEPS = [{ kernel: 'k', global: [1] }];

async function run(launch, files = {}, device = new RecordingDevice(), rest = {}) {
  const data = Object.entries(files).map(([name, content]) => fileOf(name, content));
  const request = {
    files: [{ name: 'k.cl', text: '' }, ...data],
    launch: { steps: STEPS, ...launch },
    ...rest,
  };
  const record = new RunRecord();
  for await (const event of execute(device, prepareJob(request, DEFAULT_LIMITS))) record.add(event);
  const said = record.diagnostics.map(({ message }) => message).join('\n');
  return { ...resultOf(record), said, record };
}

describe('a file in a launch', () => {
  const TABLE = { 't.csv': 'x,y,z\n1,2,3\n4,5,6\n' };
  const a = { type: 'i32', file: './t.csv' };

  test('sizes constants, defines and other buffers, and can be expected', async () => {
    const device = new RecordingDevice();
    const { load } = device;
    let defines;
    device.load = (build) => ((defines = build.defines), load());
    const launch = {
      constants: { n: 'rows(a)' },
      defines: { WIDTH: 'cols(a)' },
      buffers: { b: { type: 'i32', shape: ['n', 'len(a) / n'], fill: 'i + 1', expect: 'a[i]' }, a },
    };
    const { outcome, buffers, diagnostics } = await run(launch, TABLE, device);
    expect([outcome, defines, buffers.b.shape]).toEqual(['ok', { WIDTH: 3 }, [2, 3]]);
    expect(diagnostics).toMatchObject([{ severity: 'note', field: 'buffers.a.file' }]);
  });

  test('is what its own shape measures, while all else measures that shape', async () => {
    const sizes = { type: 'i32', fill: ['before', 'n', 'rows(a)'] };
    const constants = { before: 'rows(a)', n: 'len(a) / 2' };
    const { buffers } = await run(
      { constants, buffers: { sizes, a: { ...a, shape: ['n', 'rows(a)'] } } },
      TABLE,
    );
    expect([buffers.a.shape, buffers.sizes.values]).toEqual([
      [3, 2],
      [3, 3, 3],
    ]);
  });

  test('that is laid out the other way round gets a warning', async () => {
    const { said } = await run({ buffers: { a: { ...a, shape: [3, 2] } } }, TABLE);
    expect(said).toMatch(/not transposed/);
  });

  test('has its fault placed by name and line', async () => {
    const { outcome, diagnostics } = await run({ buffers: { a } }, { 't.csv': '1\n2\n2.5\n' });
    expect([outcome, diagnostics]).toMatchObject(['launch-error', [{ file: 't.csv', line: 3 }]]);
  });

  test('must be there, alone, and within the limit', async () => {
    await expect(run({ buffers: { a } }, { 'T.csv': '1' })).rejects.toThrow(/Did you mean T.csv/);
    expect((await run({ buffers: { a: { ...a, fill: 1 } } }, TABLE)).said).toMatch(/not both/);
    const request = { files: [fileOf('k.cl', ''), fileOf('t.bin', new Uint8Array(101))] };
    const limited = (dataBytes) => () =>
      prepareJob(request, { ...DEFAULT_LIMITS, sourceBytes: 1, dataBytes });
    expect(limited(101)).not.toThrow();
    expect(limited(100)).toThrow('t.bin is 101 bytes. The limit is 100 bytes (--max-data).');
  });

  test('is no source, unless a source includes it', () => {
    const files = Object.entries({
      'k.cu': '#include "a.h"',
      'a.h': '#include "lut.csv"',
      'lut.csv': '',
      'spare.csv': '',
      'odd.x': '',
    });
    const launch = { buffers: { a: { file: 'lut.csv' }, b: { file: 'odd.x' } } };
    const split = splitFiles({ files: files.map(([name, text]) => ({ name, text })), launch });
    expect(split.sources.map(({ name }) => name)).toEqual(['k.cu', 'a.h', 'lut.csv']);
    expect(split.data.map(({ name }) => name)).toEqual(['lut.csv', 'spare.csv', 'odd.x']);
  });

  test.each([
    [['n'], { n: 'len(a)', m: 8 }],
    [['n', 'm'], { n: 'rows(a)', m: 'cols(a)' }],
    [['n', 3], { n: 'rows(a)', m: 8 }],
    [['m * n'], { n: 'cols(a)', m: 'rows(a)' }],
    [[5], { n: 4, m: 8 }],
  ])(
    'that the form binds to the shape %j gives the sizes, until it is unbound',
    async (shape, constants) => {
      const launch = {
        constants: { n: 4, m: 8 },
        buffers: { a: { type: 'i32', shape, fill: 'i' } },
        steps: STEPS,
      };
      const bound = bindFile(launch, 'a', 't.csv', false);
      expect(bound.constants).toEqual(constants);
      expect((await run(bound, TABLE)).buffers.a.values).toEqual([1, 2, 3, 4, 5, 6]);
      expect((await run(unbindFile(bound, 'a', undefined))).outcome).toBe('ok');
    },
  );
});

describe('a buffer of structs', () => {
  const field = (name, offset, type) => ({
    name,
    offset,
    type: typeof type === 'string' ? scalar(name, type).type : type,
  });
  const array = (name, count, size) => ({
    kind: 'array',
    name,
    count,
    size,
    stride: 4,
    element: scalar('', 'f32').type,
  });
  const FIELDS = [
    field('id', 0, 'i16'),
    field('pos', 16, array('float3', 3, 16)),
    field('mass', 32, 'f64'),
  ];
  const taking = (fields = FIELDS) => {
    const struct = { kind: 'struct', name: 'Body', size: 48, fields };
    return [{ name: 'p', type: { ...pointer('p').type, scalar: null, targetSize: 48, struct } }];
  };
  const runOn = (p, files = {}, kernel = undefined, fields = FIELDS) =>
    run(
      { buffers: { p: { type: 'struct', ...p } } },
      files,
      new RecordingDevice(taking(fields), kernel),
    );
  const valuesOf = ({ buffers }) =>
    Object.fromEntries(Object.entries(buffers).map(([name, { values }]) => [name, values]));
  const BODIES = {
    'p.id': [7, -8],
    'p.pos.x': [1, 4],
    'p.pos.y': [2, 5],
    'p.pos.z': [3, 6],
    'p.mass': [0.5, 0.25],
  };

  test('is filled, checked and shown by field', async () => {
    const kernel = (memory) => {
      const view = new DataView(memory.get('p').buffer);
      for (const at of [0, 48])
        view.setFloat64(at + 32, view.getInt16(at, true) * view.getFloat32(at + 20, true), true);
    };
    const fields = {
      id: { fill: [2, 3] },
      pos: { fill: 9 },
      'pos.y': { fill: 'i + 4', expect: 4 },
      mass: { expect: 'p[i].id * p.pos.y[i]' },
    };
    const result = await runOn({ shape: [2], fields }, {}, kernel);
    expect(valuesOf(result)).toEqual({
      'p.id': [2, 3],
      'p.pos.x': [9, 9],
      'p.pos.y': [4, 5],
      'p.pos.z': [9, 9],
      'p.mass': [8, 15],
    });
    expect(result.diagnostics).toMatchObject([
      {
        field: 'buffers.p.fields["pos.y"].expect',
        message: expect.stringMatching(/p.pos.y\[1\] is 5, expected 4/),
      },
    ]);
  });

  test.each([
    ['b.csv', 'name;Mass (kg);x;y;z;ID\nsun;0,5;1;2;3;7\nmoon;0,25;4;5;6;-8\n', {}],
    [
      'b.csv',
      'id,pos_x,pos_y,pos_z,kind,m\n7,1,2,3,a,.5\n-8,4,5,6,b,.25\n',
      { fields: { mass: { column: 'm' } } },
    ],
    ['b.csv', 'a,b,c,d,e\n.5,1,2,3,7\n.25,4,5,6,-8\n', { columns: ['e', 2, 3, 4, 'a'] }],
    ['b.txt', '7 1 2 3 .5\n-8 4 5 6 .25\n', {}],
    ['b.json', '{"id": [7, -8], "x": [1, 4], "y": [2, 5], "z": [3, 6], "mass": [0.5, 0.25]}', {}],
    ['b.npy', fromBase64(FIXTURES.npy.structured), {}],
  ])('is filled from %s (%#)', async (file, content, spec) => {
    expect(valuesOf(await runOn({ file, ...spec }, { [file]: content }))).toEqual(BODIES);
  });

  test('comes back from its own raw bytes, CSV and .npy, arrays included', async () => {
    const fields = [...FIELDS, field('w', 40, array('float[2]', 2, 8))];
    let raw;
    const first = await runOn(
      { shape: [2], fill: 'i + 1' },
      {},
      (memory) => (raw = memory.get('p')),
      fields,
    );
    expect(first.buffers['p.w']).toMatchObject({ shape: [2, 2], values: [1, 2, 3, 4] });
    const structs = structAmong(first.record.buffers, 'p');
    const csv = [...structsAsCsv(structs)].join('');
    expect(csv).toMatch(/^id,pos.x,pos.y,pos.z,mass,w\[0\],w\[1\]\n1,1,1,1,1,1,2\n/);
    const files = {
      'p.bin': raw,
      'p.csv': csv,
      'p.npy': Buffer.concat([...structsAsNpy(structs)]),
    };
    for (const file of Object.keys(files))
      expect((await runOn({ file }, files, undefined, fields)).buffers).toEqual(first.buffers);
  });

  test.each([
    [
      { file: 'b.csv' },
      'id,x,speed\n1,2,3\n',
      /no column start at 0: pos.y, pos.z and mass. No field takes "speed"/,
    ],
    [{ file: 'b.csv' }, 'id,x\n1.5,2\n', /row 2, column 1 \("id"\): 1.5 is not a whole number/],
    [{ file: 'b.csv' }, 'a,b\n1,2\n', /not named like the fields of Body/],
    [{ file: 'b.csv' }, '1,2\n', /2 columns, but Body takes 5/],
    [
      { shape: [1], fields: { mas: { fill: 1 } } },
      '',
      /Body has no field mas. Did you mean mass\?/,
    ],
    [{ shape: [1], expect: 'p[i]' }, '', /Read p.id, p.pos.x/],
  ])('says what is amiss with %j', async (spec, text, message) => {
    expect((await runOn(spec, { 'b.csv': text })).said).toMatch(message);
  });

  test('needs a kernel that takes it', async () => {
    expect((await run({ buffers: { p: { type: 'struct', shape: [1] } } })).said).toMatch(
      /no layout/,
    );
  });

  test('gives frames of a field', async () => {
    const launch = {
      buffers: { p: { type: 'struct', shape: [2] } },
      steps: [{ repeat: 2, steps: STEPS }],
      animation: { buffer: 'p.id' },
    };
    const device = new RecordingDevice(taking(), (memory) => memory.get('p')[48]++);
    const { record } = await run(launch, {}, device, { pictures: true });
    expect(record.animations[0].frames.map((frame) => [...frame])).toEqual(
      [0, 1, 2].map((n) => [0, 0, n, 0]),
    );
  });

  test('follows a field that is renamed, or leaves and comes back', () => {
    const kernels = (fields) => [{ name: 'k', parameters: taking(fields) }];
    const edit = ({ launch, shelf }, from, to) =>
      followEdit(launch, shelf, {
        before: kernels(from),
        after: kernels(to),
        files: [],
        replaced: false,
      });
    const p = { type: 'struct', shape: [1], fields: { id: { fill: 1 }, mass: { fill: 2 } } };
    const start = { launch: { buffers: { p }, steps: STEPS }, shelf: emptyShelf() };
    const renamed = edit(start, FIELDS, FIELDS.with(2, field('m', 32, 'f64')));
    expect(renamed.launch.buffers.p.fields).toEqual({ id: { fill: 1 }, m: { fill: 2 } });
    const without = edit(start, FIELDS, FIELDS.slice(0, 2));
    expect(without.launch.buffers.p.fields).toEqual({ id: { fill: 1 } });
    expect(edit(without, FIELDS.slice(0, 2), FIELDS).launch.buffers.p).toEqual(p);
  });
});
