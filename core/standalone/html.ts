import { webGpuFormat, webGpuSampler } from '../image.ts';
import type { Parameter } from '../signature.ts';
import { encodeBase64 } from '../source/decode.ts';
import { reflect, wgslModule, type Reflection } from '../wgsl/reflect.ts';
import type { Call, Outline, Passed } from './outline.ts';
import { pageAround } from './support/page.ts';
import { SCRIPT_SUPPORT } from './support/script.ts';
import { WEBGPU_SUPPORT } from './support/webgpu.ts';
import {
  asScriptString,
  indented,
  paragraphs,
  quoted,
  supportFor,
  withFinalNewline,
  wordsIn,
} from './text.ts';
import { Writer, type ExportedFile, type Syntax } from './writer.ts';

const JAVASCRIPT: Syntax = {
  toReal: 'Number',
  hasIntegers: false,
  special: new Map([
    [Math.PI, 'Math.PI'],
    [Math.E, 'Math.E'],
  ]),
  mathPrefix: 'Math.',
  functions: {
    '**': 'Math.pow',
    '<<': 'shiftLeft',
    '>>': 'shiftRight',
    '&': 'bitsAnd',
    '|': 'bitsOr',
    '^': 'bitsXor',
    '~': 'bitsNot',
    cdiv: 'cdiv',
    clamp: 'clamp',
    exp2: 'exp2',
    rand: 'random01',
    round: 'roundHalfAway',
    rsqrt: 'inverseRoot',
    sum: 'sumOf',
  },
  operators: { '==': '===', '!=': '!==' },
  exact: (value) => `${value}n`,
  lambda: (parameters, body) => `(${parameters.join(', ')}) => ${body}`,
  element: (array, indices) => `${array}.at(${indices})`,
  comment: '//',
  indent: '  ',
  end: ';',
  types: {
    i8: 'Int8Array',
    u8: 'Uint8Array',
    i16: 'Int16Array',
    u16: 'Uint16Array',
    i32: 'Int32Array',
    u32: 'Uint32Array',
    i64: 'BigInt64Array',
    u64: 'BigUint64Array',
    f16: 'Float16Array',
    f32: 'Float32Array',
    f64: 'Float64Array',
  },
  list: ['[', ']'],
  values: () => ['[', ']'],
  constant: (name, value) => `const ${name} = ${value};`,
  construct: (name, kind, type) => `const ${name} = new ${kind}(${type ? `${type}, ` : ''}`,
  loop: (counter, passes) => [
    `for (let ${counter} = 0; ${counter} < ${passes}; ${counter}++) {`,
    '}',
  ],
  swap: (one, other) => `[${one}.memory, ${other}.memory] = [${other}.memory, ${one}.memory];`,
  convert: (type, value) => `scalar(${type}, ${value})`,
  positions: (used) => ['i', 'row', 'col'].slice(0, used.has('col') ? 3 : used.has('row') ? 2 : 1),
};

const PAGE_SUPPORT = { ...SCRIPT_SUPPORT, ...WEBGPU_SUPPORT };

const RESERVED =
  wordsIn(`arguments await break case catch class const continue debugger default delete
  do else enum eval export extends false finally for function if implements import in instanceof
  interface let new null package private protected public return static super switch this throw true
  try typeof var void while with yield undefined NaN Infinity Math Number ok program SOURCE
  ${Object.values(JAVASCRIPT.types).join(' ')}`);

export class HtmlWriter extends Writer {
  private readonly source: string;
  private readonly reflection: Reflection;
  /** Data files, each as an element of the page. */
  private readonly embedded: string[] = [];

  constructor(outline: Outline) {
    super(outline, JAVASCRIPT, {
      isTaken: (name) => RESERVED.has(name) || Object.hasOwn(PAGE_SUPPORT, name),
    });
    this.source = wgslModule(outline.files).code;
    const defines = outline.constants.filter(({ isDefine }) => isDefine);
    this.reflection = reflect(
      this.source,
      Object.fromEntries(defines.map(({ name, value }) => [name, value])),
    );
  }

  files(): ExportedFile[] {
    const { stem, buffers } = this.outline;
    const overrides = this.reflection.overrides.map(({ name, key }) => {
      const { identifier } = this.names.constant(name);
      return identifier === key ? key : `${quoted(key)}: ${identifier}`;
    });
    const pictures = buffers.flatMap(({ name, picture }) =>
      picture ? [`draw(${this.names.array(name)}, ${quoted(picture)});`] : [],
    );
    const checks = this.checks();
    const body = paragraphs(
      [
        ...this.constants(),
        `const program = await compile(SOURCE${overrides.length > 0 ? `, { ${overrides.join(', ')} }` : ''});`,
      ],
      this.prepare(),
      this.steps(),
      [...this.download('await '), ...this.forShown('show'), ...pictures],
      checks.length > 0 ? ['let ok = true;', ...checks, 'return ok;'] : ['return true;'],
    );
    // Comments here hold users' names too, and a script ends at the first </script.
    const run = ['// The launch.', 'async function run() {', ...indented(body, '  '), '}']
      .join('\n')
      .replace(/<(?=[/!])/g, '<\\');
    const script = [
      `const SOURCE = ${asScriptString(`\n${withFinalNewline(this.source)}`)};`,
      run,
      ...supportFor(PAGE_SUPPORT, `${run} start`),
    ];
    return [
      {
        name: `${stem}.html`,
        content: pageAround(this.outline, script.join('\n\n'), this.embedded),
      },
    ];
  }

  protected override load(array: string, bytes: Uint8Array): string {
    const id = `data-${this.embedded.length + 1}`;
    this.embedded.push(
      `<script type="application/octet-stream" id="${id}">${encodeBase64(bytes)}</script>`,
    );
    return `load(${array}, ${quoted(id)});`;
  }

  protected call({ kernel, groups, args }: Call): string[] {
    const lines: string[] = [];
    const { bindings } = this.reflection.entryPoints.find(
      ({ signature }) => signature.name === kernel.name,
    )!;
    const entries = args.map(({ parameter, value }, at) => {
      const { group, binding } = bindings[at]!;
      return `  { group: ${group}, binding: ${binding}, value: ${this.argument(parameter, value, lines)} },`;
    });
    const open = `await program.launch(${quoted(kernel.name)}, ${this.list(groups!)}, [`;
    return entries.length > 0 ? [...lines, open, ...entries, ']);'] : [`${open}]);`];
  }

  private argument(parameter: Parameter, value: Passed, before: string[]): string {
    const { type } = parameter;
    switch (value.kind) {
      case 'buffer':
        return this.names.array(value.buffer);
      case 'image': {
        const use = type.kind === 'image' && type.format ? ', { storage: true }' : '';
        return `new Texture(${this.names.array(value.buffer)}, ${quoted(webGpuFormat(value))}${use})`;
      }
      case 'sampler': {
        const { magFilter = '', addressModeU = '' } = webGpuSampler(value);
        return `sampler(${quoted(magFilter)}, ${quoted(addressModeU)})`;
      }
      case 'value':
        if (type.kind === 'scalar') return `uniform(${this.member(value.members[0]!)})`;
        return this.packed(parameter, value.members, before);
      default:
        throw new Error(`WGSL has no ${value.kind} arguments`);
    }
  }
}
