import type { Support } from '../text.ts';

const bitwise = (name: string, operator: string): string =>
  `const ${name} = (a, b) => Number(BigInt(Math.trunc(a)) ${operator} BigInt(Math.trunc(b)));`;

/** The page's helpers for filling, showing and checking values. */
export const SCRIPT_SUPPORT: Support = {
  cdiv: 'const cdiv = (a, b) => Math.ceil(a / b);',
  clamp: 'const clamp = (x, low, high) => Math.min(Math.max(x, low), high);',
  exp2: 'const exp2 = (x) => 2 ** x;',
  inverseRoot: 'const inverseRoot = (x) => 1 / Math.sqrt(x);',
  roundHalfAway: 'const roundHalfAway = (x) => Math.sign(x) * Math.round(Math.abs(x));',
  shiftLeft: 'const shiftLeft = (a, b) => Math.trunc(a) * 2 ** Math.trunc(b);',
  shiftRight: 'const shiftRight = (a, b) => Math.floor(shiftLeft(a, -b));',
  bitsNot: 'const bitsNot = (a) => -Math.trunc(a) - 1;',
  bitsAnd: bitwise('bitsAnd', '&'),
  bitsOr: bitwise('bitsOr', '|'),
  bitsXor: bitwise('bitsXor', '^'),

  sumOf: `
function sumOf(count, term) {
  if (!Number.isFinite(count)) throw new RangeError("A sum cannot have " + count + " terms.");
  let total = 0;
  for (let k = 0; k < Math.trunc(count); k++) total += term(k);
  return total;
}`,

  random01: `
// A number in [0, 1) that depends only on its arguments. Each buffer has a seed of its own.
function random01(seed, element, draw) {
  const mix = (bits) => {
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  const stream = mix(seed + Math.imul(draw, 0x9e3779b9));
  const high = mix(mix(element ^ stream) + stream);
  const low = mix(high ^ mix(element + 0x7f4a7c15));
  return (((high >>> 5) * 2 ** 26 + (low >>> 6)) / 2 ** 53) * (1 - 2 ** -24);
}`,

  print: String.raw`
function print(...parts) {
  document.getElementById("output").append(...parts, "\n");
}`,

  store: `
// Integers drop the fraction and floats round. A value that does not fit is an error.
function store(array, at, value) {
  const isFloat = array.constructor.name.startsWith("Float");
  if (!isFloat && typeof value === "number") value = Math.trunc(value);
  array[at] = typeof array[0] === "bigint" ? BigInt(value) : value;
  const fits = isFloat ? Number.isFinite(array[at]) || !Number.isFinite(value) : array[at] == value;
  if (!fits) throw new RangeError(value + " does not fit in " + array.constructor.name + ".");
}`,

  scalar: `
function scalar(Type, value) {
  const array = new Type(1);
  store(array, 0, value);
  return new Uint8Array(array.buffer);
}`,

  format: `
function format(array, at) {
  const value = array[at];
  const isShort = array.BYTES_PER_ELEMENT < 8 && !Number.isInteger(value);
  return String(isShort ? Number(value.toPrecision(7)) : value);
}`,

  load: `
// Fills an array from the base64 in an element at the end of the page.
function load(array, id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(array.initial.buffer);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
}`,

  Values: `
// Values on the host, row by row: those from before the kernels ran, and those from after.
class Values {
  constructor(Type, name, shape) {
    Object.assign(this, { Type, name, shape: shape.map(Math.trunc) });
    this.initial = new Type(this.shape.reduce((count, extent) => count * extent));
    this.result = new Type(this.initial.length);
  }

  // An initial value, by one flat index or by one index for each axis.
  at(...indices) {
    let flat = 0;
    for (let axis = 0; axis < indices.length; axis++) {
      const index = Math.trunc(indices[axis]);
      const extent = indices.length === 1 ? this.initial.length : this.shape[axis];
      if (index >= 0 && index < extent) flat = flat * extent + index;
      else throw new RangeError(\`Index \${index} is outside \${this.name}.\`);
    }
    return Number(this.initial[flat]);
  }

  // The values are one number, a list, or a function of i, row and col.
  elements(values) {
    const elements = new this.Type(this.initial.length);
    const [cols, rows = 1] = this.shape.toReversed();
    const given = (i) => (Array.isArray(values) ? values[i] : values);
    const each = typeof values === "function" ? values : given;
    for (let i = 0; i < elements.length; i++) {
      store(elements, i, each(i, Math.floor(i / cols) % rows, i % cols));
    }
    return elements;
  }

  fill(values) {
    this.initial = this.elements(values);
  }

  // An element passes within atol + rtol * |expected|.
  check(values, rtol, atol) {
    const { name, result } = this;
    const expected = this.elements(values);
    let [wrong, first] = [0, ""];
    expected.forEach((wanted, at) => {
      if (result[at] === wanted || Object.is(result[at], wanted)) return;
      const error = Math.abs(Number(result[at] - wanted));
      if (Number.isFinite(error) && error <= atol + rtol * Math.abs(Number(wanted))) return;
      if (wrong++ > 0) return;
      first = \`element \${at} is \${format(result, at)}, expected \${format(expected, at)}\`;
    });
    if (wrong > 0) print(\`\${name} is wrong in \${wrong} of \${result.length} elements: \${first}\`);
    else print(\`\${name} is as expected\`);
    return wrong === 0;
  }
}`,

  Field: `
// One field of a buffer of structs, at these offsets in each of them.
class Field extends Values {
  constructor(Type, name, shape, structs, offsets) {
    super(Type, name, shape);
    Object.assign(this, { structs, offsets });
  }

  place(at) {
    const { structs, offsets, Type } = this;
    const first = Math.floor(at / offsets.length) * structs.shape.at(-1);
    return (first + offsets[at % offsets.length]) / Type.BYTES_PER_ELEMENT;
  }

  send() {
    const spread = new this.Type(this.structs.initial.buffer);
    this.initial.forEach((value, at) => (spread[this.place(at)] = value));
  }

  fetch() {
    const spread = new this.Type(this.structs.result.buffer);
    this.result = this.result.map((_, at) => spread[this.place(at)]);
  }
}`,

  show: `
// Each name is a link to all of the array, as raw little-endian values.
function show(...arrays) {
  for (const { name, shape, result } of arrays) {
    const link = Object.assign(document.createElement("a"), { textContent: name });
    Object.assign(link, { download: name + ".bin", href: URL.createObjectURL(new Blob([result])) });
    const first = Array.from(result.subarray(0, 8), (_, at) => format(result, at));
    print(link, \`[\${shape.join("][")}]  \${first.join(" ")}\${result.length > 8 ? " ..." : ""}\`);
  }
}`,

  draw: `
// An image's last axis of 3 or 4 is colour. Anything else is grey, from least to greatest.
function draw({ name, shape, result, Type }, view) {
  const isImage = view === "image";
  if (isImage && (Type === Uint32Array || Type === Int32Array) && shape.length === 2) {
    // WGSL has no bytes, so a pixel is often four of them packed in a word.
    const bytes = new Uint8Array(result.buffer).slice();
    const uses = (first) => bytes.some((byte, at) => at % 4 >= first && byte > 0);
    if (uses(2) && !uses(3)) for (let at = 3; at < bytes.length; at += 4) bytes[at] = 255;
    if (uses(2)) [shape, result, Type] = [[...shape, 4], bytes, Uint8Array];
  }
  const channels = isImage && [3, 4].includes(shape[2]) ? shape[2] : 1;
  const width = shape.at(channels > 1 ? -2 : -1);
  const picture = new ImageData(width, result.length / channels / width);
  const values = Float64Array.from(result, Number);
  const finite = values.filter(Number.isFinite);
  let [low, high] = [0, Type.name.startsWith("Float") ? 1 : 255];
  if (channels === 1) low = finite.reduce((a, b) => Math.min(a, b), Infinity);
  if (channels === 1) high = finite.reduce((a, b) => Math.max(a, b), -Infinity);
  for (let at = 0; at < picture.data.length; at++) {
    const [pixel, part] = [at >> 2, at & 3];
    const value = values[pixel * channels + (part % channels)];
    picture.data[at] = part === 3 && channels < 4 ? 255 : (255 * (value - low)) / (high - low);
  }
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { role: "img", ariaLabel: name, width, height: picture.height });
  canvas.getContext("2d").putImageData(picture, 0, 0);
  print(canvas);
}`,
};
