<script lang="ts">
  import { untrack } from 'svelte';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { colourScale, likeliestScale } from '../../core/pictures/colours.ts';
  import { indexIn, placeIn, planeOf, stackOf } from '../../core/pictures/layout.ts';
  import type { Pixels } from '../../core/pictures/pixels.ts';
  import { exposureOf, rasterize, wholeRegion } from '../../core/pictures/raster.ts';
  import type { Raster, Region } from '../../core/pictures/raster.ts';
  import { extentOf, type Study } from '../../core/pictures/study.ts';
  import { formatRoughly } from '../../core/pictures/ticks.ts';
  import { along, elementsIn, showing, spansOf } from '../../core/pictures/viewport.ts';
  import { shareIn, zoomRange, type Pair } from '../../core/pictures/viewport.ts';
  import type { Work } from '../../core/pictures/work.ts';
  import { getApp } from '../state/app.svelte.ts';
  import ColourBar from './ColourBar.svelte';
  import Legend from './Legend.svelte';
  import type { Look } from './look.svelte.ts';
  import NumberBox from './NumberBox.svelte';
  import { finishInSlices, Paced } from './paced.svelte.ts';
  import { gridAxes, paintGrid, type GridDrawing } from './paint-grid.ts';
  import { VIEW_NAMES } from './pictures.svelte.ts';
  import { readoutOf } from './readout.ts';
  import SlicePicker from './SlicePicker.svelte';
  import Stage from './Stage.svelte';

  const { study, look, view }: { study: Study; look: Look; view: 'heatmap' | 'image' } = $props();
  const { pictures } = getApp();
  let canvas: HTMLCanvasElement | undefined = $state();
  let stage: ReturnType<typeof Stage> | undefined;
  let [width, height] = $state([0, 0]);
  let cursor: { row: number; column: number } | undefined = $state.raw();

  const ratio = $derived(devicePixelRatio.current ?? 1);
  const { name, type, shape } = $derived(study.buffer);
  const stack = $derived(stackOf(shape, view, look.fold));
  const slice = $derived(Math.min(look.slice, stack.slices - 1));
  const plane = $derived(planeOf(stack, slice));
  const axes = $derived(gridAxes(plane, width, height));
  const spans = $derived(spansOf(look.viewport, axes));

  // A pixel's channels may measure different things, so each has its own range.
  const ranged = new Paced(() =>
    stack.isByChannel ? extentOf(study, stack.slices, slice) : undefined,
  );
  const extent = $derived(stack.isByChannel ? (ranged.value ?? study.extent) : study.extent);
  const scaleName = $derived(look.scale ?? likeliestScale(extent));
  const paint = $derived(
    view === 'image'
      ? exposureOf(type, plane.channels, extent)
      : colourScale(scaleName, extent, { min: look.min, max: look.max }),
  );
  const raster: Raster = $derived({
    values: study.values,
    plane,
    paint,
    wrong: look.marksWrong ? study.wrong?.mask : undefined,
  });

  function* draw(of: Study, raster: Raster, region: Region, room: Pair): Work<GridDrawing> {
    const pixels = yield* rasterize(raster, region, ...room);
    return { study: of, plane: raster.plane, region, pixels, showsNumbers: view === 'heatmap' };
  }

  const drawing = new Paced(() => {
    if (width === 0 || height === 0) return undefined;
    const [left, right] = elementsIn(spans[0], plane.columns);
    const [top, bottom] = elementsIn(spans[1], plane.rows);
    // No more pixels than the canvas has for them, or drawing them would drop some.
    const room = (size: number, [from, to]: Pair): number =>
      Math.max(1, Math.floor((size * ratio) / Math.max(1, to - from)));
    const region = { left, top, width: right - left, height: bottom - top };
    return draw(study, raster, region, [room(width, spans[0]), room(height, spans[1])]);
  });

  $effect(() => {
    if (!canvas || !drawing.value) return;
    const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    paintGrid(canvas, drawing.value, { spans, ratio, cursor });
  });

  const centreOf = ({ row, column }: { row: number; column: number }): Pair => [
    (column + 0.5) / plane.columns,
    (row + 0.5) / plane.rows,
  ];
  const isInside = ({ row, column }: { row: number; column: number }): boolean =>
    row >= 0 && row < plane.rows && column >= 0 && column < plane.columns;

  const readout = $derived.by(() => {
    if (!cursor || !isInside(cursor)) return undefined;
    const found = readoutOf(study, indexIn(plane, cursor.row, cursor.column), plane.channels);
    const cell = `row ${cursor.row}, column ${cursor.column}`;
    return found && { ...found, place: found.place ? `${cell}, ${found.place}` : cell };
  });

  function cellAt([x, y]: Pair): { row: number; column: number } | undefined {
    const column = Math.floor(along(spans[0], x) * plane.columns);
    const cell = { row: Math.floor(along(spans[1], y) * plane.rows), column };
    return isInside(cell) ? cell : undefined;
  }

  function onstep(across: number, down: number): void {
    const next = cursor
      ? { row: cursor.row + down, column: cursor.column + across }
      : {
          row: elementsIn(spans[1], plane.rows)[0],
          column: elementsIn(spans[0], plane.columns)[0],
        };
    if (!isInside(next)) return;
    cursor = next;
    look.viewport = showing(look.viewport, axes, centreOf(next));
  }

  $effect(() => {
    const index = pictures.indexToShow;
    if (index === undefined || width === 0) return;
    untrack(() => {
      pictures.indexToShow = undefined;
      const { slice, ...cell } = placeIn(stack, index);
      stage?.focus();
      cursor = cell;
      look.slice = slice;
      look.viewport = { centre: centreOf(cell), zoom: Math.max(1, zoomRange(axes)[1] / 1.8) };
    });
  });

  /** One pixel for each element, whatever the zoom. */
  function snapshot(): Promise<Pixels> {
    return finishInSlices(rasterize(raster, wholeRegion(plane), plane.columns, plane.rows));
  }

  const CHANNELS = ['Grey', 'Grey and alpha', 'RGB', 'RGBA'];
