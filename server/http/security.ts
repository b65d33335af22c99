import helmet from 'helmet';

function headers(mayBeFramed: boolean): ReturnType<typeof helmet> {
  return helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'self'"],
        // The simulator generates WebAssembly.
        scriptSrc: ["'self'", "'wasm-unsafe-eval'"],
        // Monaco writes its theme into style elements.
        styleSrc: ["'self'", "'unsafe-inline'"],
        imgSrc: ["'self'", 'data:'],
        baseUri: ["'none'"],
        objectSrc: ["'none'"],
        formAction: ["'self'"],
        // `*` would leave out a page that is opened from a file, as slides often are.
        ...(!mayBeFramed && { frameAncestors: ["'none'"] }),
      },
    },
    // Workshops serve plain HTTP on a local network; a proxy that adds TLS can add this too.
    strictTransportSecurity: false,
    xFrameOptions: !mayBeFramed && { action: 'deny' },
  });
}

export const SECURITY_HEADERS = headers(false);
export const EMBED_HEADERS = headers(true);
