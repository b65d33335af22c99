import { compilerInput } from '../../core/links/changes.ts';
import { precompiledSchema, type Link, type Precompiled } from '../../core/links/link.ts';
import type { Playground, RunRequest } from '../../core/playground.ts';
import { sameKernelName } from '../../core/signature.ts';
import { isRecord } from '../../core/validation.ts';
import type { Execution, Executor } from '../executor.ts';
import { HOME, IS_STATIC } from './address.ts';

function serves(
  stored: Precompiled,
  { defines, kernelNames }: NonNullable<RunRequest['emitPtx']>,
): boolean {
  const isBuilt = (name: string): boolean =>
    stored.kernelNames.some((built) => sameKernelName(built, name));
  return JSON.stringify(stored.defines) === JSON.stringify(defines) && kernelNames.every(isBuilt);
}

/** Answers the simulator's compiles from a link's stored PTX or the static site's, and passes on the rest. */
export class PrecompiledCode implements Executor {
  private readonly fetched = new Map<string, Promise<unknown>>();

  constructor(
    private readonly server: Executor,
    private readonly origin: () => Promise<Link | undefined>,
    private readonly isUntouched: () => boolean,
  ) {}

  async run(request: RunRequest, execution: Execution): Promise<void> {
    const found = await this.find(request);
    if (!found || !request.emitPtx || !serves(found, request.emitPtx)) {
      if (execution.background && this.isUntouched())
        return execution.sink({ type: 'done', outcome: 'cancelled', totalMs: 0 });
      return this.server.run(request, execution);
    }
    for (const diagnostic of found.diagnostics) execution.sink({ type: 'diagnostic', diagnostic });
    execution.sink({ type: 'ptx', code: found.code });
    execution.sink({ type: 'done', outcome: 'ok', totalMs: 0 });
  }

  /** Fetched as soon as a link opens, so that it still runs if the network then goes. */
  ofLink({ id, hasCode }: Link): Promise<unknown> {
    return hasCode ? this.fetchOnce(`/api/links/${id}/code`) : Promise.resolve(undefined);
  }

  private async find(request: RunRequest): Promise<Precompiled | undefined> {
    const input = compilerInput(request);
    let stored: unknown;
    if (IS_STATIC) {
      const byInput = await this.fetchOnce(new URL('compiled/index.json', HOME).href);
      const name = isRecord(byInput) ? byInput[request.files[0]!.name] : undefined;
      const entry =
        typeof name === 'string' && (await this.fetchOnce(new URL(`compiled/${name}`, HOME).href));
      if (isRecord(entry) && compilerInput(entry as Playground) === input) stored = entry;
    } else {
      const link = await this.origin();
      if (link && compilerInput(link) === input) stored = await this.ofLink(link);
    }
    return precompiledSchema.safeParse(stored).data;
  }

  private fetchOnce(address: string): Promise<unknown> {
    if (!this.fetched.has(address)) {
      const fetching = fetch(address).then((response) => {
        if (!response.ok) throw new Error(response.statusText);
        return response.json();
      });
      this.fetched.set(
        address,
        fetching.catch(() => void this.fetched.delete(address)),
      );
    }
    return this.fetched.get(address)!;
  }
}
