import { flatten, type Instruction, type Operand } from '../parse/syntax.ts';
import type { ModuleLayout } from './module-layout.ts';

export function namesIn(operand: Operand | undefined): string[] {
  if (operand?.kind === 'name') return [operand.name];
  if (operand?.kind === 'address') return operand.base ? [operand.base] : [];
  if (operand?.kind === 'masked') return namesIn(operand.of);
  return operand && 'items' in operand ? operand.items.flatMap(namesIn) : [];
}

export function calleeOf({ operands }: Instruction): string {
  return namesIn(operands.find((operand) => operand.kind === 'name'))[0] ?? '';
}

/** Strongly connected components, each listed before all that lead to it. Nothing recurses, since chains may be long. */
export function components<Node>(
  roots: Iterable<Node>,
  next: (node: Node) => readonly Node[],
): Node[][] {
  const found: Node[][] = [];
  const open: Node[] = [];
  const depth = new Map<Node, number>();
  const path: { node: Node; rest: Node[]; start: number; lowest: number }[] = [];
  const enter = (node: Node): void => {
    depth.set(node, open.length);
    path.push({ node, rest: [...next(node)], start: open.length, lowest: open.length });
    open.push(node);
  };
  for (const root of roots) {
    if (!depth.has(root)) enter(root);
    for (let step; (step = path.at(-1));) {
      const neighbour = step.rest.pop();
      if (neighbour !== undefined) {
        if (depth.has(neighbour)) step.lowest = Math.min(step.lowest, depth.get(neighbour)!);
        else enter(neighbour);
        continue;
      }
      path.pop();
      if (step.lowest === step.start) {
        found.push(open.splice(step.start));
        for (const node of found.at(-1)!) depth.set(node, Infinity);
      } else path.at(-1)!.lowest = Math.min(path.at(-1)!.lowest, step.lowest);
    }
  }
  return found;
}

/** Who may call whom. A call through a pointer may reach any function whose address is taken. */
export class CallGraph {
  private readonly callees = new Map<string, string[]>();

  constructor({ functions, globals }: ModuleLayout) {
    const isCallable = (name: string): boolean =>
      Boolean(functions.get(name)?.body) && !functions.get(name)!.isKernel;
    const pointedTo = new Set(
      globals.flatMap(({ initializer }) => namesIn(initializer)).filter(isCallable),
    );
    const callsPointers: string[] = [];
    for (const { name, body = [] } of functions.values()) {
      const called = new Set<string>();
      for (const statement of flatten(body)) {
        if (statement.kind !== 'instruction') continue;
        if (statement.opcode === 'call') called.add(calleeOf(statement));
        else
          for (const used of statement.operands.flatMap(namesIn).filter(isCallable))
            pointedTo.add(used);
      }
      if ([...called].some((callee) => !functions.has(callee))) callsPointers.push(name);
      this.callees.set(name, [...called].filter(isCallable));
    }
    for (const name of callsPointers) this.callees.get(name)!.push(...pointedTo);
  }

  calledBy(name: string): string[] {
    return this.callees.get(name) ?? [];
  }

  /** What a kernel can reach, callers first, with functions that recurse into each other together. */
  reachedFrom(kernel: string): string[][] {
    return components([kernel], (name) => this.calledBy(name)).reverse();
  }
}
