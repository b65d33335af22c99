import { statSync } from 'node:fs';
import { listNames } from '../../core/wording.ts';
import { shippedCourses } from '../courses/folder.ts';
import { UsageError } from './options.ts';

/** A command's course is a folder or, failing that, a shipped course's id. Throws where it is neither. */
export function isShipped(given: string): boolean {
  if (statSync(given, { throwIfNoEntry: false })?.isDirectory()) return false;
  if (shippedCourses().has(given)) return true;
  const shipped = listNames(shippedCourses().keys());
  throw new UsageError(`${given} is neither a folder nor a shipped course (${shipped}).`);
}
