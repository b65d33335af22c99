import { webcrypto } from 'node:crypto';
import { promisify } from 'node:util';
import { deflate, inflate } from 'node:zlib';
import { LINK_VERSION, type NewLink } from '../../core/links/link.ts';

/** A link is stored as parts, each a deflated JSON text, so that forks share their unchanged files. */

export interface Part {
  /** `head`, `result`, `code`, or a file's place among the files. */
  name: string;
  digest: Buffer;
  deflated: Buffer;
}

export interface PackedLink {
  digest: Buffer;
  title: string;
  /** For previews. */
  summary: string;
  parts: Part[];
}

const SUMMARY_LENGTH = 200;

// Hashing and deflating happen off the main thread, since a data file may be very large.
async function sha256(bytes: Buffer): Promise<Buffer> {
  return Buffer.from(await webcrypto.subtle.digest('SHA-256', bytes));
}

export async function packPart(name: string, value: unknown): Promise<Part> {
  const json = Buffer.from(JSON.stringify(value));
  const level = json.length > 1024 ** 2 ? 1 : 6;
  const [digest, deflated] = await Promise.all([sha256(json), promisify(deflate)(json, { level })]);
  return { name, digest, deflated };
}

export function unpackPart({ deflated }: Pick<Part, 'deflated'>): Promise<Buffer> {
  return promisify(inflate)(deflated);
}

/** The order of these fields is part of the format, since it decides the id. An empty field counts as absent. */
export async function packLink(link: NewLink): Promise<PackedLink> {
  const { files, launch, flags, argv, stdin, title, notes, parent, result } = link;
  const given = <T extends { length: number }>(value: T | undefined): T | undefined =>
    value?.length ? value : undefined;
  const head = {
    version: LINK_VERSION,
    launch: launch ?? undefined,
    ...{ flags: given(flags), argv: given(argv), stdin: given(stdin) },
    ...{ title: given(title), notes: given(notes), parent },
  };
  const parts = await Promise.all([
    packPart('head', head),
    ...files.map(({ name, text, base64 }, index) =>
      packPart(String(index), { name, text, base64 }),
    ),
    ...(result ? [packPart('result', result)] : []),
  ]);
  const plainNotes = (notes ?? '')
    .slice(0, 4 * SUMMARY_LENGTH)
    .replace(/\]\([^)]*\)|^#+ |[*`[]/gm, '');
  return {
    digest: await sha256(Buffer.concat(parts.map(({ digest }) => digest))),
    title: title || files[0]!.name,
    summary: plainNotes.replace(/\s+/g, ' ').trim().slice(0, SUMMARY_LENGTH),
    parts,
  };
}

/** A link's JSON, joined from the stored texts without parsing them. `facts` go in beside its fields. */
export async function joinParts(
  parts: readonly Omit<Part, 'digest'>[],
  facts: object,
): Promise<Buffer> {
  const texts = new Map(
    await Promise.all(parts.map(async (part) => [part.name, await unpackPart(part)] as const)),
  );
  const pieces: (string | Buffer)[] = [
    JSON.stringify(facts).slice(0, -1),
    ',',
    texts.get('head')!.subarray(1, -1),
    ',"files":[',
  ];
  for (let index = 0, file; (file = texts.get(String(index))); index++)
    pieces.push(index > 0 ? ',' : '', file);
  pieces.push(']');
  if (texts.has('result')) pieces.push(',"result":', texts.get('result')!);
  return Buffer.concat(
    [...pieces, '}'].map((piece) => (typeof piece === 'string' ? Buffer.from(piece) : piece)),
  );
}
