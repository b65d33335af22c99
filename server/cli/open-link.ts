import { decodeFragment } from '../../core/links/fragment.ts';
import { fetchLink, fragmentIn, idInPath, LinkError, playgroundOf } from '../../core/links/link.ts';
import type { Playground } from '../../core/playground.ts';
import { UsageError } from './options.ts';
import { inert } from './terminal.ts';

/** A self-contained link is read without any network. */
export async function openLink(address: string): Promise<Playground> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const [fragment, id] = [fragmentIn(url?.hash ?? ''), idInPath(url?.pathname ?? '')];
  try {
    if (fragment !== undefined) return decodeFragment(fragment);
    if (url && id !== undefined) return playgroundOf(await fetchLink(url.origin, id));
  } catch (error) {
    // The message may be another server's.
    throw error instanceof LinkError ? new UsageError(inert(error.message)) : error;
  }
  throw new UsageError(`${address} is not a Lanewise link, which has /k/ or #k= in it.`);
}
