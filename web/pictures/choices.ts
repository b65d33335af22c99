import { viewSchema, type View } from '../../core/launch/display.ts';
import { z } from '../../core/zod.ts';
import { recall, remember } from '../state/storage.ts';

/** The views that were picked in this tab. They last through a reload. */

const MOST_KEPT = 200;

const choiceSchema = z.object({
  /** The main source's name and the buffer's. */
  of: z.string(),
  view: viewSchema,
  /** What the launch asked for at the time. Once it asks for another view, that one wins. */
  over: viewSchema.optional(),
});
export type Choice = z.infer<typeof choiceSchema>;

export function recallChoices(): Choice[] {
  try {
    return z.array(choiceSchema).parse(JSON.parse(recall('views', 'sessionStorage') ?? '[]'));
  } catch {
    return [];
  }
}

export function withChoice(choices: readonly Choice[], choice: Choice): Choice[] {
  const next = [...choices.filter(({ of }) => of !== choice.of), choice].slice(-MOST_KEPT);
  remember('views', JSON.stringify(next), 'sessionStorage');
  return next;
}

export function chosenView(
  choices: readonly Choice[],
  of: string,
  asked: View | undefined,
): View | undefined {
  return choices.find((choice) => choice.of === of && choice.over === asked)?.view ?? asked;
}
