import { deflateSync, Inflate, strFromU8, strToU8 } from 'fflate';
import { playgroundSchema, type Playground } from '../playground.ts';
import { decodeBase64, encodeBase64 } from '../source/decode.ts';
import { hasTooManyParts, nestsDeeperThan } from '../validation.ts';
import { formatBytes, formatCount } from '../wording.ts';
import { LinkError, newerLink, playgroundOf } from './link.ts';

/**
 * A self-contained link ends in `#k=VERSION.LENGTH.CHECK.DATA`. DATA is the playground's JSON, deflated,
 * in base64url. LENGTH and CHECK, which are of DATA, tell a link that was cut short from a damaged one.
 */

const VERSION = 1;
export const LARGEST_EXPANDED = 4 * 1024 ** 2;
/** Chromium opens no address of more than 2 MiB, and Firefox none of more than 1 MiB. */
const LONGEST = 1_000_000;
/** Deflate expands at most a thousandfold, so no piece gives much more than a megabyte. */
const PIECE_BYTES = 1024;
export const DEEPEST_LAUNCH = 64;

/** FNV-1a. */
function checkOf(data: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < data.length; at++) hash = Math.imul(hash ^ data.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

function tooLarge(what: string): LinkError {
  return new LinkError(
    'too-large',
    `${what}, the most that a self-contained link holds. A stored link takes more.`,
  );
}

/** Without its `#`. Throws a `LinkError` if the playground is too large. */
export function encodeFragment(playground: Playground): string {
  const json = strToU8(JSON.stringify(playgroundOf(playground)));
  if (json.length > LARGEST_EXPANDED)
    throw tooLarge(`The playground is larger than ${formatBytes(LARGEST_EXPANDED)}`);
  const data = encodeBase64(deflateSync(json, { level: 9 }))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replace(/=+$/, '');
  if (data.length > LONGEST)
    throw tooLarge(`The address would have more than ${formatCount(LONGEST)} characters`);
  return `k=${VERSION}.${data.length}.${checkOf(data)}.${data}`;
}

function expand(bytes: Uint8Array): string {
  const whole = new Uint8Array(LARGEST_EXPANDED);
  let length = 0;
  const inflater = new Inflate((piece) => {
    if (length + piece.length > whole.length)
      throw tooLarge(`This link expands past ${formatBytes(whole.length)}`);
    whole.set(piece, length);
    length += piece.length;
  });
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    inflater.push(bytes.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= bytes.length);
  }
  return strFromU8(whole.subarray(0, length));
}

/** Takes what follows `k=`. Throws a `LinkError`. */
export function decodeFragment(written: string): Playground {
  const damaged = new LinkError(
    'damaged',
    'This link was changed on its way here. Ask for it again, perhaps as a stored link.',
  );
  const [version = '', length = '', check, rest] = written.split('.');
  if (Number(version) > VERSION) throw newerLink();
  if (!/^\d*$/.test(version + length)) throw damaged;
  // Whatever follows the stated length is a sentence's punctuation.
  const data = /^[\w-]*/.exec(rest ?? '')![0].slice(0, Number(length));
  if (rest === undefined || data.length < Number(length)) {
    const missing =
      rest === undefined
        ? 'nearly all of it is'
        : `its last ${formatCount(Number(length) - data.length)} characters are`;
    throw new LinkError(
      'truncated',
      `This link is cut short: ${missing} missing. Copy the whole address again, or ask for a stored link.`,
    );
  }
  if (Number(version) !== VERSION || checkOf(data) !== check) throw damaged;
  try {
    const json: unknown = JSON.parse(
      expand(decodeBase64(data.replaceAll('-', '+').replaceAll('_', '/'))),
    );
    if (nestsDeeperThan(json, DEEPEST_LAUNCH) || hasTooManyParts(json)) throw damaged;
    return playgroundSchema.parse(json);
  } catch (error) {
    throw error instanceof LinkError ? error : damaged;
  }
}
