import { RunFailure, type Diagnostic } from '../../core/diagnostics.ts';
import { kernelSteps } from '../../core/launch/schema.ts';
import { evaluateDefines, launchScope, type FileShapes } from '../../core/launch/scope.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import {
  ptxLines,
  sassLines,
  type ARCHITECTURES,
  type ListedLine,
  type Listing,
} from '../../core/listing.ts';
import type { RunRequest } from '../../core/playground.ts';
import { RunRecord } from '../../core/result.ts';
import type { Executor } from '../executor.ts';
import type { Workspace } from './workspace.svelte.ts';

export const TINTS = 8;

/** The compiled code of the workspace, while its pane is open. */
export class Listings {
  architecture: (typeof ARCHITECTURES)[number] = $state(80);
  form: 'ptx' | 'sass' = $state('ptx');
  listing: Listing | undefined = $state.raw();
  problems: Diagnostic[] = $state.raw([]);

  constructor(
    private readonly workspace: Workspace,
    private readonly server: Executor,
    private readonly shapes?: FileShapes,
  ) {}

  readonly lines: ListedLine[] = $derived.by(() => {
    const { listing, form, fileNames } = this;
    if (!listing) return [];
    return form === 'sass' && !listing.ptxOnly
      ? sassLines(listing.sass ?? '', fileNames)
      : ptxLines(listing.ptx, fileNames);
  });

  private fileNames: string[] = [];

  /** Reads all that the listing depends on, so an effect that calls it runs again on a change. */
  request(): RunRequest | RunFailure {
    const { files, flags, launch = { steps: [] } } = this.workspace;
    if (launch instanceof RunFailure) return launch;
    try {
      const defines = evaluateDefines(
        launch,
        launchScope(launch, DEFAULT_LIMITS, () => undefined, this.shapes),
      );
      const kernelNames = kernelSteps(launch.steps).map(({ kernel }) => kernel);
      return {
        files,
        flags: flags.split(/\s+/).filter(Boolean),
        emitPtx: { defines, kernelNames, listFor: this.architecture },
      };
    } catch (error) {
      if (error instanceof RunFailure) return error;
      throw error;
    }
  }

  async load(request: RunRequest | RunFailure, signal: AbortSignal): Promise<void> {
    const record = new RunRecord();
    if (request instanceof RunFailure) record.diagnostics = request.diagnostics;
    else await this.server.run(request, { signal, sink: (event) => record.add(event) });
    if (signal.aborted) return;
    this.fileNames = this.workspace.files.map(({ name }) => name);
    this.listing = record.listing;
    this.problems = record.listing ? [] : record.diagnostics;
  }
}
