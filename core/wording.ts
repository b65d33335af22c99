/** Small helpers that keep messages to users consistent. */

export function formatCount(count: number): string {
  // The first use of a locale takes a new runner as long as a small run does.
  const isPlain = /^-?\d{1,15}(?:\.\d{1,3})?$/.test(String(count));
  if (!isPlain) return count.toLocaleString('en-US');
  return String(count).replace(/\B(?=(?:\d{3})+(?:\.|$))/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  const units = ['KiB', 'MiB', 'GiB', 'TiB', 'PiB'];
  if (bytes < 1024) return plural(bytes, 'byte');
  const power = Math.min(units.length, Math.floor(Math.log2(bytes) / 10));
  return `${formatCount(Number((bytes / 1024 ** power).toFixed(1)))} ${units[power - 1]}`;
}

export function formatDuration(ms: number): string {
  const [value, unit] = ms >= 1000 ? [ms / 1000, 's'] : ms >= 1 ? [ms, 'ms'] : [ms * 1000, 'µs'];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

/** A thread's or a block's position, without the axes that are 0 at its end. */
export function formatIndex([x, y, z]: readonly [number, number, number]): string {
  return z > 0 ? `(${x}, ${y}, ${z})` : y > 0 ? `(${x}, ${y})` : String(x);
}

export function listNames(names: Iterable<string>, conjunction = 'and'): string {
  const all = [...names];
  if (all.length > 12) return `${all.slice(0, 12).join(', ')} and ${all.length - 12} more`;
  if (all.length <= 1) return all.join('');
  return `${all.slice(0, -1).join(', ')} ${conjunction} ${all.at(-1)}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** " Did you mean x?" when one candidate is a likely typo away, otherwise nothing. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  let best = { name: '', distance: name.length > 4 ? 3 : name.length > 2 ? 2 : 1 };
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= best.distance) continue;
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase());
    if (distance < best.distance) best = { name: candidate, distance };
  }
  return best.name ? ` Did you mean ${best.name}?` : '';
}

function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let row = 0; row < from.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < to.length; column++) {
      const replace = above[column]! + (from[row] === to[column] ? 0 : 1);
      current.push(Math.min(replace, above[column + 1]! + 1, current[column]! + 1));
    }
    above = current;
  }
  return above[to.length]!;
}

/** A flat index as it reads in the buffer's shape: `out[2][5]`. */
export function formatElement(name: string, shape: readonly number[], index: number): string {
  let rest = index;
  const axes = shape.toReversed().map((extent) => {
    const position = rest % extent;
    rest = Math.floor(rest / extent);
    return `[${position}]`;
  });
  return name + axes.reverse().join('');
}

export function formatExtent(extent: readonly number[]): string {
  const used = extent.slice(0, Math.max(1, extent.findLastIndex((size) => size !== 1) + 1));
  return formatSizes(used);
}

export function formatSizes(sizes: readonly number[]): string {
  return sizes.map(formatCount).join(' × ');
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
