<script lang="ts">
  import { untrack } from 'svelte';
  import { formatElement } from '../../core/launch/expect.ts';
  import { cssColour, LINE_COLOURS } from '../../core/pictures/colours.ts';
  import { lineOf, linesOf, MOST_LINES } from '../../core/pictures/layout.ts';
  import { shareOf, valueIn } from '../../core/pictures/numbers.ts';
  import type { Study } from '../../core/pictures/study.ts';
  import { elementsIn, FIXED_AXIS, showing, spansOf } from '../../core/pictures/viewport.ts';
  import type { Axis, Pair } from '../../core/pictures/viewport.ts';
  import { elementCount } from '../../core/scalar.ts';
  import { getApp } from '../state/app.svelte.ts';
  import { plotArea } from './chart.ts';
  import Legend from './Legend.svelte';
  import { elementAt, lineScene } from './line-scene.ts';
  import type { Look } from './look.svelte.ts';
  import { Paced } from './paced.svelte.ts';
  import Plot from './Plot.svelte';
  import { readoutOf } from './readout.ts';
  import SlicePicker from './SlicePicker.svelte';
  import Stage from './Stage.svelte';

  const FEWEST_IN_VIEW = 8;
  const AROUND_AN_ELEMENT = 40;

  const { study, look }: { study: Study; look: Look } = $props();
  const { pictures } = getApp();
  let plot: ReturnType<typeof Plot> | undefined;
  let stage: ReturnType<typeof Stage> | undefined;
  let [width, height] = $state([0, 0]);
  let cursor: { line: number; at: number } | undefined = $state.raw();

  const { name, shape } = $derived(study.buffer);
  const { by, count } = $derived(linesOf(shape));
  const length = $derived(elementCount(shape) / count);
  const isSliced = $derived(count > MOST_LINES);
  const shown = $derived(
    isSliced
      ? [lineOf(study.values, shape, Math.min(look.slice, count - 1))]
      : Array.from({ length: count }, (_, line) => lineOf(study.values, shape, line)),
  );
  const axes: Pair<Axis> = $derived([
    { reach: 1, least: Math.min(1, FEWEST_IN_VIEW / length) },
    FIXED_AXIS,
  ]);
  const span = $derived(spansOf(look.viewport, axes)[0]);
  const drawing = new Paced(() =>
    width > 0 ? lineScene(study, shown, length, span, [width, height]) : undefined,
  );
  const scene = $derived(drawing.value);

  const series = $derived(cursor && shown[cursor.line]);
  const isOnLine = $derived(cursor && series && cursor.at < series.count);
  const readout = $derived(
    isOnLine ? readoutOf(study, series!.offset + cursor!.at * series!.stride) : undefined,
  );
  const ring = $derived.by((): Pair | undefined => {
    if (!isOnLine || !scene) return undefined;
    const up = shareOf(valueIn(series!, cursor!.at), ...scene.y.span);
    return [shareOf(cursor!.at, ...scene.x.span), Number.isFinite(up) ? 1 - up : 0.5];
  });

  function onstep(across: number, down: number): void {
    const at = cursor ? cursor.at + across : elementsIn(span, length)[0];
    if (at < 0 || at >= length) return;
    cursor = { at, line: ((cursor?.line ?? 0) + down + shown.length) % shown.length };
    look.viewport = showing(look.viewport, axes, [(at + 0.5) / length, 0.5]);
  }

  $effect(() => {
    const index = pictures.indexToShow;
    if (index === undefined) return;
    untrack(() => {
      pictures.indexToShow = undefined;
      const [row, column] = [Math.floor(index / shape.at(-1)!), index % shape.at(-1)!];
      const [line, at] = by === 'row' ? [row, column] : [column, row];
      stage?.focus();
      cursor = { line: isSliced ? 0 : line, at };
      look.slice = line;
      look.viewport = {
        centre: [(at + 0.5) / length, 0.5],
        zoom: Math.max(1, length / AROUND_AN_ELEMENT),
      };
    });
  });
</script>

<Stage
  bind:this={stage}
  bind:width
  bind:height
  label="Line plot of {name}"
  area={scene?.area ?? plotArea(width, height, 0)}
  isBusy={drawing.isBusy || !scene}
  cursor={ring}
  onpoint={(place?: Pair) => (cursor = place && scene && elementAt(scene, place))}
  snapshot={() => plot!.snapshot()}
  {look}
  {axes}
  {readout}
  {onstep}
>
  <Plot bind:this={plot} {scene} {ring} />
</Stage>
<Legend {study} {look}>
  {#each shown.length > 1 ? shown : [], line (line)}
    <span>
      <span class="swatch" style:background={cssColour(LINE_COLOURS[line]!)}></span>
      {by === 'column' ? `column ${line}` : formatElement(name, shape.slice(0, -1), line)}
    </span>
  {/each}
  {#if study.expectedValues}<span>Dashed: expected</span>{/if}
  {#if isSliced}<SlicePicker {look} {count} what="Row" />{/if}
</Legend>
