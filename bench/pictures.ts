/** The page's longest task while it shows ten million elements. docs/pictures.md has the method. */
import { launchBrowser, Workbench } from '../e2e/testing/browser.ts';
import { startServer } from '../e2e/testing/server.ts';
import { table } from '../server/cli/terminal.ts';

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds: by the clock, and on the processor. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

const LAUNCH = {
  buffers: {
    grid: { type: 'f32', shape: [2500, 4000], expect: 'col', view: 'heatmap' },
    pairs: { type: 'f32', shape: [5_000_000, 2] },
    line: { type: 'f32', shape: [10_000_000] },
  },
  steps: [{ kernel: 'fill', global: [10_000_000] }],
};
const SOURCE = `kernel void fill(global float *grid, global float *pairs, global float *line) {
  int i = get_global_id(0);
  grid[i] = i % 1000003 ? i % 4000 : NAN;
  pairs[i] = line[i] = sin(i * (i % 2 ? 0.37f : 0.001f)) * i;
}`;

const server = await startServer();
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(300_000);
  const workbench = await new Workbench(page).open(server.url);
  const rows = [['action', 'longest task', 'of which CPU', 'all tasks, CPU']];

  const measure = async (action: string, perform: () => Promise<unknown>): Promise<void> => {
    await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
    await perform();
    await page.locator('[aria-busy=false], [aria-label^="Values of"]').first().waitFor();
    const trace = JSON.parse(String(await browser.stopTracing())) as { traceEvents: TraceEvent[] };
    const mains = trace.traceEvents.filter(({ args }) => args?.name === 'CrRendererMain');
    const tasks = trace.traceEvents.filter(
      ({ name, pid, tid }) =>
        name === 'RunTask' && mains.some((main) => main.pid === pid && main.tid === tid),
    );
    if (tasks.length === 0) throw new Error('The trace has no tasks of the page.');
    const figures = [
      tasks.reduce((most, { dur = 0 }) => Math.max(most, dur), 0),
      tasks.reduce((most, { tdur = 0 }) => Math.max(most, tdur), 0),
      tasks.reduce((sum, { tdur = 0 }) => sum + tdur, 0),
    ];
    rows.push([action, ...figures.map((micros) => `${Math.round(micros / 1000)} ms`)]);
  };
  const press = async (...names: string[]): Promise<void> => {
    for (const name of names) await workbench.button(name).click();
  };

  await workbench.pasteCode(SOURCE);
  await workbench.pasteLaunch(LAUNCH);
  await measure('run, and a heat map with wrong elements', () => workbench.run());
  await measure('zoom in', () => press('Zoom in'));
  await measure('image', () => press('Image'));
  await measure('table', () => press('Table'));
  await measure('points', () => press('pairs', 'Points'));
  await measure('line plot', () => press('line', 'Line plot'));
  await measure('histogram', () => press('Histogram'));
  await measure('download as CSV', async () => {
    await press('Download');
    await Promise.all([page.waitForEvent('download'), page.getByText('line.csv').click()]);
  });
  console.log(table(rows));
} finally {
  await browser.close();
  await server.stop();
}
