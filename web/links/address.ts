import { fetchLink, fragmentIn, idInPath, type Link } from '../../core/links/link.ts';
import type { Playground } from '../../core/playground.ts';

/** What the page's address says to open. */

/** The static site has no server behind it, and may sit in any folder. */
export const IS_STATIC = document.querySelector('meta[name="lanewise-site"]') !== null;
export const IS_EMBED = !IS_STATIC && location.pathname.startsWith('/embed/');
/** The page with no link open. */
export const HOME = new URL(IS_STATIC ? location.pathname : '/', location.href).href;

export interface Opening {
  playground: Playground;
  /** Absent for a self-contained link. */
  link?: Link;
}

export function storedAddress(id: string, kind: 'k' | 'embed' = 'k'): string {
  return `${location.origin}/${kind}/${id}`;
}

export async function selfContainedAddress(playground: Playground): Promise<string> {
  const { encodeFragment } = await import('../../core/links/fragment.ts');
  return `${HOME}#${encodeFragment(playground)}`;
}

/** Throws a `LinkError`. */
export async function readOpening(): Promise<Opening | undefined> {
  // A page that frames this one chooses its fragment, and must not choose its code.
  const fragment = IS_EMBED ? undefined : fragmentIn(location.hash);
  if (fragment !== undefined) {
    const { decodeFragment } = await import('../../core/links/fragment.ts');
    return { playground: decodeFragment(fragment) };
  }
  const id = IS_STATIC ? undefined : idInPath(location.pathname);
  if (id === undefined) return undefined;
  const link = await fetchLink(location.origin, id);
  return { playground: link, link };
}
