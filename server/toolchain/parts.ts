import { formatCudaVersion, suits, versionToInstall, type Card } from './cuda.ts';
import type { Toolchain } from './toolchain.ts';

/** Something that set-up can install. */
export interface Part {
  name: string;
  isPresent(toolchain: Toolchain): boolean;
  /** Each part has a conda environment of its own, so one that fails costs one feature. */
  conda?: { folder: string; packages: string[] };
  apt?: string[];
  /** A package of plain data, which can be unpacked without root. The first that apt has is used. */
  deb?: { folder: string; choices: string[] };
  /** What is switched off without it. */
  without: string;
  /** Said where neither installer offers it. */
  otherwise?: string;
}

export const COMPILER: Part = {
  name: 'a C++ compiler',
  isPresent: ({ cxx, linker }) => Boolean(cxx && linker),
  conda: { folder: 'compiler', packages: ['gxx', 'binutils'] },
  apt: ['g++'],
  without: 'CUDA and OpenCL cannot run on this host',
};

export const BUBBLEWRAP: Part = {
  name: 'bubblewrap',
  isPresent: ({ bubblewrap }) => Boolean(bubblewrap),
  conda: { folder: 'sandbox', packages: ['bubblewrap'] },
  apt: ['bubblewrap'],
  without: 'there is no sandbox, so the server runs no code',
};

export const POCL: Part = {
  name: 'PoCL',
  isPresent: ({ openClDrivers }) => openClDrivers.some((driver) => driver.isPocl),
  conda: { folder: 'pocl', packages: ['pocl-cpu', 'ocl-icd'] },
  apt: ['pocl-opencl-icd', 'ocl-icd-libopencl1'],
  without: 'OpenCL cannot run on the CPU',
};

export const NVDISASM: Part = {
  name: 'nvdisasm',
  isPresent: ({ nvdisasm }) => Boolean(nvdisasm),
  conda: { folder: 'nvdisasm', packages: ['cuda-version=13.0', 'cuda-nvdisasm'] },
  without: 'the page shows no SASS',
  otherwise: 'Put micromamba, mamba or conda on PATH and run `lanewise setup`.',
};

export const CLANG: Part = {
  name: 'clang 19',
  isPresent: ({ clang }) => Boolean(clang),
  conda: { folder: 'clang', packages: ['clang-19'] },
  apt: ['clang-19'],
  without: 'OpenCL cannot run on the simulator',
};

export const LIBCLC: Part = {
  name: 'libclc',
  isPresent: ({ libclc }) => Boolean(libclc),
  deb: { folder: 'libclc', choices: ['libclc-19', 'libclc-18', 'libclc-15'] },
  without: CLANG.without,
  otherwise:
    "Install your distribution's libclc, of release 19 or earlier, and run `lanewise setup`.",
};

export function nvrtcFor(cards: readonly Card[]): Part {
  const version = versionToInstall(cards);
  const crt = `cuda-crt-dev_${process.arch === 'arm64' ? 'linux-aarch64' : 'linux-64'}`;
  const packages = ['cuda-nvrtc', 'cuda-nvrtc-dev', 'cuda-cudart-dev', crt, 'cuda-cccl'];
  const release = version && formatCudaVersion(version);
  return {
    name: `NVRTC${release ? ` ${release}` : ''} and the CUDA headers`,
    isPresent: ({ cudaToolkits }) =>
      cudaToolkits.some(
        (toolkit) => toolkit.nvrtc && cards.every((card) => suits(toolkit.version, card)),
      ),
    ...(release && {
      conda: { folder: `cuda-${release}`, packages: [`cuda-version=${release}`, ...packages] },
    }),
    without: "CUDA is compiled by the host's nvcc, or else by clang",
    otherwise: release
      ? 'Put micromamba, mamba or conda on PATH and run `lanewise setup`.'
      : 'This card or driver predates CUDA 12. Update the driver to 525 or later, or install CUDA 11.8 and set CUDA_HOME.',
  };
}

/** The command that would bring a part. */
export function fixFor({ conda, apt, otherwise }: Part): string {
  if (!apt) return otherwise ?? '';
  const sudo = process.getuid?.() === 0 ? '' : 'sudo ';
  const command = `Run \`${sudo}apt-get install ${apt.join(' ')}\``;
  return conda
    ? `${command}, or put micromamba on PATH (no root needed); then run \`lanewise setup\`.`
    : `${command}.`;
}
