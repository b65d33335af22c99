import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FIXTURES, read } from './testing/read.ts';

const PLAIN = 'x,y,z\n1.5,-2,3e-7\n4,1234.25,6\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

describe('the same table reads alike', () => {
  test.each([
    ['plain', PLAIN, /^t.csv: Skipped the header \(row 1\)\.$/],
    ['with no header or last line end', '1.5,-2,3e-7\n4,1234.25,6', /^$/],
    ['with a BOM and CRLF', Buffer.from(`\ufeff${PLAIN.replaceAll('\n', '\r\n')}`), /header/],
    ['with CR', PLAIN.replaceAll('\n', '\r'), /header/],
    ['as UTF-16 with tabs', utf16(`\ufeff${PLAIN.replaceAll(',', '\t')}`), /header/],
    ['as UTF-16 with no BOM', utf16(PLAIN), /header/],
    ['as big-endian UTF-16', utf16(PLAIN).swap16(), /header/],
    ['as Latin-1', Buffer.from('µ;°C;é\n1,5;-2;3E-07\n4;1\xa0234,25;6\n', 'latin1'), /comma/],
    ['in German', 'x;y;z\n1,5;-2;3e-7\n4;1.234,25;6\n', /decimal mark is a comma/],
    ['in Swiss', "1.5;-2;3e-7\n4;1'234.25;6\n", /^$/],
    ['with quoted thousands', '"1.5", "-2", "3e-7"\n"4", "1,234.25", "6"\n', /^$/],
    ['with sep=', 'sep=|\nx|y|z\n1.5|-2|3e-7\n4|1234.25|6\n', /header \(row 2\)/],
    ['with a title', `Run 7, May 2024\n\n${PLAIN}`, /title \(row 1\) and the header \(row 3\)/],
    ['with a padded title', `Results,,\nSamples:,2,\n,,\n${PLAIN}`, /title \(rows 1 to 2\)/],
    ['with a title and no header', 'Run 7\n1.5 -2 3e-7\n4 1234.25 6\n', /title \(row 1\)/],
    ['with units', 'x,y,z\nm,s,kg\n1.5,-2,3e-7\n4,1234.25,6\n', /header \(rows 1 to 2\)/],
    ['with no units', 'x,y,z\n-,-,-\n1.5,-2,3e-7\n4,1234.25,6\n', /row 2/],
    [
      'as Markdown',
      '| x | y | z |\n|---|--:|---|\n| 1.5 | -2 | 3e-7 |\n| 4 | 1234.25 | 6 |\n',
      /header/,
    ],
    ['with wide digits', '１．５,－２,3e-7\n4,1234.25,6\n', /^$/],
    ['with a header of two lines', PLAIN.replace('y', '"y\n(m)"'), /header \(row 1\)/],
    ['with a footnote', `${PLAIN}\nSource: a test\n`, /text under the table \(row 5\)/],
    ['with trailing separators', PLAIN.replaceAll('\n', ',\n'), /header/],
    ['with an empty margin', ',,,\n,x,y,z\n,1.5,-2,3e-7\n,4,1234.25,6\n', /header \(row 2\)/],
    ['with empty rows', 'x,y,z\n1.5,-2,3e-7\n\n,,\n4,1234.25,6\n\n', /2 empty rows/],
    ['with comments', '# a "b\n1.5,-2,3e-7 # first\n% c\n4,1234.25,6\n', /2 comment lines/],
    ['with a Unicode minus', '+1.5,−2,3e−7\n4,1234.25,6\n', /^$/],
    ['from Fortran', '  0.15D+01 -2.  3.0d-7\n  4.  1234.25  .6E1\n', /^$/],
    ['from write.csv', '"","x","y","z"\n"1",1.5,-2,3e-07\n"2",4,1234.25,6\n', /row names/],
    ['from write.csv2', '"";"x";"y";"z"\n"a";1,5;-2;3e-07\n"b";4;1234,25;6\n', /row names/],
    ['from write.table', '"x" "y" "z"\n"7" 1.5 -2 3e-07\n"3" 4 1234.25 6\n', /row names/],
    ['from write.table, bare', 'x\ty\tz\n1\t1.5\t-2\t3e-07\n2\t4\t1234.25\t6\n', /row names/],
    ['from write.table of dist', '"1" "2" "3"\n"1" 1.5 -2 3e-07\n"2" 4 1234.25 6\n', /row names/],
    ['from write.csv of dist', '"","1","2","3"\n"1",1.5,-2,3e-07\n"2",4,1234.25,6\n', /row names/],
    ...Object.entries(FIXTURES.tables).map(([name, text]) => [`from ${name}`, text, /^/]),
  ])('%s', (_name, content, notes) => {
    expect(read('t.csv', content)).toMatchObject({
      shape: [2, 3],
      values: [1.5, -2, 3e-7, 4, 1234.25, 6],
      notes: expect.stringMatching(notes),
    });
  });
});

