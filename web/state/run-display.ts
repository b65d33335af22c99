import type { RunEvent } from '../../core/events.ts';

/** A loop can send thousands of events a second, and drawing each phase of a quick run would only delay its result. */
const BETWEEN_UPDATES_MS = 30;

/** Decides when the page is shown a run's progress: never before `open`, and no oftener than it can draw. */
export class Display {
  isOpen = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly publish: () => void) {}

  open(): void {
    this.isOpen = true;
    this.flush();
  }

  openAfter(ms: number): void {
    this.timer = setTimeout(() => this.open(), ms);
  }

  update({ type }: RunEvent): void {
    if (!this.isOpen) return;
    if (type === 'done') this.flush();
    else this.timer ??= setTimeout(() => this.flush(), BETWEEN_UPDATES_MS);
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.publish();
  }
}
