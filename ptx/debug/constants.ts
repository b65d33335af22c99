/** The numbers of the DWARF standard that CUDA's compilers use. */

export const TAG = {
  array: 0x01,
  class: 0x02,
  enumeration: 0x04,
  parameter: 0x05,
  lexicalBlock: 0x0b,
  member: 0x0d,
  pointer: 0x0f,
  reference: 0x10,
  compileUnit: 0x11,
  structure: 0x13,
  typedef: 0x16,
  union: 0x17,
  inheritance: 0x1c,
  subrange: 0x21,
  base: 0x24,
  const: 0x26,
  subprogram: 0x2e,
  variable: 0x34,
  volatile: 0x35,
  restrict: 0x37,
} as const;

export const AT = {
  location: 0x02,
  name: 0x03,
  byteSize: 0x0b,
  bitSize: 0x0d,
  upperBound: 0x2f,
  abstractOrigin: 0x31,
  count: 0x37,
  memberLocation: 0x38,
  encoding: 0x3e,
  specification: 0x47,
  type: 0x49,
  linkageName: 0x6e,
  mipsLinkageName: 0x2007,
} as const;

export const FORM = {
  address: 0x01,
  block2: 0x03,
  block4: 0x04,
  data2: 0x05,
  data4: 0x06,
  data8: 0x07,
  string: 0x08,
  block: 0x09,
  block1: 0x0a,
  data1: 0x0b,
  flag: 0x0c,
  signed: 0x0d,
  unsigned: 0x0f,
  sectionReference: 0x10,
  reference4: 0x13,
  sectionOffset: 0x17,
  expression: 0x18,
  flagPresent: 0x19,
} as const;

export const ENCODING = { boolean: 2, float: 4, signed: 5, signedChar: 6 } as const;
