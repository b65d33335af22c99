/** Turns a text file's bytes into text with plain line ends, whichever editor saved it. */
export function decodeText(bytes: Uint8Array): string {
  const wide = utf16Encoding(bytes);
  if (wide) return normalizeText(new TextDecoder(wide).decode(bytes));
  try {
    return normalizeText(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    return normalizeText(decodeWindows1252(bytes.subarray(hasMark ? 3 : 0)));
  }
}

export function normalizeText(text: string): string {
  return text.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n');
}

function utf16Encoding(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // With no byte-order mark: source is mostly ASCII, so one byte of most pairs is zero.
  const sample = bytes.subarray(0, 1024);
  const zeros = (parity: number): number =>
    sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  if (zeros(1) > sample.length / 4 && zeros(0) < sample.length / 32) return 'utf-16le';
  if (zeros(0) > sample.length / 4 && zeros(1) < sample.length / 32) return 'utf-16be';
  return undefined;
}

// Bytes 0x80 to 0x9f, where Windows keeps its curly quotes. Node 20's decoder leaves them as Latin-1.
const WINDOWS_RANGE = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

function decodeWindows1252(bytes: Uint8Array): string {
  const text = new TextDecoder('latin1').decode(bytes);
  return text.replace(/[\x80-\x9f]/g, (char) => WINDOWS_RANGE.charAt(char.charCodeAt(0) - 0x80));
}

export function decodeBase64(text: string): Uint8Array {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

export function encodeBase64(bytes: Uint8Array): string {
  // A multiple of three, so that no piece but the last is padded.
  const piece = 3 * 4096;
  let text = '';
  for (let at = 0; at < bytes.length; at += piece) {
    text += btoa(String.fromCharCode(...bytes.subarray(at, at + piece)));
  }
  return text;
}
