import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { gradeOnPublicCases } from '../core/course/self-grade.ts';
import { ROOT } from '../server/paths.ts';
import { lanewise } from './testing/cli.ts';
import { intro, useGrader } from './testing/courses.ts';
import { Scratch } from './testing/files.ts';
import { sweep } from './testing/thorough.ts';
import { useWebGpu } from './testing/webgpu.ts';

const INTRO = join(ROOT, 'kernels/courses/intro');
const ids = intro.exercises.map(({ id }) => id);

test('the course has its topics in both languages, each with hints and a diagram', () => {
  const kernels = intro.exercises.filter(({ kind }) => kind === 'kernel');
  expect(kernels.length).toBeGreaterThanOrEqual(14);
  for (const { variants } of kernels) expect(variants).toMatchObject({ cuda: {}, opencl: {} });
  for (const { hints, images } of intro.exercises) {
    expect(hints.length).toBeGreaterThan(1);
    expect(Object.keys(images)).toHaveLength(1);
  }
});

describe('lanewise course check', () => {
  const scratch = new Scratch();
  afterAll(() => scratch.remove());

  sweep(ids, (id) => id === 'guards')('proves %s', async (id) => {
    const { status, stdout } = await lanewise(['course', 'check', 'intro', '--only', id, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      exercises: [{ id, solutionPasses: true, starterFails: true }],
      problems: [],
    });
    expect(status).toBe(0);
  });

  test('names the file and line of what is broken', async () => {
    cpSync(INTRO, scratch.path, { recursive: true });
    const launch = readFileSync(join(INTRO, '01-threads/launch.json'), 'utf8');
    const path = scratch.write('01-threads/launch.json', launch.replace('"steps"', '"stpes"'));
    const line = launch.split('\n').findIndex((text) => text.includes('"steps"')) + 1;
    const { status, stderr } = await lanewise(['course', 'check', scratch.path]);
    expect(stderr).toContain(`${path}:${line}: stpes: is not a known field. Did you mean steps?`);
    expect(status).toBe(1);
  });
});

describe('in a browser', () => {
  const the = useGrader();
  const webGpu = useWebGpu();
  const inWgsl = intro.exercises.filter(({ variants }) => variants.wgsl).map(({ id }) => id);

  sweep(inWgsl, (id) => id === 'grid-2d')('the WGSL of %s is graded', async (id) => {
    const exercise = intro.exercises.find((each) => each.id === id);
    const { variants } = await the.grader.publicExercise(exercise);
    const variant = variants.find(({ language }) => language === 'wgsl');
    const grade = (source) => gradeOnPublicCases(variant, source, webGpu.record);
    const { starter, solution } = exercise.variants.wgsl;
    expect(await grade(solution)).toEqual({
      passed: true,
      selfReported: true,
      cases: variant.cases.length,
    });
    expect((await grade(starter)).failure).toMatchObject({ code: 'wrong-result' });
  });
});
