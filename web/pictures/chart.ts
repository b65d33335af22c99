import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { cssColour, type Rgb } from '../../core/pictures/colours.ts';
import { shareOf } from '../../core/pictures/numbers.ts';
import type { Tick } from '../../core/pictures/ticks.ts';
import type { Span } from '../../core/pictures/viewport.ts';
import type { Box } from './canvas.ts';

export interface Trace {
  colour: Rgb;
  style: 'line' | 'dashed' | 'bars';
  /** Null leaves a gap. */
  values: (number | null)[];
}

/** The canvas, and where a value is on it. */
export interface Pen {
  context: CanvasRenderingContext2D;
  box: Box;
  ratio: number;
  x: (value: number) => number;
  y: (value: number) => number;
}

export interface Scene {
  width: number;
  height: number;
  area: Box;
  x: { span: Span; ticks: Tick[] };
  y: { span: Span; ticks: Tick[] };
  positions: number[];
  traces: Trace[];
  /** Draws over the traces. */
  mark(pen: Pen): void;
}

const MARGIN = { top: 10, right: 22, bottom: 26 };
const FEWEST_PIXELS_A_DOT = 9;

/** What is left for the values beside labels of this many characters. */
export function plotArea(width: number, height: number, characters: number): Box {
  const left = 7 * characters + 14;
  return {
    left,
    top: MARGIN.top,
    width: Math.max(1, width - left - MARGIN.right),
    height: Math.max(1, height - MARGIN.top - MARGIN.bottom),
  };
}

/**
 * A uPlot. It is given shares of the plot, from 0 to 1, and ready ticks, because its own scales
 * give up on ranges that a kernel gone wrong soon reaches, such as 1e38.
 */
export class Chart {
  private plot: uPlot | undefined;
  private styles = '';
  private scene!: Scene;

  constructor(private readonly host: HTMLElement) {}

  get canvas(): HTMLCanvasElement | undefined {
    return this.plot?.ctx.canvas;
  }

  show(scene: Scene): void {
    const { width, height, x, y, positions, traces } = (this.scene = scene);
    const data: uPlot.AlignedData = [
      positions.map((position) => shareOf(position, ...x.span)),
      ...traces.map(({ values }) =>
        values.map((value) => (value === null ? null : shareOf(value, ...y.span))),
      ),
    ];
    const styles = JSON.stringify(traces.map(({ colour, style }) => [colour, style]));
    if (!this.plot || styles !== this.styles) {
      this.destroy();
      this.plot = new uPlot(this.options(), data, this.host);
      this.styles = styles;
    }
    this.plot.setSize({ width, height });
    this.plot.setData(data);
  }

  destroy(): void {
    this.plot?.destroy();
  }

  private options(): uPlot.Options {
    const { width, height, traces } = this.scene;
    const axis = (name: 'x' | 'y', size: () => number): uPlot.Axis => ({
      size,
      font: '12px system-ui, sans-serif',
      stroke: () => getComputedStyle(this.host).color,
      grid: { stroke: 'rgb(128 128 128 / 18%)', width: 1 },
      ticks: { show: false },
      gap: 7,
      space: 0.01,
      splits: () =>
        this.scene[name].ticks.map(({ value }) => shareOf(value, ...this.scene[name].span)),
      values: () => this.scene[name].ticks.map(({ label }) => label),
    });
    const whole = { time: false, range: (): [number, number] => [0, 1] };
    return {
      width,
      height,
      padding: [MARGIN.top, MARGIN.right, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: whole, y: whole },
      axes: [axis('x', () => MARGIN.bottom), axis('y', () => this.scene.area.left)],
      series: [{}, ...traces.map((trace) => this.seriesFor(trace))],
      hooks: { draw: [(plot) => this.mark(plot)] },
    };
  }

  private seriesFor({ colour, style }: Trace): uPlot.Series {
    const css = cssColour(colour);
    if (style === 'bars') {
      const paths = uPlot.paths.bars!({ size: [1, 120], gap: 1 });
      return { fill: css, width: 0, paths, points: { show: false } };
    }
    const isSparse = (): boolean =>
      this.scene.positions.length * FEWEST_PIXELS_A_DOT <= this.scene.area.width;
    return {
      stroke: css,
      width: 1.5,
      ...(style === 'dashed' && { dash: [6, 5] }),
      points: { show: () => style === 'line' && isSparse(), size: 5, fill: css },
    };
  }

  private mark({ ctx: context, bbox: box }: uPlot): void {
    const { scene } = this;
    context.save();
    context.beginPath();
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    context.setLineDash([]);
    scene.mark({
      context,
      box,
      ratio: uPlot.pxRatio,
      x: (value) => box.left + shareOf(value, ...scene.x.span) * box.width,
      y: (value) => box.top + (1 - shareOf(value, ...scene.y.span)) * box.height,
    });
    context.restore();
  }
}
