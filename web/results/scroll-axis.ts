/** Browsers cap an element's size, so past this a pixel of scrolling stands for more than a pixel. */
const LONGEST = 8_000_000;

/** One axis of a virtual grid: which items a scroll position shows. */
export class ScrollAxis {
  /** The size to give the scrolled element. */
  readonly length: number;
  private readonly stretch: number;

  constructor(
    private readonly count: number,
    private readonly itemSize: number,
    private readonly viewport: number,
  ) {
    const full = count * itemSize;
    this.length = Math.min(full, LONGEST);
    this.stretch = full > LONGEST ? (full - viewport) / (LONGEST - viewport) : 1;
  }

  /** The items in view, and how far the first one starts before the viewport. */
  visible(scroll: number): { items: number[]; shift: number } {
    const start = Math.max(
      0,
      Math.min(scroll * this.stretch, this.count * this.itemSize - this.viewport),
    );
    const first = Math.floor(start / this.itemSize);
    const length = Math.min(this.count - first, Math.ceil(this.viewport / this.itemSize) + 1);
    return {
      items: Array.from({ length }, (_, at) => first + at),
      shift: start - first * this.itemSize,
    };
  }

  scrollToCentre(index: number): number {
    return ((index + 0.5) * this.itemSize - this.viewport / 2) / this.stretch;
  }
}
