export interface Builtin {
  signature: string;
  about: string;
}

export interface Vocabulary {
  keywords: string[];
  builtins: Map<string, Builtin>;
}

/** `$` in a signature stands for each of the names in turn. */
export type Entry = [names: string, signature: string, about: string];

export function vocabulary(keywords: string[], entries: Entry[]): Vocabulary {
  const builtins = entries.flatMap(([names, signature, about]) =>
    names
      .split(' ')
      .map((name) => [name, { signature: signature.replace('$', name), about }] as const),
  );
  return { keywords, builtins: new Map(builtins) };
}

export function vectorTypes(scalars: string, widths: (number | '')[]): string[] {
  return scalars.split(' ').flatMap((scalar) => widths.map((width) => `${scalar}${width}`));
}

/** The maths that all three languages share. CUDA's names for float end in `f`. */
export function mathsEntries(
  spell: (name: string, parameters: string[]) => [string, string],
): Entry[] {
  const functions: [name: string, parameters: string, about: string][] = [
    ['sqrt', 'x', 'The square root of x.'],
    ['exp', 'x', 'e to the power x.'],
    ['exp2', 'x', '2 to the power x.'],
    ['log', 'x', 'The natural logarithm of x.'],
    ['log2', 'x', 'The logarithm of x to base 2.'],
    ['pow', 'x y', 'x to the power y.'],
    ['sin', 'x', 'The sine of x, in radians.'],
    ['cos', 'x', 'The cosine of x, in radians.'],
    ['tan', 'x', 'The tangent of x, in radians.'],
    ['tanh', 'x', 'The hyperbolic tangent of x.'],
    ['atan2', 'y x', 'The angle of the point (x, y), from -π to π.'],
    ['floor', 'x', 'x rounded down to a whole number.'],
    ['ceil', 'x', 'x rounded up to a whole number.'],
    ['trunc', 'x', 'x without its fraction.'],
    ['fma', 'a b c', 'a × b + c as one operation.'],
  ];
  return functions.map(([name, parameters, about]) => [
    ...spell(name, parameters.split(' ')),
    about,
  ]);
}
