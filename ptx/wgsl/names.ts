/** Names from the user's source end in `_`, which no word of WGSL's or of ours does. */
export function identifier(name: string): string {
  return `${name
    .replace(/\W+/g, '_')
    .replace(/^_+|(?<!_)_+$/g, '')
    .replace(/^(?=\d|$)/, 'n')}_`;
}

export function uniqueName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}${count}`;
  taken.add(name);
  return name;
}
