import { diagnostic, type Diagnostic, type Severity } from '../../core/diagnostics.ts';
import { formatBytes } from '../../core/wording.ts';
import type { Allocation, Deed } from './allocations.ts';
import { HostSource } from './host-source.ts';
import type { CallSite, SourceLine, Surroundings } from './surroundings.ts';

const MOST_FINDINGS = 100;

const KIND_NAMES = {
  device: 'device memory',
  managed: 'managed memory',
  pinned: 'pinned host memory',
  registered: 'registered host memory',
};

/** Reports on the host's source lines, and has the words for what the reports are about. */
export class Findings {
  readonly source: HostSource;
  readonly reported: Diagnostic[] = [];
  private readonly seenSites = new Map<CallSite, Set<string>>();
  private readonly seen = new Set<string>();

  constructor(private readonly around: Surroundings) {
    this.source = new HostSource(around.files);
  }

  lineOf(site: CallSite): SourceLine {
    return this.around.locate([site])[0]!;
  }

  textOf(place: SourceLine): string {
    return this.source.textOf(place);
  }

  /** A line gets one report of each code, however often it runs. */
  report(finding: Diagnostic): void {
    const key = JSON.stringify([finding.code, finding.file, finding.line]);
    if (this.seen.has(key) || this.seen.size > MOST_FINDINGS) return;
    this.seen.add(key);
    this.reported.push(finding);
    const more = `There are more than ${MOST_FINDINGS} findings, and the rest are not shown.`;
    this.around.emit({
      type: 'diagnostic',
      diagnostic: this.seen.size > MOST_FINDINGS ? diagnostic('note', 'more', more) : finding,
    });
  }

  /** As `report`, but costs next to nothing after the first time. */
  once(
    severity: Severity,
    code: string,
    site: CallSite,
    word: () => { message: string; related?: Diagnostic['related'] | undefined },
  ): void {
    const codes = this.seenSites.get(site) ?? new Set();
    if (codes.has(code)) return;
    this.seenSites.set(site, codes.add(code));
    const { message, related = [] } = word();
    this.report(diagnostic(severity, code, message, { ...this.lineOf(site), related }));
  }

  /** `cudaFree at main.cu:12`. */
  describeDeed({ name, site }: Deed): string {
    const { file, line } = this.lineOf(site);
    return file ? `${name} at ${file}:${line}` : name;
  }

  /** The program's own name for it, where its source shows one. */
  nameOf({ variable, made }: Allocation): string | undefined {
    return variable ?? this.source.variableSetAt(this.lineOf(made.site), made.name);
  }

  /** `d_a (4 KiB of device memory from cudaMalloc at main.cu:9)`. */
  describe(allocation: Allocation): string {
    const { kind, bytes, made, variable } = allocation;
    const size = `${formatBytes(bytes)} of ${KIND_NAMES[kind]}`;
    if (variable) return `${variable} (${size})`;
    const [name, origin] = [this.nameOf(allocation), `${size} from ${this.describeDeed(made)}`];
    return name ? `${name} (${origin})` : `the ${origin}`;
  }

  historyOf({ made, freed, variable }: Allocation): Diagnostic['related'] {
    return [
      ...(variable ? [] : [{ ...this.lineOf(made.site), message: 'allocated here' }]),
      ...(freed ? [{ ...this.lineOf(freed.site), message: 'freed here' }] : []),
    ].filter(({ file }) => file);
  }
}
