<script lang="ts">
  import { untrack } from 'svelte';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { holderOf } from '../../core/launch/display.ts';
  import { shareOf, valueIn } from '../../core/pictures/numbers.ts';
  import { pointNear } from '../../core/pictures/scatter.ts';
  import type { Study } from '../../core/pictures/study.ts';
  import { shareIn, showing, spansOf } from '../../core/pictures/viewport.ts';
  import type { Axis, Pair } from '../../core/pictures/viewport.ts';
  import { formatCount, plural } from '../../core/wording.ts';
  import { getApp } from '../state/app.svelte.ts';
  import { plotArea } from './chart.ts';
  import Legend from './Legend.svelte';
  import type { Look } from './look.svelte.ts';
  import { Paced } from './paced.svelte.ts';
  import Plot from './Plot.svelte';
  import { edgesOf, findPoints, pointsScene } from './points-scene.ts';
  import { readoutOf, type Readout } from './readout.ts';
  import Stage from './Stage.svelte';

  const AXIS: Axis = { reach: 1, least: 2 ** -20, isOpen: true };
  const AXES: Pair<Axis> = [AXIS, AXIS];
  const POINTER_REACH = 14;

  const { study, look }: { study: Study; look: Look } = $props();
  const { pictures } = getApp();
  let plot: ReturnType<typeof Plot> | undefined;
  let stage: ReturnType<typeof Stage> | undefined;
  let [width, height] = $state([0, 0]);
  let cursor: number | undefined = $state();

  const ratio = $derived(devicePixelRatio.current ?? 1);
  const { name, shape } = $derived(study.buffer);
  /** The next field of the same struct, where each holds one number for a point. */
  const partner = $derived.by(() => {
    const fields = pictures.contemporaries.filter(
      ({ buffer }) => holderOf(buffer.name) === holderOf(name),
    );
    const at = fields.findIndex(({ buffer }) => buffer.name === name);
    const other = fields[at + 1] ?? fields[at - 1];
    return shape.length === 1 && other?.buffer.shape.length === 1 ? other : undefined;
  });
  const found = new Paced(() => findPoints(study, partner));
  const points = $derived(found.value);
  const area = $derived(plotArea(width, height, 6));
  const spans = $derived(spansOf(look.viewport, AXES));
  const drawing = new Paced(() =>
    points && width > 0 ? pointsScene(points, spans, { width, height, area }, ratio) : undefined,
  );
  const scene = $derived(drawing.value);
  const count = $derived(points ? Math.min(points.x.count, points.y.count) : 0);

  const readout = $derived.by((): Readout | undefined => {
    if (!points || cursor === undefined || cursor >= count) return undefined;
    const [x, y] = [points.x, points.y].map(({ offset, stride }, axis) =>
      readoutOf(points.studies[axis]!, offset + cursor! * stride),
    );
    const mistakes = [x?.mistake && `x ${x.mistake}`, y?.mistake && `y ${y.mistake}`];
    return { value: `${x?.value}; ${y?.value}`, mistake: mistakes.filter(Boolean).join('; ') };
  });

  /** Where a point is in the unzoomed picture. */
  function placeOf(point: number): Pair | undefined {
    if (!points) return undefined;
    const [[left, right], [top, bottom]] = edgesOf(points, area);
    const x = shareOf(valueIn(points.x, point), left, right);
    const y = 1 - shareOf(valueIn(points.y, point), bottom, top);
    return Number.isFinite(x + y) ? [x, y] : undefined;
  }

  const ring = $derived.by(() => {
    const place = readout && placeOf(cursor!);
    return place && shareIn(spans, place);
  });

  function goTo(point: number): void {
    cursor = Math.max(0, Math.min(count - 1, point));
    const place = placeOf(cursor);
    if (place) look.viewport = showing(look.viewport, AXES, place);
  }

  function onpoint(place: Pair | undefined): void {
    if (!place || !scene) return void (cursor = undefined);
    const { drawn } = scene;
    const [x, y] = [Math.floor(place[0] * drawn.width), Math.floor(place[1] * drawn.height)];
    cursor = pointNear(drawn, x, y, Math.round(POINTER_REACH * ratio));
  }

  $effect(() => {
    const index = pictures.indexToShow;
    if (index === undefined || !points) return;
    untrack(() => {
      pictures.indexToShow = undefined;
      stage?.focus();
      goTo(Math.floor(index / points.x.stride));
    });
  });
</script>

<Stage
  bind:this={stage}
  bind:width
  bind:height
  label="Points of {name}"
  axes={AXES}
  isBusy={found.isBusy || drawing.isBusy || !scene}
  cursor={ring}
  onstep={(across: number, down: number) => goTo(cursor === undefined ? 0 : cursor + across + down)}
  snapshot={() => plot!.snapshot()}
  {look}
  {area}
  {readout}
  {onpoint}
>
  <Plot bind:this={plot} {scene} {ring} />
</Stage>
<Legend {study} {look}>
  <span>
    {plural(count, 'point')}:
    {#if partner}
      {name} across, {partner.buffer.name} up.
    {:else if (shape.length > 1 ? shape.at(-1)! : 1) > 1}
      column 0 across, column 1 up.
    {:else}
      even elements across, odd ones up.
    {/if}
    {#if scene?.drawn.outside}{formatCount(scene.drawn.outside)} out of view.{/if}
  </span>
</Legend>
