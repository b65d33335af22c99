import type { Outline } from '../outline.ts';
import { asHtml } from '../text.ts';

/** `data` are elements that the script reads. */
export function pageAround({ title, notes }: Outline, script: string, data: string[]): string {
  return `<!doctype html>
<!-- Exported from Lanewise. Open this file in a browser that has WebGPU; it needs no server. -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${asHtml(title)}</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
  main { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
  p, pre { white-space: pre-wrap; }
  canvas { width: min(100%, 32rem); margin: 0.5rem 0; image-rendering: pixelated; }
  [data-outcome] { color: light-dark(#bb2532, #ff8d93); font-weight: 600; }
  [data-outcome="ok"] { color: light-dark(#0b7560, #4fd1b0); }
</style>
<main>
  <h1>${asHtml(title)}</h1>${notes && `\n  <p>${asHtml(notes)}</p>`}
  <p id="status" role="status">Running…</p>
  <pre id="output"></pre>
  <details><summary>Source</summary><pre id="source"></pre></details>
</main>
<script type="module">
${script}
</script>
${data.map((element) => `${element}\n`).join('')}</html>
`;
}
