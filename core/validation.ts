import type { z } from './zod.ts';

/** `['steps', 0, 'threads']` as `steps[0].threads`. A key with a dot in it is `["pos.x"]`. */
export function formatPath(path: readonly PropertyKey[]): string {
  const parts = path.map((key) => {
    if (typeof key === 'number') return `[${key}]`;
    return String(key).includes('.') ? `["${String(key)}"]` : `.${String(key)}`;
  });
  return parts.join('').replace(/^\./, '');
}

export function parsePath(field: string): (string | number)[] {
  return [...field.matchAll(/\[(\d+)\]|\["([^"]*)"\]|([^.[\]]+)/g)].map(
    ([, index, quoted, key]) => quoted ?? key ?? Number(index),
  );
}

/** One line that names the first field at fault. */
export function describeInvalid(error: z.ZodError): string {
  const [issue] = error.issues;
  if (!issue) return error.message;
  return issue.path.length > 0 ? `${formatPath(issue.path)}: ${issue.message}` : issue.message;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Looks up a user's name without finding `constructor` and its kin. */
export function own<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** True when `value` nests deeper than `depth`, found without recursing further than that. */
export function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, depth - 1));
}

export const MOST_PARTS = 50_000;

/**
 * A schema notes every bad element, so millions of them would keep it busy for minutes. The numbers
 * and strings of a listed `fill` or `expect` cannot be bad, and do not count.
 */
export function hasTooManyParts(root: unknown): boolean {
  const open: [value: unknown, isListed: boolean][] = [[root, false]];
  for (let parts = 0, next; (next = open.pop());) {
    const [value, isListed] = next;
    if (typeof value !== 'object' || value === null) continue;
    const keys = Array.isArray(value) ? undefined : Object.keys(value);
    const items: unknown[] = Array.isArray(value) ? value : Object.values(value);
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      if (isListed && !keys && (typeof item === 'number' || typeof item === 'string')) continue;
      if (++parts > MOST_PARTS) return true;
      open.push([item, keys ? keys[index] === 'fill' || keys[index] === 'expect' : isListed]);
    }
  }
  return false;
}
