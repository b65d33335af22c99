import type { SourceFile } from '../../core/source/files.ts';
import { codeOnly } from '../../core/source/scan.ts';
import type { SourceLine } from './surroundings.ts';

/** What only the program's text can tell: its names for things, and whether it uses a call's result. */

const HOST_CLOCKS =
  /\b(?:(?:steady_clock|high_resolution_clock|system_clock)::now|gettimeofday|clock_gettime|timespec_get|omp_get_wtime|clock|clock64|sdkGetTimerValue|sdkGetAverageTimerValue)\s*\(/;

export class HostSource {
  private readonly lines = new Map<string, string[]>();

  constructor(private readonly files: readonly SourceFile[]) {}

  /** Without its comments and strings. */
  textOf({ file, line }: SourceLine): string {
    return this.linesOf(file)[(line ?? 0) - 1] ?? '';
  }

  /** The variable that an allocating call sets, where the line has one such call. */
  variableSetAt(place: SourceLine, call: string): string | undefined {
    const pattern = String.raw`\b${asWritten(call)}\s*(?:<[^()]*>)?\(\s*(?:\([^()]*\)\s*|\w+_cast<[^()]*>\s*)?(?:\(\s*)?&\s*\(?([\w.]+(?:->\w+)*)\s*[,)]`;
    const [match, another] = this.textOf(place).matchAll(new RegExp(pattern, 'g'));
    return another ? undefined : match?.[1];
  }

  /** Whether a call is a statement of its own there. Inside a macro or a library, it is taken not to be. */
  discardsResult(place: SourceLine, call: string): boolean {
    const at = this.textOf(place).search(new RegExp(String.raw`\b${asWritten(call)}\b`));
    if (at < 0) return false;
    const earlier = this.linesOf(place.file)
      .slice(Math.max(0, place.line! - 20), place.line! - 1)
      .filter((line) => !/^\s*#/.test(line));
    let before = [...earlier, this.textOf(place).slice(0, at)].join(' ');
    // Brackets that have closed are the heads of ifs and loops, casts to void, or earlier calls.
    for (let shorter; (shorter = before.replace(/\([^()]*\)/g, '@')) !== before;) before = shorter;
    const statement = before.split(/[;{}]/).at(-1)!;
    const isInitializer = /(?:=|\b(?:auto|\w+_t|CUresult)\s+\w+)\s*\{\s*$/.test(before);
    return !isInitializer && !/[(=?]|\breturn\b|<</.test(statement);
  }

  /** The first line that reads a clock, other than for a seed. */
  findClock(): SourceLine | undefined {
    for (const { name } of this.files) {
      const index = this.linesOf(name).findIndex(
        (text) => HOST_CLOCKS.test(text) && !/srand|seed|curand_init|mt19937|_engine/i.test(text),
      );
      if (index >= 0) return { file: name, line: index + 1 };
    }
    return undefined;
  }

  private linesOf(file: string | null): string[] {
    const source = this.files.find(({ name }) => name === file);
    if (!source) return [];
    if (!this.lines.has(source.name)) {
      this.lines.set(source.name, codeOnly(source.text).split('\n'));
    }
    return this.lines.get(source.name)!;
  }
}

/** A pattern for a call's name, in CUDA or in HIP. */
function asWritten(call: string): string {
  const name = call === 'cudaHostAlloc' ? 'cuda(?:HostAlloc|HostMalloc|MallocHost)' : call;
  return name.replace(/^cuda/, '(?:cuda|hip)');
}
