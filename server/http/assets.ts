import { join } from 'node:path';
import express, { type RequestHandler } from 'express';
import { GZIPPED_ASSETS, WEB_DIR } from '../paths.ts';

/** The page's scripts and pictures. The build compresses the scripts, so that a room of visitors costs no CPU. */
export function assets(): RequestHandler {
  // Vite puts a hash of the content in these names.
  const forEver = { immutable: true, maxAge: '1y', index: false, redirect: false };
  const plain = express.static(join(WEB_DIR, 'assets'), forEver);
  const gzipped = express.static(GZIPPED_ASSETS, {
    ...forEver,
    setHeaders: (response) => response.setHeader('Content-Encoding', 'gzip'),
  });
  return (request, response, next) => {
    response.vary('Accept-Encoding');
    const sendPlain = (): void => void plain(request, response, next);
    if (request.acceptsEncodings('gzip')) gzipped(request, response, sendPlain);
    else sendPlain();
  };
}
