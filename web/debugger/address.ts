import type { Bookmark, Breakpoint } from '../../ptx/debugger/view-types.ts';

/** A debugger's position in a link's query: `?at=0.4711.3.37.12&break=k.cu:12:i>n&watch=a[i]&across=sum&finding=0.1`. */
export interface Sighting {
  bookmark: Bookmark;
  breakpoints: Breakpoint[];
  watches: string[];
  across: string | undefined;
  /** The finding that is open: its place among the messages of the link's result, and the side. */
  finding?: [message: number, side: number] | undefined;
}

const NAMES = ['at', 'break', 'watch', 'across', 'finding'];
const MOST_OF_EACH = 64;

export function writeSighting(sighting: Sighting): string {
  const { bookmark, breakpoints, watches, across, finding } = sighting;
  const { launch, time, block, thread, line } = bookmark;
  const query = new URLSearchParams({ at: [launch, time, block, thread, line].join('.') });
  for (const { file, line, condition } of breakpoints)
    query.append('break', `${file}:${line}${condition ? `:${condition}` : ''}`);
  for (const watch of watches) query.append('watch', watch);
  if (across) query.set('across', across);
  if (finding) query.set('finding', finding.join('.'));
  return `?${query.toString()}`;
}

export function readSighting(search: string): Sighting | undefined {
  const query = new URLSearchParams(search);
  const at = query.get('at') ?? '';
  if (!/^\d{1,15}(?:\.\d{1,15}){4}$/.test(at)) return undefined;
  const [launch = 0, time = 0, block = 0, thread = 0, line = 0] = at.split('.').map(Number);
  const listed = (name: string): string[] =>
    [...new Set(query.getAll(name))].slice(0, MOST_OF_EACH);
  const breakpoints = new Map<string, Breakpoint>();
  for (const text of listed('break')) {
    const [, file, number, condition] = /^(.+?):([1-9]\d{0,6})(?::(.*))?$/s.exec(text) ?? [];
    if (file) breakpoints.set(`${number} ${file}`, { file, line: Number(number), condition });
  }
  const [, message, side] = /^(\d+)\.(\d+)$/.exec(query.get('finding') ?? '') ?? [];
  return {
    bookmark: { launch, time, block, thread, line },
    breakpoints: [...breakpoints.values()],
    watches: listed('watch'),
    across: query.get('across') ?? undefined,
    finding: side ? [Number(message), Number(side)] : undefined,
  };
}

export function withoutSighting(address: string): string {
  const url = new URL(address);
  for (const name of NAMES) url.searchParams.delete(name);
  return url.href;
}
