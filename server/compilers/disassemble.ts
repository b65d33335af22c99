import { failure } from '../../core/diagnostics.ts';
import type { Listing } from '../../core/listing.ts';
import { qualifiedName } from '../../ptx/demangle.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';

const MOST_BYTES = 32 * 1024 ** 2;
const MEMORY_BYTES = 2 * 1024 ** 3;

export async function disassemble(
  nvdisasm: string,
  cubin: Uint8Array,
  sandbox: Sandbox,
  signal: AbortSignal,
): Promise<string> {
  signal.throwIfAborted();
  const script = 'cat > "$TMPDIR/code" && "$0" --print-code --print-line-info "$TMPDIR/code"';
  const child = sandbox.start({
    command: ['sh', '-c', script, nvdisasm],
    readable: [nvdisasm],
    memoryBytes: MEMORY_BYTES,
  });
  child.channel(0).end(cubin);
  const { stdout, stderr, exit } = await child.finish(MOST_BYTES, 4096, signal);
  if (stdout.length > MOST_BYTES)
    throw failure('limit', 'code-size', 'The machine code is larger than 32 MiB as text.');
  if (exit.status === 0) return stdout.toString();
  throw failure(
    'host-error',
    'nvdisasm',
    `nvdisasm stopped with status ${exit.status}. ${stderr.toString()}`.trim(),
  );
}

/** What ptxas makes of PTX for an architecture, which may be older than its target. Empty where it refuses. */
export async function assemble(
  ptxas: string,
  ptx: string,
  architecture: number,
  sandbox: Sandbox,
  signal: AbortSignal,
): Promise<Listing['kernels']> {
  signal.throwIfAborted();
  // Code that calls what it lacks, as OpenCL's printf, assembles only as an object to be linked.
  const once = `"$0" -v -arch=sm_${architecture} -o "$TMPDIR/out" "$TMPDIR/code.ptx"`;
  const child = sandbox.start({
    command: [
      'sh',
      '-c',
      `cat > "$TMPDIR/code.ptx" && { ${once} 2>&1 || ${once} -c 2>&1; }`,
      ptxas,
    ],
    readable: [ptxas],
    memoryBytes: MEMORY_BYTES,
  });
  const retarget = (line: string, target: string): string =>
    Number(target) > architecture ? `.target sm_${architecture}` : line;
  child.channel(0).end(ptx.replace(/^\.target sm_(\d+)/m, retarget));
  const { stdout, exit } = await child.finish(MOST_BYTES, 4096, signal);
  return exit.status === 0 ? readResources(stdout.toString(), {}) : [];
}

/** Reads what `ptxas -v` says of each kernel. */
export function readResources(log: string, instances: Record<string, string>): Listing['kernels'] {
  const [, ...reports] = log.split(/Compiling entry function '/);
  return reports.map((report) => {
    const symbol = report.slice(0, report.indexOf("'"));
    const amount = (pattern: RegExp): number => Number(pattern.exec(report)?.[1] ?? 0);
    return {
      name:
        Object.keys(instances).find((name) => instances[name] === symbol) ?? qualifiedName(symbol),
      symbol,
      registers: amount(/Used (\d+) registers/),
      sharedBytes: amount(/\b(\d+) bytes smem/),
      stackBytes: amount(/\b(\d+) bytes stack frame/),
      spillBytes: amount(/\b(\d+) bytes spill stores/),
    };
  });
}
