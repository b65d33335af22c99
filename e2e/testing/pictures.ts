import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { textOf } from './page.ts';

/** The picture in the result pane, as a person sees and points at it. */
export class Picture {
  constructor(bench) {
    this.bench = bench;
    this.page = bench.page;
    this.stage = bench.result.getByRole('application');
  }

  get readout() {
    return textOf(this.page.getByLabel('Value under the cursor'));
  }

  async settled(name) {
    await this.bench.result.getByRole('application', { name }).waitFor();
    await expect.poll(() => this.stage.getAttribute('aria-busy')).toBe('false');
  }

  /** `across` and `down` are shares of the picture. */
  async hover(across, down) {
    const { x, y, width, height } = await this.stage.boundingBox();
    await this.page.mouse.move(x + across * width, y + down * height);
  }

  colourAt(across, down) {
    const read = (canvas, [x, y]) => [
      ...canvas.getContext('2d').getImageData(x * canvas.width, y * canvas.height, 1, 1).data,
    ];
    return expect.poll(() => this.stage.locator('canvas').evaluate(read, [across, down]));
  }

  /** How many pixels have this colour, to within rounding. */
  countOf(colour) {
    const count = (canvas, wanted) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      let found = 0;
      for (let at = 0; at < data.length; at += 4) {
        const isAlike = wanted.every((part, channel) => Math.abs(data[at + channel] - part) < 3);
        if (isAlike && data[at + 3] > 0) found++;
      }
      return found;
    };
    return expect.poll(() => this.stage.locator('canvas').evaluate(count, colour));
  }

  async download(name) {
    const arrival = this.page.waitForEvent('download');
    await this.bench.button('Download').click();
    await this.page.getByRole('menuitem', { name }).click();
    const file = await arrival;
    expect(file.suggestedFilename()).toBe(name);
    return readFileSync(await file.path());
  }
}
