import { BUDGET_NAMES } from '../../core/course/budgets.ts';
import { COURSE_VERSION } from '../../core/course/course.ts';
import { fields, needs } from '../../core/launch/schema.ts';
import { z } from '../../core/zod.ts';

/** What course.json and exercise.json may hold. */

const MOST_CASES = 20;

function each<Name extends string, Value extends z.ZodType>(
  names: readonly Name[],
  value: Value,
): Record<Name, z.ZodExactOptional<Value>> {
  const entries = names.map((name) => [name, value.exactOptional()]);
  return Object.fromEntries(entries) as Record<Name, z.ZodExactOptional<Value>>;
}

const text = z.string(needs('text in double quotes'));
const words = z.array(text, needs('an array of strings'));
const quantity = z.union([z.number(), z.string()], needs('a number or an expression'));
const tolerance = z.number(needs('a number')).min(0, 'cannot be negative');

const COURSE_LIMITS = [
  'runSeconds',
  'compileSeconds',
  'deviceMemory',
  'outputBytes',
  'launches',
  'sourceBytes',
] as const;

const limits = fields(each(COURSE_LIMITS, z.number(needs('a number')).positive('must be above 0')));
const budgets = fields(each(BUDGET_NAMES, quantity));

export const courseSettingsSchema = fields({
  version: z.literal(
    COURSE_VERSION,
    needs(`${COURSE_VERSION}, the format that this release reads`),
  ),
  title: text.trim().min(1, 'is empty').max(200, 'is longer than 200 characters'),
  description: text.default(''),
  limits: limits.default({}),
});

const caseSchema = fields({
  constants: z.record(z.string(), quantity, needs('an object of names')).default({}),
  argv: words.default([]),
  stdin: text.default(''),
  public: z.boolean(needs('true or false')).default(false),
  budgets: budgets.optional(),
});

export const exerciseSettingsSchema = fields({
  cases: z
    .array(caseSchema, needs('an array of cases'))
    .max(MOST_CASES, `has more than ${MOST_CASES} cases`)
    .default([]),
  argv: words.default([]),
  stdin: text.default(''),
  outputs: words.default([]),
  budgets: budgets.default({}),
  advice: z.record(z.string(), text, needs('an object of texts')).default({}),
  rtol: tolerance.default(1e-4),
  atol: tolerance.default(1e-6),
  ignore: z.array(text.min(1, 'is empty'), needs('an array of strings')).default([]),
  flags: words.max(100, 'has more than 100 flags').default([]),
  limits: limits.default({}),
});
export type ExerciseSettings = z.infer<typeof exerciseSettingsSchema>;
