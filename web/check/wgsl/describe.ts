import { ArrayInfo, StructInfo, type TypeInfo } from 'wgsl_reflect';
import type { Triple } from '../../../core/device.ts';
import { diagnostic, type Diagnostic, type Finding } from '../../../core/diagnostics.ts';
import { tripleAt } from '../../../core/indices.ts';
import type { SourceFile } from '../../../core/source/files.ts';
import { formatCount, formatIndex } from '../../../core/wording.ts';
import type { Conflict } from './conflicts.ts';
import type { TracedAccess } from './trace.ts';

export interface Setting {
  files: readonly SourceFile[];
  kernel: string;
  launch: number;
  groups: Triple;
  threads: Triple;
  space: 'workgroup' | 'storage';
  isWrapped: boolean;
}

/** A line of the module, which is the files joined. */
export function placeIn(
  files: readonly SourceFile[],
  line: number,
): { file: string | null; line: number | null } {
  let rest = line;
  for (const { name, text } of line > 0 ? files : []) {
    const lines = text.split('\n').length;
    if (rest <= lines) return { file: name, line: rest };
    rest -= lines;
  }
  return { file: null, line: null };
}

function indexAt(type: TypeInfo | undefined, offset: number): string {
  if (type instanceof ArrayInfo && type.stride > 0)
    return `[${Math.floor(offset / type.stride)}]${indexAt(type.format, offset % type.stride)}`;
  const member =
    type instanceof StructInfo && type.members.findLast((each) => each.offset <= offset);
  return member ? `.${member.name}${indexAt(member.type, offset - member.offset)}` : '';
}

function adviceFor({ earlier, later, isBenign }: Conflict, space: Setting['space']): string {
  if (isBenign)
    return 'They store the same value, so it is harmless in practice. atomicStore makes it defined.';
  if (earlier.workgroup !== later.workgroup)
    return 'No barrier orders two workgroups. Use an atomic, or split the work into two launches.';
  if (earlier.line === later.line)
    return `Use an atomic, or read into a variable, call ${space}Barrier(), and only then write.`;
  return `Put ${space}Barrier() between the two, where every invocation reaches it.`;
}

export function describeRace(conflict: Conflict, setting: Setting): Diagnostic {
  const { earlier, later, offset, isBenign, invocations } = conflict;
  const { files, kernel, launch, groups, threads, space, isWrapped } = setting;
  const { variable } = later;
  const index = isWrapped ? '' : indexAt((later.stored ?? earlier.stored)?.type, offset);
  const sideOf = ({
    line,
    writes,
    workgroup,
    invocation,
  }: TracedAccess): Finding['sides'][number] => ({
    ...placeIn(files, line),
    action: `${writes ? 'writes' : 'reads'} ${variable}${index}`,
    moment: {
      ...{ launch, block: tripleAt(workgroup, groups), thread: tripleAt(invocation, threads) },
      ...{ instruction: { line: 0, column: 0 }, clock: 0 },
    },
  });
  const [own, other] = [sideOf(later), sideOf(earlier)];
  const isAcross = earlier.workgroup !== later.workgroup;
  const who = ({ moment }: typeof own): string =>
    formatIndex(moment.thread) + (isAcross ? ` of workgroup ${formatIndex(moment.block)}` : '');
  const summary = `Invocation ${who(own)} ${own.action} while invocation ${who(other)} ${earlier.writes ? 'writes' : 'reads'} it (line ${other.line}), with ${isAcross ? 'nothing to order them' : `no ${space}Barrier() between`}.`;
  const advice = adviceFor(conflict, space);
  const more = invocations.size - 1;
  const message = `${summary} ${advice}${more > 0 ? ` ${formatCount(more)} more like it.` : ''}`;
  const related = [
    { file: other.file, line: other.line, message: `Invocation ${who(other)} ${other.action}.` },
  ];
  return {
    ...diagnostic(isBenign ? 'warning' : 'error', 'race', message, {
      file: own.file,
      line: own.line,
      related,
    }),
    finding: { summary, advice, more, kernel, variable, index, sides: [own, other] },
  };
}
