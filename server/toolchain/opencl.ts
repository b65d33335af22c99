import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entriesOf, findLibrary, firstExisting } from './locate.ts';

/** One vendor's driver. Each is loaded alone, so that a broken one cannot hide the others. */
export interface OpenClDriver {
  /** The `.icd` file that names the driver's library. */
  icd: string;
  library: string;
  /** The libOpenCL that loads it. */
  loader: string;
  isPocl: boolean;
  builtinsHeader: string | undefined;
  /** What the sandbox must show for it to work. */
  folders: string[];
}

/** A library outside the system's folders needs the rest of its installation. */
function installationOf(library: string): string {
  const path = realpathSync(library);
  const vendorFolder = /^\/opt\/[^/]+/.exec(path)?.[0];
  if (vendorFolder) return vendorFolder;
  const parent = dirname(dirname(path));
  return existsSync(join(parent, 'conda-meta')) ? parent : dirname(path);
}

function driversIn(vendors: string, loader: string | undefined): OpenClDriver[] {
  if (!loader || !existsSync(loader)) return [];
  return entriesOf(vendors, /\.icd$/).flatMap((icd) => {
    const library = existsSync(icd) && findLibrary(readFileSync(icd, 'utf8').trim());
    if (!library) return [];
    const folders = [vendors, ...[library, loader].map(installationOf)];
    const isPocl = library.includes('libpocl');
    const headers = ['..', '../..'].map((up) =>
      join(dirname(realpathSync(library)), up, 'share/pocl/include/opencl-c.h'),
    );
    const builtinsHeader = isPocl ? firstExisting(headers) : undefined;
    if (builtinsHeader) folders.push(dirname(dirname(builtinsHeader)));
    return [{ icd, library, loader, isPocl, builtinsHeader, folders }];
  });
}

export function findOpenClDrivers(prefix: string): OpenClDriver[] {
  const own = join(prefix, 'pocl');
  const ownLoader = join(own, 'lib', 'libOpenCL.so.1');
  const hostVendors = process.env.OCL_ICD_VENDORS || '/etc/OpenCL/vendors';
  const drivers = [
    ...driversIn(join(own, 'etc', 'OpenCL', 'vendors'), ownLoader),
    ...driversIn(hostVendors, findLibrary('libOpenCL.so.1') ?? ownLoader),
  ];
  return [...new Map(drivers.map((driver) => [realpathSync(driver.library), driver])).values()];
}
