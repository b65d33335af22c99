import type { IsSame } from '../../ptx/split/pages.ts';

export const isSame: IsSame = (a, b) => Buffer.compare(a, b) === 0;