test.each([
  ['one column', 'v\n1\n2\n', {}, [2], [1, 2]],
  ['one row', '1,2,3', {}, [1, 3], [1, 2, 3]],
  ['one value', '7', {}, [1], [7]],
  ['two columns of whole numbers', '1,5\n2,25\n', {}, [2, 2], [1, 5, 2, 25]],
  ['a first row that counts up', '0,1,2\n3,4,5\n', {}, [2, 3], [0, 1, 2, 3, 4, 5]],
  ["R's vector", '"x"\n"1" 0.5\n"2" 7\n', {}, [2], [0.5, 7]],
  ["R's vector, bare", 'x\n1 0.5\n2 7\n', {}, [2], [0.5, 7]],
  ["R's distances, bare", ',1,2\n1,0,5\n2,5,0\n', {}, [2, 2], [0, 5, 5, 0]],
  ['three decimals beside semicolons', '1,234;2,345\n', {}, [1, 2], [1.234, 2.345]],
  ['headings that start with numbers', '10Hz,20Hz\n1,2\n', {}, [1, 2], [1, 2]],
  ["pandas' series", ',0\n0,1.5\n1,2.5\n', {}, [2], [1.5, 2.5]],
  ["pandas' lone NaN", 'v\n1\n""\n3\n', {}, [3], [1, NaN, 3]],
  ['a few decimal commas', '1\n2,5\n3\n', {}, [3], [1, 2.5, 3]],
  [
    'words for numbers',
    'NA,NaN,Inf\n-inf,TRUE,\n#N/A,1,0x10\n',
    {},
    [3, 3],
    [NaN, NaN, Infinity, -Infinity, 1, NaN, NaN, 1, 16],
  ],
  ['a first row with no values', 'who,x,y\nann,,\nbob,1,2\n', {}, [2, 2], [NaN, NaN, 1, 2]],
  ['chosen columns', 'a,kind,b\n1,u,2\n3,v,4\n', { columns: ['b', 1] }, [2, 2], [2, 1, 4, 3]],
  ['a name from a comment', '# a b\n1 2\n3 4\n', { columns: ['b'] }, [2], [2, 4]],
  ['a given decimal comma', 'v\n1,5\n2,25\n', { decimal: ',' }, [2], [1.5, 2.25]],
  ['a given decimal point', '"1,234",5\n', { decimal: '.' }, [1, 2], [1234, 5]],
  ['a given header', '2019,2020\n1,2\n', { header: true }, [1, 2], [1, 2]],
  ['lines to skip', '2 3\n1 2 3\n4 5 6\n', { skip: 1 }, [2, 3], [1, 2, 3, 4, 5, 6]],
  [
    'the ends of i64',
    '-9223372036854775808\n9007199254740993.0\n',
    { type: 'i64' },
    [2],
    [-(2n ** 63n), 2n ** 53n + 1n],
  ],
  ['the end of u64', '18446744073709551615\n', { type: 'u64' }, [1], [2n ** 64n - 1n]],
])('%s', (_name, text, spec, shape, values) => {
  expect(read('t.csv', text, spec)).toMatchObject({ shape, values });
});

test.each([
  ['x,y\n1,\nNA,4\n', /2 missing values became NaN, the first at row 2, column 2 \("y"\)/],
  ['n,x\na,1\nTotal,1\n', /Row 3 \("Total"\) was read as data/],
  ['0,1\n0.5,1.5\n', /Row 1 was read as data.*"header": true/],
  ['land,2019,2020\nA,1,2\n', /Row 1 was read as data/],
])('a doubt about %j is said', (text, note) => {
  expect(read('t.csv', text).notes).toMatch(note);
});

