import { openClFormat, openClSampler } from '../image.ts';
import type { Parameter } from '../signature.ts';
import { CPP, CppWriter, isCppWord, STANDARD_HEADERS } from './cpp.ts';
import { MEMORY_FLAGS, openClBuild } from './opencl-build.ts';
import type { Call, Outline, Passed } from './outline.ts';
import { OPENCL_SUPPORT } from './support/opencl.ts';
import { asCppString, paragraphs, quoted } from './text.ts';
import type { ExportedFile } from './writer.ts';

export class OpenClWriter extends CppWriter {
  constructor(outline: Outline) {
    super(outline, CPP, {
      asciiOnly: true,
      isTaken: (name) => name === 'SOURCE' || isCppWord(name, OPENCL_SUPPORT),
    });
  }

  files(): ExportedFile[] {
    const { stem } = this.outline;
    const { source, options } = openClBuild(this.outline, this.names);
    const build = this.statement('Program program(', ['SOURCE', `{${options}}`]);
    const run = this.run([...this.constants(), ...build], this.prepare(), [
      ...this.steps(),
      'program.finish();',
    ]);
    const commands = [`c++ -std=c++17 -O2 ${stem}_main.cpp -o ${stem} -lOpenCL`, `./${stem}`];
    const program = paragraphs(
      this.header(commands, 'It takes the first GPU, or else the first OpenCL device.'),
      [
        '#define CL_TARGET_OPENCL_VERSION 120',
        '#ifdef __APPLE__',
        '#include <OpenCL/cl.h>  // Link with -framework OpenCL.',
        '#else',
        '#include <CL/cl.h>',
        '#endif',
      ],
      STANDARD_HEADERS,
      [`const char* const SOURCE = ${asCppString(source)};`],
      this.host(this.helpers(OPENCL_SUPPORT, run), run),
    );
    return this.withCompanions(`${stem}_main.cpp`, program.join('\n'));
  }

  protected call({ kernel, groups, global, threads, offset, args }: Call): string[] {
    const lines: string[] = [];
    const sizes = [groups ?? global!, threads ?? [], ...(offset ? [offset] : [])].map((each) =>
      this.list(each),
    );
    const grid = groups ? `in_groups(${sizes.join(', ')})` : `in_all(${sizes.join(', ')})`;
    const values = args.map(({ parameter, value }) => this.argument(parameter, value, lines));
    return [...lines, ...this.statement('program.launch(', [quoted(kernel.name), grid, ...values])];
  }

  private argument(parameter: Parameter, value: Passed, before: string[]): string {
    switch (value.kind) {
      case 'buffer':
        return this.names.array(value.buffer);
      case 'null':
        return 'cl_mem{}';
      case 'local':
        return `Local(${this.printer.number(value.bytes)})`;
      case 'image': {
        const { order, type } = openClFormat(value);
        const access = MEMORY_FLAGS[value.access];
        return `Image(${this.names.array(value.buffer)}, CL_${order}, CL_${type}, CL_MEM_${access})`;
      }
      case 'sampler': {
        const { address, filter } = openClSampler(value);
        return `Sampler(CL_${String(value.normalized).toUpperCase()}, CL_${address}, CL_${filter})`;
      }
      case 'value':
        if (parameter.type.kind === 'scalar') return this.member(value.members[0]!);
        return this.packed(parameter, value.members, before);
    }
  }
}
