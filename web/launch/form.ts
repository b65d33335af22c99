import { createContext } from 'svelte';
import { RunFailure, type Diagnostic } from '../../core/diagnostics.ts';
import { withoutLostDisplay } from '../../core/launch/display.ts';
import { isDefined, rename } from '../../core/launch/names.ts';
import { IDENTIFIER, type Launch } from '../../core/launch/schema.ts';
import { isRecord, parsePath } from '../../core/validation.ts';
import type { AppState } from '../state/app.svelte.ts';

/** What the parts of the launch form share. Fields are named as diagnostics name them: `steps[0].threads`. */
export class Form {
  constructor(private readonly app: AppState) {}

  private get launch(): Launch {
    const { launch } = this.app.workspace;
    if (!launch || launch instanceof RunFailure) throw new Error('the form needs a valid launch');
    return launch;
  }

  /** Undefined removes the field, or the item of a list. */
  set(field: string, value: unknown): void {
    const { launch } = this;
    const next = withValue(launch, parsePath(field), value) as Launch;
    this.app.workspace.setLaunch(withoutLostDisplay(launch, next));
  }

  /** For a field that only says how the result is shown. */
  restyle(field: string, value: unknown): void {
    this.app.runs.keepingResult(() => this.set(field, value));
  }

  /** Gives the reason where the name cannot be used. */
  rename(from: string, to: string): string | undefined {
    const { workspace } = this.app;
    if (from === to) return undefined;
    if (!IDENTIFIER.test(to))
      return 'A name has letters, digits and _, and does not start with a digit.';
    if (isDefined(this.launch, to)) return `${to} is taken.`;
    workspace.setLaunch(rename(this.launch, from, to, workspace.kernels));
    if (!workspace.kernels) workspace.followAgain();
    return undefined;
  }

  freshName(stem: string): string {
    for (let count = 1; ; count++)
      if (!isDefined(this.launch, `${stem}${count}`)) return `${stem}${count}`;
  }

  /** What the latest run said about this field or a part of it. */
  complaint(field: string): Diagnostic | undefined {
    const { latest, isOutdated } = this.app.runs;
    if (isOutdated) return undefined;
    return latest?.diagnostics.find(
      (entry) => entry.severity === 'error' && isPartOf(entry.field ?? '', field),
    );
  }
}

export function isPartOf(part: string, field: string): boolean {
  return part === field || part.startsWith(`${field}.`) || part.startsWith(`${field}[`);
}

function withValue(holder: unknown, [key, ...rest]: (string | number)[], value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(holder)) {
    const item = withValue(holder[Number(key)], rest, value);
    return holder.toSpliced(Number(key), 1, ...(item === undefined ? [] : [item]));
  }
  const members = new Map(Object.entries(isRecord(holder) ? holder : {}));
  const inner = withValue(members.get(String(key)), rest, value);
  if (inner === undefined) members.delete(String(key));
  else members.set(String(key), inner);
  return members.size > 0 ? Object.fromEntries(members) : undefined;
}

export const [getForm, setForm] = createContext<Form>();
