import { readGallery } from '../../core/gallery.ts';

/** Import this lazily: it holds the text of every example. */

const TEXTS = import.meta.glob<string>(['../../kernels/examples/*', '!**/*.png'], {
  query: '?raw',
  import: 'default',
  eager: true,
});
const DATA_URLS = import.meta.glob<string>('../../kernels/examples/*.png', {
  query: '?inline',
  import: 'default',
  eager: true,
});

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const EXAMPLES = readGallery([
  ...Object.entries(TEXTS).map(([path, text]) => ({ name: nameOf(path), text })),
  ...Object.entries(DATA_URLS).map(([path, url]) => ({
    name: nameOf(path),
    base64: url.slice(url.indexOf(',') + 1),
  })),
]);
