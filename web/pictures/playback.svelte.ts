import { prefersReducedMotion } from 'svelte/motion';
import type { AnimatedBuffer } from '../../core/result.ts';

/** A film takes about this long, within the range of rates. */
const SECONDS = 5;
const FRAMES_A_SECOND = { least: 4, most: 30 };

/** Which frame of an animation is shown. */
export class Playback {
  isPlaying = $state(false);
  /** Infinity is the last frame, however many a rerun brings. */
  private position = $state(Infinity);

  constructor(
    private readonly film: () => AnimatedBuffer | undefined,
    private readonly isArriving: () => boolean,
  ) {}

  /** The frames that have come. */
  get count(): number {
    return this.film()?.frames.length ?? 0;
  }

  get frame(): number {
    // Following the newest frame would be motion too.
    const waits = this.position === Infinity && prefersReducedMotion.current && this.isArriving();
    return waits ? 0 : Math.max(0, Math.min(this.position, this.count - 1));
  }

  get msPerFrame(): number {
    const { least, most } = FRAMES_A_SECOND;
    return 1000 / Math.max(least, Math.min(most, (this.film()?.passes.length ?? 0) / SECONDS));
  }

  /** For a new run. Someone who asked for less motion sees its result, and can press Play. */
  begin(): void {
    this.isPlaying = !prefersReducedMotion.current;
    this.position = this.isPlaying ? 0 : Infinity;
  }

  toggle(): void {
    this.isPlaying = !this.isPlaying;
    if (!this.isPlaying) return;
    this.position = this.frame === this.count - 1 && !this.isArriving() ? 0 : this.frame;
  }

  seek(frame: number): void {
    this.isPlaying = false;
    this.position = frame >= this.count - 1 ? Infinity : Math.max(0, frame);
  }

  /** Waits at the newest frame while more are coming. */
  advance(): void {
    if (this.frame < this.count - 1) this.position = this.frame + 1;
    else if (!this.isArriving()) this.seek(Infinity);
  }
}
