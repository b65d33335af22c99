import { join } from 'node:path';
import { BrokenCourse, formatProblem, type CourseProblem } from '../../core/course/course.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { LANGUAGES } from '../../core/source/language.ts';
import { plural } from '../../core/wording.ts';
import { checkExercise, type ExerciseCheck, type VariantCheck } from '../courses/check.ts';
import { readCourseFolder, shippedFolder } from '../courses/folder.ts';
import { Grader } from '../courses/grader.ts';
import { readCourse } from '../courses/read.ts';
import { Host } from '../jobs/host.ts';
import { isShipped } from './course-name.ts';
import { UsageError } from './options.ts';
import { dim, green, inert, red } from './terminal.ts';

export interface CourseCheckOptions {
  json?: boolean;
  only?: string[];
  unsafeNoSandbox?: boolean;
}

/** Gives the exit status. */
export async function checkCourse(given: string, options: CourseCheckOptions): Promise<number> {
  const folder = isShipped(given) ? shippedFolder(given) : given;
  const exercises: ExerciseCheck[] = [];
  const problems: CourseProblem[] = [];
  try {
    for await (const check of checkEach(folder, options)) {
      exercises.push(check);
      problems.push(...check.problems);
      if (!options.json) console.log(describe(check));
    }
  } catch (error) {
    if (!(error instanceof BrokenCourse)) throw error;
    problems.push(...error.problems);
  }
  for (const problem of problems)
    console.error(inert(formatProblem({ ...problem, file: join(folder, problem.file) })));
  const isSound = problems.length === 0;
  if (options.json) console.log(JSON.stringify({ exercises, problems }, null, 2));
  else if (isSound)
    console.log(
      `${plural(exercises.length, 'exercise')}: each solution that was run passes, and each starter fails.`,
    );
  return isSound ? 0 : 1;
}

async function* checkEach(
  folder: string,
  { only, unsafeNoSandbox }: CourseCheckOptions,
): AsyncGenerator<ExerciseCheck> {
  const { exercises } = readCourse(readCourseFolder(folder));
  const unknown = only?.find((id) => !exercises.some((each) => each.id === id));
  if (unknown) throw new UsageError(`the course has no exercise ${unknown}.`);
  const host = await Host.open({ limits: DEFAULT_LIMITS, unsafeNoSandbox });
  const grader = new Grader(host);
  const { signal } = new AbortController();
  const asker = { requester: { address: 'local', session: 'check' }, signal };
  try {
    for (const exercise of exercises.filter(({ id }) => !only || only.includes(id)))
      yield await checkExercise(grader, exercise, asker);
  } finally {
    await host.close();
  }
}

function describe({ id, solutionPasses, languages, problems }: ExerciseCheck): string {
  const mark = problems.length > 0 ? red('FAIL') : solutionPasses ? green('ok  ') : dim('-   ');
  return `${mark}  ${id.padEnd(18)}  ${languages.map(describeVariant).join(', ')}`;
}

function describeVariant(check: VariantCheck): string {
  const { label } = LANGUAGES[check.language];
  if (check.solutionPasses === null) return dim(`${label} not run`);
  if (!check.solutionPasses) return red(`${label} solution fails`);
  if (!check.starterFails) return red(`${label} starter passes`);
  return `${label} ${dim(`(starter: ${check.starterFailure})`)}`;
}
