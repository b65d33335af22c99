import { diagnosticSchema } from '../diagnostics.ts';
import { ptxCodeSchema } from '../events.ts';
import { buildOptionsSchema, playgroundSchema, type Playground } from '../playground.ts';
import { isRecord } from '../validation.ts';
import { z } from '../zod.ts';
import { keptResultSchema } from './result.ts';

/** What a link holds. Every later release must go on reading each version of it. */

export const LINK_VERSION = 1;
export const ID_LENGTH = 12;
/** Without the letters that are mistaken for digits or for each other. */
export const ID_ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';
export const LONGEST_TITLE = 200;
export const LONGEST_NOTES = 100_000;

const idSchema = z
  .string()
  .regex(new RegExp(`^[${ID_ALPHABET}]{${ID_LENGTH},52}$`), "this is not a link's id");

/** The body of `POST /api/links`. All of it, and nothing else, decides the id. */
export const newLinkSchema = playgroundSchema.extend({
  title: z
    .string()
    .max(LONGEST_TITLE, `a title has at most ${LONGEST_TITLE} characters`)
    .optional(),
  notes: z.string().max(LONGEST_NOTES, `notes have at most ${LONGEST_NOTES} characters`).optional(),
  /** The link that this was forked from. */
  parent: idSchema.optional(),
  /** What the author saw. The server does not vouch for it. */
  result: keptResultSchema.optional(),
});
export type NewLink = z.infer<typeof newLinkSchema>;

export const sharedSchema = z.object({ id: idSchema, url: z.string() });
export type Shared = z.infer<typeof sharedSchema>;

/** The answer of `GET /api/links/ID`. */
export const linkSchema = newLinkSchema.extend({
  id: idSchema,
  version: z.literal(LINK_VERSION),
  createdAt: z.string(),
  /** Whether `/api/links/ID/code` has its PTX. */
  hasCode: z.boolean(),
});
export type Link = z.infer<typeof linkSchema>;

/** Both builds of a playground's PTX, with the options that its launch gave them. */
export const precompiledSchema = buildOptionsSchema.extend({
  kernelNames: z.array(z.string()),
  /** A hash of the sources and flags that it was made from. */
  input: z.string(),
  code: ptxCodeSchema,
  diagnostics: z.array(diagnosticSchema),
});
export type Precompiled = z.infer<typeof precompiledSchema>;

const PROBLEMS = [
  'unknown',
  'truncated',
  'damaged',
  'newer',
  'removed',
  'too-large',
  'unreachable',
] as const;
export type LinkProblem = (typeof PROBLEMS)[number];

/** Why a link does not open. On the wire its code is `link-` and the problem. */
export class LinkError extends Error {
  constructor(
    readonly problem: LinkProblem,
    message: string,
  ) {
    super(message);
  }
}

export function newerLink(): LinkError {
  return new LinkError(
    'newer',
    'This link was made by a newer Lanewise than this one, which must be updated to open it.',
  );
}

/** The id in an address, in any case and without the punctuation that a sentence adds. */
export function readId(written: string): string {
  const id = written.toLowerCase().replace(/(?<![^\da-z])[^\da-z]+$/, '');
  if (idSchema.safeParse(id).success) return id;
  if (id.length < ID_LENGTH && new RegExp(`^[${ID_ALPHABET}]*$`).test(id)) {
    const message = `This link is cut short: its id has ${id.length} of ${ID_LENGTH} characters. Copy the whole address again.`;
    throw new LinkError('truncated', message);
  }
  throw new LinkError(
    'unknown',
    'This is not the id of a link. Check the address for a mistyped character.',
  );
}

/** Where a stored link's address points: `/k/ID`, `/embed/ID` or the API's own. */
export function idInPath(path: string): string | undefined {
  return /^\/(?:k|embed|api\/links)\/([^/]*)\/?$/.exec(path)?.[1];
}

/** What follows `#k=` in a self-contained link's address. */
export function fragmentIn(hash: string): string | undefined {
  return /^#k(?:=|%3D|$)(.*)/is.exec(hash)?.[1];
}

/** Throws a `LinkError`. */
export async function fetchLink(origin: string, written: string): Promise<Link> {
  const address = `${origin}/api/links/${readId(written)}`;
  const response = await fetch(address).catch(() => undefined);
  const body: unknown = await response?.json().catch(() => undefined);
  if (!response?.ok || !isRecord(body)) {
    const { code, message } =
      isRecord(body) && isRecord(body.error) ? body.error : { code: '', message: null };
    const problem = PROBLEMS.find((each) => code === `link-${each}`) ?? 'unreachable';
    throw new LinkError(
      problem,
      typeof message === 'string' ? message : `No Lanewise answers at ${origin}.`,
    );
  }
  if (Number(body.version) > LINK_VERSION) throw newerLink();
  const parsed = linkSchema.safeParse(body);
  if (!parsed.success)
    throw new LinkError('damaged', 'The server sent something that is not a link.');
  return parsed.data;
}

/** Throws an error with the server's reason. */
export async function postLink(
  origin: string,
  link: NewLink,
  token: string | undefined,
): Promise<Shared> {
  const headers = {
    'Content-Type': 'application/json',
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const sending = fetch(`${origin}/api/links`, {
    method: 'POST',
    headers,
    body: JSON.stringify(link),
  });
  const body: unknown = await sending.then((response) => response.json()).catch(() => undefined);
  const parsed = sharedSchema.safeParse(body);
  if (parsed.success) return parsed.data;
  const reason = isRecord(body) && isRecord(body.error) ? body.error.message : undefined;
  throw new Error(typeof reason === 'string' ? reason : `No Lanewise answers at ${origin}.`);
}

export function playgroundOf({
  files,
  launch,
  flags,
  argv,
  stdin,
  title,
  notes,
}: Playground): Playground {
  return { files, launch, flags, argv, stdin, title, notes };
}
