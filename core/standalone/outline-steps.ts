import type { Argument } from '../device.ts';
import { bindArguments, type ArgumentContext } from '../launch/arguments.ts';
import { resolveGeometry } from '../launch/geometry.ts';
import { isLoop, type KernelStep, type Quantity, type Step } from '../launch/schema.ts';
import type { ScheduleInput } from '../launch/steps.ts';
import { compileExact } from '../launch/values.ts';
import type { Scalar } from '../scalar.ts';
import { findKernel, type ValueType } from '../signature.ts';
import { number, operation, whole, type Formula, type Variable } from './formula.ts';
import type { LaunchFormulas, Locals } from './launch-formulas.ts';
import type { Call, Member, OutlineStep, Passed } from './outline.ts';
import { cannotExport } from './targets.ts';

export function outlineSteps(
  steps: readonly Step[],
  input: ScheduleInput,
  formulas: LaunchFormulas,
  path = 'steps',
  outer?: Variable,
): OutlineStep[] {
  const locals: Locals = outer ? { variables: { iter: outer } } : {};
  return steps.map((step, index) => {
    const at = `${path}[${index}]`;
    if (!isLoop(step)) return new CallOutliner(step, at, input, formulas, locals).call();
    // Loops count their depth downwards, so that no sum's counter is taken for one of theirs.
    const counter: Variable = { kind: 'variable', name: 'iter', depth: (outer?.depth ?? 0) - 1 };
    return {
      counter,
      passes: whole(formulas.read(step.repeat, `${at}.repeat`, locals)),
      steps: outlineSteps(step.steps, input, formulas, `${at}.steps`, counter),
      swap: step.swap ?? [],
    };
  });
}

/** Binds a step as its first pass would, and notes the expression that each number came from. */
class CallOutliner {
  private readonly sources = new Map<string, Quantity>();
  private readonly context: ArgumentContext;

  constructor(
    private readonly step: KernelStep,
    private readonly path: string,
    input: ScheduleInput,
    private readonly formulas: LaunchFormulas,
    private readonly locals: Locals,
  ) {
    const { scope, kernels } = input;
    const kernel = findKernel(kernels, step.kernel);
    // Only a step that never runs gets here with a kernel that is not there.
    if (!kernel)
      throw cannotExport(`the source has no kernel called ${step.kernel}.`, `${path}.kernel`);
    const firstPass = locals.variables ? { ...scope, variables: { iter: () => 0 } } : scope;
    const exact = (source: Quantity, field: string): Scalar => {
      this.sources.set(field, source);
      return compileExact(source, field, firstPass)();
    };
    this.context = {
      ...input,
      path,
      kernel,
      exact,
      number: (source, field) => Number(exact(source, field)),
      isConstant: (name) => scope.constantNames.includes(name) || name in (locals.variables ?? {}),
    };
  }

  call(): Call {
    const { step, path, context } = this;
    const { kernel, language } = context;
    const { axes } = resolveGeometry(step, context);
    const sizes = (name: 'groups' | 'global' | 'threads' | 'offset'): Formula[] | undefined =>
      step[name] &&
      Array.from({ length: axes }, (_, axis) => this.formula(`${path}.${name}[${axis}]`));
    const takesThreads = step.threads && language !== 'wgsl';
    const bound = bindArguments(step.args ?? {}, context);
    return {
      kernel,
      groups: sizes('groups'),
      global: sizes('global'),
      threads: takesThreads ? sizes('threads') : kernel.threads?.slice(0, axes).map(number),
      offset: sizes('offset'),
      sharedBytes:
        language === 'cuda' && step.sharedBytes ? this.formula(`${path}.sharedBytes`) : undefined,
      args: kernel.parameters.map((parameter, index) => ({
        parameter,
        value: this.passed(bound[index]!, parameter.type, `${path}.args.${parameter.name}`),
      })),
    };
  }

  private formula(field: string): Formula {
    return this.formulas.read(this.sources.get(field)!, field, this.locals);
  }

  private passed(argument: Argument, declared: ValueType, field: string): Passed {
    if (argument.kind === 'local')
      return { kind: 'local', bytes: this.formula(`${field}.localBytes`) };
    if (argument.kind !== 'value') return argument;
    const membersOf = (type: ValueType, path: string, offset: number): Member[] => {
      if (type.kind === 'struct') {
        return type.fields.flatMap((each) =>
          membersOf(each.type, `${path}.${each.name}`, offset + each.offset),
        );
      }
      if (type.kind === 'array') {
        const part = (_: unknown, at: number): Member[] =>
          membersOf(type.element, `${path}[${at}]`, offset + at * type.stride);
        return Array.from({ length: type.count }, part).flat();
      }
      if (type.kind !== 'scalar') {
        const pointer = argument.pointers.find((each) => each.offset === offset);
        return pointer ? [{ path, offset, type, buffer: pointer.buffer }] : [];
      }
      const { scalar, boolean } = type;
      const value = this.formulas.stored(
        this.sources.get(field + path)!,
        scalar,
        field + path,
        this.locals,
      );
      return [{ path, offset, type, scalar, formula: boolean ? asTruth(value) : value }];
    };
    return { kind: 'value', members: membersOf(declared, '', 0) };
  }
}

function asTruth(formula: Formula): Formula {
  return formula.kind === 'number'
    ? number(Number(formula.value !== 0))
    : operation('!=', formula, number(0));
}