</script>

<Stage
  bind:this={stage}
  bind:width
  bind:height
  label="{VIEW_NAMES[view]} of {name}"
  area={{ left: 0, top: 0, width, height }}
  isBusy={drawing.isBusy || !drawing.value}
  cursor={cursor && shareIn(spans, centreOf(cursor))}
  onpoint={(place?: Pair) => (cursor = place && cellAt(place))}
  {look}
  {axes}
  {readout}
  {onstep}
  {snapshot}
>
  <canvas bind:this={canvas}></canvas>
</Stage>
<Legend {study} {look} canUnmark>
  {#if 'shades' in paint}
    <ColourBar scale={paint} name={scaleName} isGrey={!!raster.wrong} {look} />
  {:else if 'white' in paint}
    <span>{CHANNELS[plane.channels - 1]}, from 0 to {formatRoughly(paint.white)}</span>
  {:else}
    <span>Packed {paint.packed.toUpperCase()}, red in the lowest byte</span>
  {/if}
  {#if shape.length === 1}
    <span class="fold">
      width
      <NumberBox
        label="Elements in a row"
        value={look.fold}
        placeholder={String(plane.columns)}
        onchange={(fold) => (look.fold = fold && fold >= 1 ? Math.floor(fold) : undefined)}
      />
    </span>
  {/if}
  <SlicePicker {look} count={stack.slices} what={stack.isByChannel ? 'Channel' : 'Slice'} />
</Legend>

<style>
  canvas {
    display: block;
    width: 100%;
    height: 100%;
  }

  .fold {
    display: grid;
    grid-template-columns: auto 4rem;
    gap: 0.4rem;
    align-items: center;
  }
</style>
