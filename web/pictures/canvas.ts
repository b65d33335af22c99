import type { Pixels } from '../../core/pictures/pixels.ts';

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

let scratch: HTMLCanvasElement | undefined;

/** Without smoothing, and over what is there. */
export function drawPixels(context: CanvasRenderingContext2D, pixels: Pixels, box: Box): void {
  const { width, height, data } = pixels;
  scratch = Object.assign(scratch ?? document.createElement('canvas'), { width, height });
  scratch.getContext('2d')!.putImageData(new ImageData(data, width, height), 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(scratch, box.left, box.top, box.width, box.height);
}

/** On the page's background, since labels are only legible on that. */
export function pixelsOf(canvas: HTMLCanvasElement): Pixels {
  const { width, height } = canvas;
  const copy = Object.assign(document.createElement('canvas'), { width, height });
  const context = copy.getContext('2d')!;
  context.fillStyle = getComputedStyle(document.body).backgroundColor;
  context.fillRect(0, 0, width, height);
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, width, height);
}

/** Strokes the present path in white on black, which shows on any colour. */
export function strokeOnAnything(context: CanvasRenderingContext2D, ratio: number): void {
  for (const [strokeStyle, width] of [['#000', 3] as const, ['#fff', 1.5] as const])
    Object.assign(context, { strokeStyle, lineWidth: width * ratio }).stroke();
}
