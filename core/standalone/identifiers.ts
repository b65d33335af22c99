import { POSITIONS, type Variable } from './formula.ts';
import type { Identifiers } from './print.ts';

export interface NamingRules {
  /** Keywords, and the names that the program's own code uses. */
  isTaken(name: string): boolean;
  asciiOnly?: boolean;
  /** The defines that stay macros, and so must keep their names. */
  macros?: readonly string[];
}

/** Gives each thing of the launch its own name, or the nearest that the target language allows. */
export class Namer implements Identifiers {
  private readonly given = new Map<string, string>();
  private readonly inUse: Set<string>;

  constructor(private readonly rules: NamingRules) {
    this.inUse = new Set([...POSITIONS, ...(rules.macros ?? [])]);
  }

  constant(name: string): { identifier: string; isMacro: boolean } {
    const isMacro = this.rules.macros?.includes(name) ?? false;
    return { identifier: isMacro ? name : this.once(`constant ${name}`, name), isMacro };
  }

  variable({ name, depth }: Variable): string {
    return this.once(`variable ${depth} ${name}`, name);
  }

  array(name: string): string {
    return this.once(`array ${name}`, name);
  }

  fresh(wanted: string): string {
    const unfit = this.rules.asciiOnly ? /\W/gu : /\P{ID_Continue}/gu;
    // Python reads names in this form. Two underscores are the compiler's own.
    const stem = wanted
      .normalize('NFKC')
      .replace(unfit, (part) => (part === '.' ? '_' : `u${part.codePointAt(0)!.toString(16)}`))
      .replace(/^_(?=[_A-Z])|^(?=[^\p{ID_Start}_])/u, 'x_');
    let name = stem;
    for (let count = 2; this.has(name); count++) {
      name = count === 2 && this.rules.isTaken(stem) ? `${stem}_` : `${stem}_${count}`;
    }
    this.inUse.add(name);
    return name;
  }

  /** Whether the program has a use of its own for this name. */
  has(name: string): boolean {
    return this.inUse.has(name) || this.rules.isTaken(name);
  }

  private once(key: string, wanted: string): string {
    if (!this.given.has(key)) this.given.set(key, this.fresh(wanted));
    return this.given.get(key)!;
  }
}
