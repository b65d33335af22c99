import type { Limits } from '../../core/limits.ts';
import { largestMessage, largestWithoutData } from '../../core/protocol.ts';
import { formatBytes } from '../../core/wording.ts';
import { Refusal } from './access.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const CONTENT_KEY = /"(?:text|base64)"\s*:\s*$/;
const SHORTEST_CONTENT = 1024;

export function tooLarge(limits: Limits): Refusal {
  const [rest, data] = [largestWithoutData(limits), limits.dataBytes].map(formatBytes);
  const message = `The request is too large. This server takes ${data} of data files (--max-data), and ${rest} of everything else.`;
  return new Refusal(413, 'too-large', message);
}

/** Only files may make a message large: as much JSON of small objects would fill the server's heap. */
export function checkMessageSize(json: Buffer, limits: Limits, encoding = 'utf-8'): void {
  const most = largestWithoutData(limits);
  if (json.length <= most) return;
  if (json.length > largestMessage(limits) || encoding !== 'utf-8') throw tooLarge(limits);
  let contents = 0;
  for (let at = 0; at < json.length; at++) {
    if (at - contents > most) throw tooLarge(limits);
    if (json[at] !== QUOTE) continue;
    const start = at++;
    while (at < json.length && json[at] !== QUOTE) at += json[at] === BACKSLASH ? 2 : 1;
    if (at - start < SHORTEST_CONTENT) continue;
    if (CONTENT_KEY.test(json.toString('latin1', Math.max(0, start - 64), start)))
      contents += at - start;
  }
  if (json.length - contents > most) throw tooLarge(limits);
}
