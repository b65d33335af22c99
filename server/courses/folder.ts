import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { BrokenCourse, type Course } from '../../core/course/course.ts';
import { fileNameProblem, type PlaygroundFile } from '../../core/playground.ts';
import { formatBytes, messageOf } from '../../core/wording.ts';
import { ROOT } from '../paths.ts';
import { isLitter, pathIn } from './course-files.ts';
import { readCourse } from './read.ts';

const SHIPPED = join(ROOT, 'kernels', 'courses');
const MOST_FILES = 5000;
const MOST_BYTES = 64 * 1024 ** 2;
/** Slides and recordings often lie beside a course. */
const NEVER_READ = /\.(?:pdf|pptx?|key|odp|mp4|mov|webm|zip)$/i;

/** A course's files, as they would be uploaded. Throws a `BrokenCourse` for one that cannot be read. */
export function readCourseFolder(folder: string): PlaygroundFile[] {
  const root = realpathSync(folder);
  const files: PlaygroundFile[] = [];
  let size = 0;
  const visit = (name: string, holders: string[]): void => {
    const problem = fileNameProblem(name);
    if (problem) throw new Error(`${problem}.`);
    const path = realpathSync(join(root, name));
    // The course may be someone else's, and what it holds goes to a whole room.
    if (!path.startsWith(root + sep)) throw new Error('This link leads out of the course.');
    if (holders.includes(path)) throw new Error('This link leads to a folder that holds it.');
    const stats = statSync(path);
    if (stats.isDirectory()) return visitAll(name, [...holders, path]);
    if (!stats.isFile()) throw new Error('This is neither a file nor a folder.');
    if ((size += stats.size) > MOST_BYTES || files.length === MOST_FILES)
      throw new Error(`A course has at most ${MOST_FILES} files and ${formatBytes(MOST_BYTES)}.`);
    files.push({ name, base64: readFileSync(path).toString('base64') });
  };
  const visitAll = (inside: string, holders: string[]): void => {
    for (const entry of readdirSync(join(root, inside)).sort()) {
      const name = pathIn(inside, entry);
      if (isLitter(name) || (NEVER_READ.test(name) && !/(?:^|\/)given\//.test(name))) continue;
      try {
        visit(name, holders);
      } catch (error) {
        if (error instanceof BrokenCourse) throw error;
        throw new BrokenCourse([{ file: name, line: 1, message: messageOf(error) }]);
      }
    }
  };
  visitAll('', []);
  return files;
}

export function shippedFolder(id: string): string {
  return join(SHIPPED, id);
}

let shipped: ReadonlyMap<string, Course> | undefined;

/** By id, which is the folder's name. */
export function shippedCourses(): ReadonlyMap<string, Course> {
  return (shipped ??= new Map(
    readdirSync(SHIPPED, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => [name, readCourse(readCourseFolder(shippedFolder(name)))]),
  ));
}