test.each([
  ['x,y\n1,2\n\n3,oops\n', {}, /^t.csv, row 4, column 2 \("y"\): "oops" is not a number/],
  ['1,2,x\n4,5,6\n7,8,9\n', {}, /row 1, column 3: "x" is not a number.*"skip": 1/],
  ['v\n1.2.3\n4\n', {}, /row 2, column 1 \("v"\): "1.2.3"/],
  ['a,kind\n1,u\n3,v\n', {}, /row 2, column 2 \("kind"\).*"columns": \["a"\]/],
  ['p,q\n$5,1\n$6,2\n', {}, /row 2, column 1.*currency/],
  ['1,2,3\n4,5\n', {}, /row 2, column 3: it has 2 cells, but the table has 3 columns/],
  ['1,2\n3,4,5\n6,7\n', {}, /row 2, column 3: it has 3 cells/],
  ['1,2\n3,4\nhalf way\n5,6\n', {}, /row 3, column 2: it has 1 cell/],
  ['"1,234",5\n', {}, /row 1, column 1: "1,234" could be 1234 or 1.234.*"decimal"/],
  ['7;1.234\n', {}, /row 1, column 2: "1.234" could be 1.234 or 1234/],
  ['v\n1,5\n2,25\n', {}, /row 2: "1,5" could be one number with a decimal comma, or two/],
  ['x,y\n1,5,2,5\n', {}, /row 1: it has 2 headings, but the rows under it have 4 cells/],
  ['1,05\n2,25\n', {}, /row 1: "1,05" could be one number/],
  ['1,5;2\n3.5;4\n', {}, /row 2, column 1: "3.5".*decimal comma/],
  ['1,2\n"3,4\n5,6\n', {}, /row 2: a quote is never closed/],
  ['1,300\n', { type: 'u8' }, /row 1, column 2: 300 does not fit in u8 \(0 to 255\)/],
  ['1\n2.5\n', { type: 'i32' }, /row 2, column 1: 2.5 is not a whole number/],
  ['1\nNA\n', { type: 'i32' }, /row 2, column 1: the value is missing/],
  ['1e39\n', { type: 'f32' }, /row 1, column 1: 1e\+39 does not fit in f32/],
  ['1\n2e400\n', {}, /row 2, column 1: "2e400"/],
  ['18446744073709551616\n', { type: 'u64' }, /18446744073709551616 does not fit/],
  ['mass,x\n1,2\n', { columns: ['Mass'] }, /no column "Mass". Did you mean mass\?/],
  ['1,2\n', { columns: [3] }, /no column 3; it has 2 columns/],
  ['1,2\n3,4\n', { shape: [3] }, /4 values as \[2, 2\], but the shape \[3\] holds 3/],
  ['x,y\n', {}, /no numbers/],
  ['\n\n', {}, /empty/],
  ['PK\x03\x04', {}, /workbook/],
  ['1,2\0\0\x01', {}, /not text/],
])('%j is refused with its cause', (text, spec, message) => {
  expect(read('t.csv', text, spec).error).toMatch(message);
});

test('a table that Intl wrote for any locale reads right, or says that it is ambiguous', () => {
  const cell = fc.integer({ min: -1e9, max: 1e9 }).map((n) => n / 8);
  const table = fc
    .integer({ min: 1, max: 4 })
    .chain((n) => fc.array(fc.array(cell, { minLength: n, maxLength: n }), { minLength: 1 }));
  const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'sv-SE', 'en-IN');
  const separator = fc.constantFrom(',', ';', '\t');
  let understood = 0;
  const property = (rows, tag, between, useGrouping, hasHeader) => {
    const format = new Intl.NumberFormat(tag, { useGrouping });
    const lines = rows.map((row) =>
      row.map((n) => format.format(n)).map((text) => (text.includes(between) ? `"${text}"` : text)),
    );
    if (hasHeader) lines.unshift(rows[0].map((_, index) => `col ${index}`));
    const text = lines.map((line) => line.join(between)).join('\n');
    // With nothing to go by, a comma separates.
    fc.pre(rows[0].length > 1 || between === ',' || !text.includes(','));
    const { values, error } = read('t.csv', text);
    if (error) return void expect(error).toMatch(/could be/);
    expect(values).toEqual(rows.flat());
    understood++;
  };
  fc.assert(fc.property(table, locale, separator, fc.boolean(), fc.boolean(), property), {
    numRuns: 500,
  });
  expect(understood).toBeGreaterThan(450);
});
