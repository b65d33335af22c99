import { defineCommand } from '../definition.ts';
import { json, unsafeNoSandbox } from './shared.ts';

export const COURSE_CHECK = defineCommand({
  name: 'course check',
  about: 'prove that each solution of a course passes and each starter fails',
  operands: { '<COURSE>': "a course's folder, or the id of a shipped one" },
  settings: {
    only: { flag: '--only <ID>', about: 'check only this exercise', repeats: true },
    json,
    unsafeNoSandbox,
  },
  action: async (options, [course]) => (await import('../course.ts')).checkCourse(course!, options),
});
