import {
  scopeAt,
  type DebugInfo,
  type Scope,
  type SourceFunction,
  type SourceVariable,
} from '../debug/variables.ts';
import { flatten, type Instruction, type SourcePosition } from '../parse/syntax.ts';
import { namesIn } from '../program/call-graph.ts';
import type { Assignment } from './assignments.ts';

/**
 * NVIDIA's debug information leaves out two kinds of assignment: one of a comparison, as in
 * `flag = a < b`, and one whose value is never used. Either would leave the old value in view, so they
 * are found in the source. A comparison's result is then taken, and anything else is marked as lost.
 */

const lostAt = (index: number): Assignment => ({ index, side: 'before', holder: { kind: 'none' } });

function isTruth({ opcode, operands: [, yes, no] }: Instruction): boolean {
  return (
    opcode === 'selp' &&
    [yes, no].map((each) => (each?.kind === 'integer' ? each.value : '')).join() === '1,0'
  );
}

function routineOf(scope: Scope): Scope {
  return scope.routine ? scope : routineOf(scope.parent!);
}

/** Whether the name, in the inner scope, means the outer scope's variable. */
function sees(inner: Scope | undefined, name: string, outer: Scope): boolean {
  if (!inner || inner === outer) return inner === outer;
  const hides = inner.routine ?? inner.variables.some((other) => other.name === name);
  return !hides && sees(inner.parent, name, outer);
}

export class SilentAssignments {
  /** By instruction. */
  private readonly positions: (SourcePosition | undefined)[] = [];
  private readonly scopes: Scope[];

  constructor(
    private readonly info: DebugInfo,
    private readonly source: SourceFunction,
    /** The instructions that write each register. */
    private readonly definitions: ReadonlyMap<string, readonly number[]>,
  ) {
    let position: SourcePosition | undefined;
    for (const statement of flatten(source.ptx.body ?? [])) {
      if (statement.kind === 'location' && statement.source.line > 0) position = statement.source;
      if (statement.kind === 'instruction') this.positions.push(position);
    }
    this.scopes = this.positions.map((_, index) => scopeAt(source.body, index));
  }

  of(variable: SourceVariable, scope: Scope, described: readonly Assignment[]): Assignment[] {
    const { name, location } = variable;
    const text = this.info.codeLines(routineOf(scope).routine!.file);
    // To assign to a reference changes memory, and not the reference.
    const isReference = variable.type.kind === 'pointer' && variable.type.isReference;
    if (!text || isReference || !/^\w+$/.test(name)) return [];
    const code = this.linesOf(name, scope);
    const lines = [...code.keys()].sort((a, b) => a - b);
    const told = described
      .map(({ index, side }) => index - Number(side === 'before'))
      .filter((index) => !this.merges(index, 0) && !this.merges(index, 1))
      .map((index) => this.positions[index]?.line);
    const assigning = assigningLines(variable, text, lines.at(-1) ?? 0);
    // With one value and one register there is nothing to leave out.
    if (location.kind === 'register' && assigning.length + Number(variable.isParameter) <= 1)
      return [];

    return [...new Set(assigning)].flatMap((line): Assignment[] => {
      const indices = code.get(line);
      const [written, known] = [assigning, told].map(
        (all) => all.filter((at) => at === line).length,
      );
      if (known! >= written!) return [];
      // Which of several is left out cannot be told, so none of them counts.
      if (indices && written! > 1)
        return indices.filter((index) => !this.isJump(index)).map((index) => lostAt(index + 1));
      if (indices) return this.onLine(name, text[line - 1]!, indices);
      const isAnothers = this.positions.some(
        (at, index) => at?.line === line && routineOf(this.scopes[index]!) === routineOf(scope),
      );
      if (isAnothers) return [];
      // The line has no code, so it is not known which threads pass it.
      const before = code.get(lines.findLast((each) => each < line) ?? 0) ?? [];
      const next = lines.find((each) => each > line && told.includes(each)) ?? Infinity;
      const after = lines.filter((each) => each > line && each <= next);
      const last = before.findLast((index) => !this.isJump(index));
      // The ways through the line before meet just after it, which at a loop's end is on no later line.
      const ends = [last, before.at(-1)].filter((index) => index !== undefined);
      return [
        ...ends.map((index) => lostAt(index + 1)),
        ...after.map((each) => lostAt(code.get(each)![0]!)),
      ];
    });
  }

  /**
   * Where ways meet, each copies its value into one register (operand 0), which is then copied out
   * (operand 1). The copies have the line that happens to be near, and assign nothing.
   */
  merges(index: number, operand: 0 | 1): boolean {
    const { opcode, operands = [] } = this.source.instructions[index] ?? {};
    const [register = ''] = namesIn(operands[operand]);
    return opcode === 'mov' && (this.definitions.get(register)?.length ?? 0) > 1;
  }

  private isJump(index: number): boolean {
    return this.source.instructions[index]!.opcode === 'bra';
  }

  /** The instructions of each line on which the name means this scope's variable. */
  private linesOf(name: string, scope: Scope): Map<number, number[]> {
    const lines = new Map<number, number[]>();
    for (let index = scope.from; index < scope.to; index++) {
      const at = this.positions[index];
      if (!at?.column || !sees(this.scopes[index], name, scope)) continue;
      if (!lines.has(at.line)) lines.set(at.line, []);
      lines.get(at.line)!.push(index);
    }
    return lines;
  }

  private onLine(name: string, text: string, indices: readonly number[]): Assignment[] {
    const { instructions } = this.source;
    const last = indices.findLast((index) => !/^(?:mov|bra)$/.test(instructions[index]!.opcode));
    const isSole =
      text.match(/(?<![=!<>])=(?!=)/g)?.length === 1 &&
      new RegExp(`\\b${name}\\s*=(?!=)`).test(text);
    if (isSole && last !== undefined && isTruth(instructions[last]!)) {
      const [register = ''] = namesIn(instructions[last]!.operands[0]);
      return [{ index: last, side: 'after', holder: { kind: 'register', register } }];
    }
    return indices
      .filter((index, at) => indices[at - 1] !== index - 1)
      .map((start) => {
        while (this.merges(start, 1)) start++;
        return lostAt(start);
      });
  }
}

/** A line for each assignment. A statement's code goes by its first line, and so does what it assigns. */
function assigningLines(
  { name, line: declared, isParameter }: SourceVariable,
  text: readonly string[],
  last: number,
): number[] {
  const step = String.raw`(?:\+\+|--)`;
  const forms = [
    String.raw`(?=${name})(?<=(?:^|[;,({}):=?]|\belse|\bdo)\s*)${name}\s*(?:[-+*/%&|^]|<<|>>)?=(?!=)`,
    String.raw`(?<![.\w]|->)${name}\s*${step}`,
    String.raw`${step}\s*${name}\b(?!\s*(?:[.[]|->))`,
  ];
  const declares = String.raw`\b${name}\s*(?:=(?!=)|[{(])`;
  const lines: number[] = [];
  for (let line = Math.max(1, declared); line <= last; line++) {
    const code = text[line - 1] ?? '';
    if (!code.includes(name) || /^\s*#/.test(code)) continue;
    const pattern = [...forms, ...(line === declared && !isParameter ? [declares] : [])].join('|');
    let first = line;
    while (/[-+*/,=(&|?]\s*$/.test(text[first - 2] ?? '')) first--;
    lines.push(...(code.match(new RegExp(pattern, 'g')) ?? []).map(() => first));
  }
  return lines;
}
