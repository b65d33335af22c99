import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { toolchainPrefix } from '../paths.ts';
import { findCudaToolkits, type CudaToolkit } from './cuda.ts';
import { findLibrary, findProgram, firstExisting } from './locate.ts';
import { findOpenClDrivers, type OpenClDriver } from './opencl.ts';

/** What this host has, whether its own or installed by set-up. */
export interface Toolchain {
  prefix: string;
  cxx: string | undefined;
  /** PoCL links each kernel with it. */
  linker: string | undefined;
  bubblewrap: string | undefined;
  openClDrivers: OpenClDriver[];
  cudaToolkits: CudaToolkit[];
  nvdisasm: string | undefined;
  cudaDriver: string | undefined;
  clang: string | undefined;
  /** OpenCL's built-ins, as bitcode for PTX. */
  libclc: string | undefined;
}

export function findToolchain(prefix = toolchainPrefix()): Toolchain {
  const compilerBin = [join(prefix, 'compiler', 'bin')];
  const { CXX, LANEWISE_LIBCUDA } = process.env;
  const cudaToolkits = findCudaToolkits(prefix);
  const nvdisasm = findProgram(
    ['nvdisasm'],
    [...cudaToolkits.map(({ root }) => root), join(prefix, 'nvdisasm')].map((root) =>
      join(root, 'bin'),
    ),
  );
  const clang = findProgram(['clang-19'], [join(prefix, 'clang', 'bin')]);
  return {
    prefix,
    cxx: findProgram([...(CXX ? [CXX] : []), 'c++', 'g++', 'clang++'], compilerBin),
    linker: findProgram(['ld'], compilerBin),
    bubblewrap: findProgram(['bwrap'], [join(prefix, 'sandbox', 'bin')]),
    openClDrivers: findOpenClDrivers(prefix),
    cudaToolkits,
    nvdisasm: nvdisasm && realpathSync(nvdisasm),
    cudaDriver: findLibrary(LANEWISE_LIBCUDA || 'libcuda.so.1'),
    clang: clang && realpathSync(clang),
    libclc: firstExisting(
      [join(prefix, 'libclc/usr/lib'), '/usr/lib', '/usr/lib64', '/usr/share'].map((folder) =>
        join(folder, 'clc/nvptx64--nvidiacl.bc'),
      ),
    ),
  };
}
