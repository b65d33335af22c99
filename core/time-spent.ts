import type { Phase } from './events.ts';

/** `waiting` is for a reader who has not yet taken what was sent. */
export type Activity = Exclude<Phase, 'compile'> | 'waiting';

const TOO_LONG: Record<Activity, string> = {
  upload: 'Filling the buffers took too long. Is a buffer very large, or its fill slow?',
  run: 'The run took too long. Is there a loop that never ends?',
  download:
    'Reading and checking the buffers took too long. Is a buffer very large, or its expect slow?',
  measure: 'Measuring took too long. Try a smaller launch.',
  waiting:
    'The results took too long to reach you. Is the connection slow? Smaller buffers come sooner.',
};

/** Where a run's time goes, so that a timeout blames the kernel only if the kernel took it. */
export class TimeSpent {
  private readonly spentMs = new Map<Activity, number>();
  private since = performance.now();

  constructor(private activity: Activity) {}

  /** Gives the activity that has ended. */
  turnTo(next: Activity): Activity {
    const [ended, now] = [this.activity, performance.now()];
    this.spentMs.set(ended, (this.spentMs.get(ended) ?? 0) + now - this.since);
    [this.activity, this.since] = [next, now];
    return ended;
  }

  /** Names the activity that has taken longest. */
  tooLong(): string {
    this.turnTo(this.activity);
    const [longest] = [...this.spentMs].reduce((a, b) => (b[1] > a[1] ? b : a));
    return TOO_LONG[longest];
  }
}
