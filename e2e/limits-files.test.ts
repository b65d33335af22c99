import { truncateSync } from 'node:fs';
import { describe, onTestFinished } from 'vitest';
import { openNetpbm } from '../core/data/netpbm.ts';
import { read } from '../core/data/testing/read.ts';
import { readCourseFolder } from '../server/courses/folder.ts';
import { readCourse } from '../server/courses/read.ts';
import { readChosenFolder } from '../web/workshop/teach/course-upload.ts';
import { useGrader } from './testing/courses.ts';
import { Scratch } from './testing/files.ts';
import { eachLimit, MiB, nested, times } from './testing/limits.ts';
import { thorough } from './testing/thorough.ts';
import { asFiles, exerciseFiles, SMALL_COURSE } from './testing/workshop.ts';

/** As limits.test.ts, for what is read from users' files. */

describe('a data file', () => {
  function open(name, content, spec?) {
    const { error } = read(name, content, spec);
    if (error) throw new Error(error);
  }
  function npy(descr, dataBytes, headerBytes = 200) {
    const header = `{'descr': ${descr}, 'fortran_order': False, 'shape': (1,)`;
    return Buffer.concat([
      Buffer.from('\x93NUMPY\x02\x00', 'latin1'),
      new Uint8Array(Uint32Array.of(headerBytes).buffer),
      Buffer.from(`${header.padEnd(headerBytes - 1)}}`),
      Buffer.alloc(dataBytes),
    ]);
  }
  eachLimit([
    ['axes of JSON', 16, (n) => open('a.json', `${'['.repeat(n)}1${']'.repeat(n)}`), '16 deep'],
    ['bytes of a header of .npy', 65_536, (n) => open('a.npy', npy("'|u1'", 1, n)), 'header'],
    [
      'values in a record of .npy',
      10_000,
      (n) => open('a.npy', npy(`[('a', '|u1', (${n},))]`, n)),
      'too many fields',
    ],
    [
      'line breaks in a cell',
      100,
      (n) => open('a.csv', `"a${'\nb'.repeat(n)}",c\n1,2\n3,4`),
      'never closed',
    ],
    [
      'characters of a number',
      400,
      (n) => open('a.csv', `a,b\n1,2\n3,${'1d0'.padStart(n, '0')}\n5,6`),
      'number',
    ],
    [
      'pixels that a program wrote',
      2 ** 25,
      (n) => openNetpbm(Buffer.concat([Buffer.from(`P4 ${n} 1\n`), Buffer.alloc(n / 8 + 1)])),
      'pixels',
    ],
  ]);
});

describe('a course', () => {
  function withSettings(settings) {
    const files = { ...exerciseFiles('One'), 'exercise.json': JSON.stringify(settings) };
    readCourse([SMALL_COURSE[0], ...asFiles(files, '1-one/')]);
  }
  const withLaunch = (a) => {
    const files = exerciseFiles('One');
    const launch = JSON.parse(files['launch.json']);
    launch.steps[0].args = { a };
    files['launch.json'] = JSON.stringify(launch);
    readCourse([SMALL_COURSE[0], ...asFiles(files, '1-one/')]);
  };
  function folderOf(sizes) {
    const scratch = new Scratch();
    onTestFinished(() => scratch.remove());
    for (const [at, size] of sizes.entries()) truncateSync(scratch.write(`${at}.md`, ''), size);
    readCourseFolder(scratch.path);
  }
  const grading = useGrader();
  function withWgslValues(n) {
    const files = {
      ...exerciseFiles('One'),
      'exercise.json': JSON.stringify({ cases: [{ constants: { n }, public: true }] }),
    };
    // The solutions fill one block's worth.
    files['launch.json'] = files['launch.json'].replace('i * 7', 'i < 32 ? i * 7 : 0');
    const { exercises } = readCourse([SMALL_COURSE[0], ...asFiles(files, '1-one/')]);
    return grading.grader.publicExercise(exercises[0]);
  }
  function upload(bytes) {
    const file = new File([new Uint8Array(bytes)], 'a.md');
    return readChosenFolder([Object.assign(file, { webkitRelativePath: 'course/a.md' })]);
  }
  eachLimit([
    [
      'cases',
      20,
      (n) => withSettings({ cases: times(n, (at) => ({ constants: { n: at + 1 } })) }),
      '20 cases',
    ],
    ['levels of its JSON', 40, (n) => withLaunch(nested(n - 4)), 'too deeply'],
    ['bytes of an upload', 11 * MiB, upload, '11 MiB'],
    ['bytes', 64 * MiB, (n) => folderOf([1, n - 1]), '64 MiB'],
  ]);
  eachLimit(
    [
      ['files', 5000, (n) => folderOf(times(n, () => 0)), '5000 files'],
      ['expected values of a WGSL case', 100_000, withWgslValues, '100,000 expected values'],
    ],
    thorough,
  );
});
