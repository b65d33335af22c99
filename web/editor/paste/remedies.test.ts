import { expect, test } from 'vitest';
import { remedyFor } from './remedies.ts';

const KERNEL = `#include <stdio.h>

__global__ void add(int *a, int n) {
    int i = threadIdx.x;
    if (i < n && i > 0) {
        printf("%d\\n", a[i]);
    }
    a[i] =
        2 * i;
}
`;
const LINES = KERNEL.trimEnd().split('\n');
const fenced = (tag, body) => `\`\`\`${tag}\n${body}\`\`\`\n`;
const numbered = (prefix) => LINES.map((line, at) => prefix(at + 1) + line).join('\n');

function fixed(text) {
  const fix = remedyFor(text)?.fix;
  return fix ? fixed(fix.text) : text.trim();
}

test.each([
  ['a cell that writes a file', `%%writefile add.cu\n${KERNEL}`],
  ['a notebook', `%load_ext nvcc4jupyter\n%%cuda\n${KERNEL}!nvcc add.cu -o add\n!./add\n`],
  ['a fence', fenced('cpp', KERNEL)],
  ['half a fence', `${KERNEL}\`\`\``],
  [
    'an article',
    `Here's one:\n${fenced('', KERNEL)}Build it:\n${fenced('bash', 'nvcc a.cu; echo ${?}\n')}It prints\n${fenced('', '1 2\n')}`,
  ],
  ['aligned numbers', numbered((n) => `${n}  `.padStart(5))],
  ['numbers with a mark', numbered((n) => `${n + 40}: `)],
  ['numbers with no gap', numbered((n) => `${n}`.padStart(2, '0') + '|')],
  ['a column of numbers', `${LINES.map((_, at) => at + 1).join('\n')}\n${KERNEL}`],
  ['numbers between the lines', numbered((n) => `${n}\n`)],
  ['a numbered cell in a fence', fenced('c', `%%cu\n${numbered((n) => `${n} `)}\n`)],
  ['escapes', KERNEL.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')],
  [
    'a raw Python string',
    `import cupy\n"""Adds."""\nk = cupy.RawKernel(r'''\n${KERNEL}''', 'add')`,
  ],
  ['a Python string', `mod = SourceModule("""${KERNEL.replace('\\', '\\\\')}""")`],
  ['a main with gaps', `${KERNEL}int main() {\n  ...\n  add<<<1, N>>>(a, N);\n}`],
  ['a launch by itself', `${KERNEL}dim3 grid = {1, 2};\nadd<<<grid, 32>>>(a, n);`],
  ['a PyTorch extension', `#include <torch/extension.h>\n${KERNEL}torch::Tensor f() {}`],
])('the kernel is got out of %s', (_, text) => {
  expect(fixed(text)).toBe(KERNEL.trim());
});

test('code around a fenced block stays', () => {
  expect(fixed(`int before;\n${fenced('c', KERNEL)}`)).toBe(`int before;\n${KERNEL.trim()}`);
});

test('a shader is got out of JavaScript', () => {
  const shader = '@compute @workgroup_size(1) fn k() {}';
  expect(fixed(`log(\`n: \${n}\`);\ndevice.createShaderModule({ code: \`\n${shader}\` });`)).toBe(
    shader,
  );
});

test('Python with no kernel in it is named, and left alone', () => {
  const remedy = remedyFor('from numba import cuda\n@cuda.jit\ndef add(x):\n    """Adds."""\n');
  expect(remedy).toEqual({ problem: expect.stringContaining('Numba') });
});

test.each([
  ['a kernel', KERNEL],
  ['a program', `${KERNEL}int main() {\n  add<<<1, 32>>>(a, 3)\n}`],
  ['a table', 'int table[] = {\n1,\n2,\n3,\n4,\n5,\n6,\n7,\n8 };'],
  ['a sum over lines', `${KERNEL}int n =\n1 * a +\n2 * b +\n3 * c;`],
  ['a comment', `/*\n%%cuda\n${fenced('c', 'a &lt; b &gt; c;\n')}import this\n*/\n${KERNEL}`],
  ['a negation', 'bool b =\n!nvalid(a) &&\n!done;\nint m = mask&lt;'],
  ['a kernel half typed', '__global__ void add(int *a) {\n  if (a) {'],
])('%s has no remedy', (_, text) => {
  expect(remedyFor(text)).toBeUndefined();
});
