<script lang="ts">
  import { LINE_COLOURS, WRONG_COLOUR } from '../../core/pictures/colours.ts';
  import { binsFor, histogramOf, type Histogram } from '../../core/pictures/histogram.ts';
  import { shareOf, wholeSeries } from '../../core/pictures/numbers.ts';
  import type { Study } from '../../core/pictures/study.ts';
  import { endLabels, ticksOf } from '../../core/pictures/ticks.ts';
  import { along, FIXED_AXIS, spansOf } from '../../core/pictures/viewport.ts';
  import type { Axis, Pair, Span } from '../../core/pictures/viewport.ts';
  import type { Work } from '../../core/pictures/work.ts';
  import { formatScalar } from '../../core/scalar.ts';
  import { formatCount, plural } from '../../core/wording.ts';
  import { plotArea, type Scene } from './chart.ts';
  import Legend from './Legend.svelte';
  import type { Look } from './look.svelte.ts';
  import { Paced } from './paced.svelte.ts';
  import Plot from './Plot.svelte';
  import type { Readout } from './readout.ts';
  import Stage from './Stage.svelte';

  const PIXELS_A_BIN = 6;
  const DEEPEST = 2 ** -30;

  const { study, look }: { study: Study; look: Look } = $props();
  let plot: ReturnType<typeof Plot> | undefined;
  let [width, height] = $state([0, 0]);
  let bin: number | undefined = $state();

  const { min, max, isWhole } = $derived(study.extent);
  const least = $derived(max > min ? Math.max(DEEPEST, isWhole ? 4 / (max - min) : 0) : 1);
  const axes: Pair<Axis> = $derived([{ reach: 1, least: Math.min(1, least) }, FIXED_AXIS]);

  function* draw(of: Study, span: Span, [width, height]: Pair): Work<Scene & Histogram> {
    const { min, max, isWhole } = of.extent;
    const inView = min < max && {
      min: along([min, max], span[0]),
      max: along([min, max], span[1]),
    };
    // About the square root of the count, so that a few values are not spread over many bins.
    const most = Math.min(width / PIXELS_A_BIN, Math.max(16, 2 * Math.sqrt(of.values.length)));
    const bins = binsFor({ ...of.extent, ...inView }, most);
    const histogram = yield* histogramOf(wholeSeries(of.values), bins, of.wrong?.mask);
    const { first, step, count, counts, wrong } = histogram;
    // An integer stands under the middle of its bar, and not at its edge.
    const shift = isWhole ? 0.5 : min === max ? step / 2 : 0;
    const xSpan: Span = [
      Math.max(-Number.MAX_VALUE, first * step - shift),
      Math.min(Number.MAX_VALUE, (first + count) * step - shift),
    ];
    const ySpan: Span = [0, 1.05 * Math.max(1, ...counts)];
    const yTicks = ticksOf(ySpan, Math.max(2, height / 50), 1);
    const area = plotArea(width, height, String(of.values.length).length);
    return {
      ...{ ...histogram, width, height, area, mark: () => undefined },
      x: { span: xSpan, ticks: ticksOf(xSpan, Math.max(1, area.width / 75), isWhole ? 1 : 0) },
      y: { span: ySpan, ticks: yTicks },
      positions: counts.map((_, at) => along(xSpan, (at + 0.5) / count)),
      traces: [
        {
          colour: LINE_COLOURS[0]!,
          style: 'bars',
          values: counts.map((each) => visible(each, ySpan)),
        },
        { colour: WRONG_COLOUR, style: 'bars', values: wrong.map((each) => visible(each, ySpan)) },
      ],
    };
  }

  /** One outlier beside a million others still gets a bar. */
  function visible(count: number, [, tallest]: Span): number | null {
    return count === 0 ? null : Math.max(count, tallest / 150);
  }

  const drawing = new Paced(() =>
    width > 0 ? draw(study, spansOf(look.viewport, axes)[0], [width, height]) : undefined,
  );
  const scene = $derived(drawing.value);

  const readout = $derived.by((): Readout | undefined => {
    if (!scene || bin === undefined || bin >= scene.count) return undefined;
    const { first, step, counts, wrong } = scene;
    const edge = (at: number): number => Number(((first + at) * step).toPrecision(15));
    const [from, to] = [edge(bin), edge(bin + 1)];
    const isOneValue = min === max || (isWhole && step === 1);
    const range = isWhole ? `${from} to ${to - 1}` : `${from} ≤ value < ${to}`;
    return {
      value: `${isOneValue ? (min === max ? formatScalar(study.buffer.type, min) : from) : range}: ${plural(counts[bin]!, 'element')}`,
      mistake: wrong[bin] ? `${formatCount(wrong[bin]!)} wrong` : undefined,
      place: `${Number(((100 * counts[bin]!) / study.values.length).toPrecision(3))}%`,
    };
  });
  const ring = $derived.by((): Pair | undefined => {
    if (!scene || !readout) return undefined;
    return [(bin! + 0.5) / scene.count, 1 - shareOf(scene.counts[bin!]!, ...scene.y.span)];
  });

  function onstep(across: number): void {
    bin = bin === undefined ? 0 : Math.max(0, Math.min((scene?.count ?? 1) - 1, bin + across));
  }
</script>

<Stage
  bind:width
  bind:height
  label="Histogram of {study.buffer.name}"
  area={scene?.area ?? plotArea(width, height, 0)}
  isBusy={drawing.isBusy || !scene}
  cursor={ring}
  onpoint={(place?: Pair) => (bin = place && scene && Math.floor(place[0] * scene.count))}
  snapshot={() => plot!.snapshot()}
  {look}
  {axes}
  {readout}
  {onstep}
>
  <Plot bind:this={plot} {scene} {ring} />
</Stage>
<Legend {study} {look}>
  <span>
    {study.survey.min <= study.survey.max
      ? `From ${endLabels(study.survey).join(' to ')}`
      : 'No value is finite'}
  </span>
</Legend>
