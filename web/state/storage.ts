/** Web storage that may be switched off or full. */

type Area = 'localStorage' | 'sessionStorage';

const PREFIX = 'lanewise.';

function attempt<T>(action: () => T, otherwise: T): T {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

export function recall(key: string, area: Area = 'localStorage'): string | undefined {
  return attempt(() => window[area].getItem(PREFIX + key) ?? undefined, undefined);
}

/** False where the value could not be stored. */
export function remember(key: string, value: string, area: Area = 'localStorage'): boolean {
  return attempt(() => (window[area].setItem(PREFIX + key, value), true), false);
}

export function forget(key: string): void {
  attempt(() => localStorage.removeItem(PREFIX + key), undefined);
}

export function keysStartingWith(start: string): string[] {
  const keys = attempt(() => Object.keys(localStorage), []);
  return keys
    .filter((key) => key.startsWith(PREFIX + start))
    .map((key) => key.slice(PREFIX.length));
}
